// JSON with comments and trailing commas, as jsonc-parser reads it.
import { parse, parseTree, printParseErrorCode, visit, type Node, type ParseError } from 'jsonc-parser';
import { memoize } from '../memoize.ts';
import { shallowJson, TOO_DEEP, tooDeepAt } from './depth.ts';
import { unreadable, type Parsed } from './parsed.ts';

/** As much of a settings file's value as can be read. `path` names the file if it is too deep. */
export const parseJsonc = (path: string, text: string): unknown => parse(shallowJson(path, text));

/** Turns the comments of JSON into spaces, so that all else stays where it was. Text that is not JSON comes back unchanged. */
export function blankComments(text: string): string {
  if (tooDeepAt(text) !== undefined) return text;
  let blanked = '';
  let isJson = true;
  const onComment = (offset: number, length: number): void => {
    blanked += text.slice(blanked.length, offset) + text.slice(offset, offset + length).replace(/[^\r\n]/g, ' ');
  };
  visit(text, { onComment, onError: () => (isJson = false) }, { allowTrailingComma: true });
  return isJson ? blanked + text.slice(blanked.length) : text;
}

/** The value, with the place of each key and of the first fault. */
export function parseJsonDocument(text: string, allowsComments: boolean): Parsed {
  const deep = tooDeepAt(text);
  if (deep !== undefined) return unreadable('too-deep', deep, TOO_DEEP);
  // Positions cost several times what the value does, and most files never need them.
  let tree: Node | undefined;
  const offsetOf = (steps: string[]): number => locate((tree ??= parseTree(text)), steps);
  try {
    return { value: JSON.parse(text), offsetOf };
  } catch {
    const [value, fault] = attempt(text, true);
    if (fault) return unreadable(fault.kind, fault.offset, fault.message);
    return { value, offsetOf, fault: allowsComments ? undefined : attempt(text, false)[1] };
  }
}

function attempt(text: string, forgiving: boolean): [unknown, Parsed['fault']] {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: forgiving, disallowComments: !forgiving });
  const [first] = errors;
  const words = first && printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, ' $&');
  return [value, first && { kind: 'syntax', offset: first.offset, message: `not valid JSON: ${words!.toLowerCase()}` }];
}

/** An index, since a wide object may be asked for each of its keys in turn. */
const membersOf = memoize(
  (object: Node) => new Map<unknown, Node>(object.children?.map((pair) => [pair.children?.[0]?.value, pair])),
);

function locate(root: Node | undefined, steps: string[]): number {
  let node = root;
  let offset = root?.offset ?? 0;
  for (const step of steps) {
    const isList = node?.type === 'array';
    const entry = isList ? node?.children?.[Number(step)] : node && membersOf(node).get(step);
    if (!entry) break;
    offset = entry.offset;
    node = isList ? entry : entry.children?.[1];
  }
  return offset;
}
