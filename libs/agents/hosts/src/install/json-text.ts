// jsonc-parser's own `modify` formats the neighbouring lines again, so its edits cannot be undone to the byte.
import { parseTree, visit, type Node, type ParseError } from 'jsonc-parser';
import { tooDeepAt } from '@oguard/util';

/** A byte-order mark is read as a space, which keeps the offsets. Text that is too deep to parse has no tree. */
export const treeOf = (text: string, errors: ParseError[] = []): Node | undefined =>
  tooDeepAt(text) === undefined ? parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true }) : undefined;

/** Of two equal keys the last counts, as it does for a host. */
export function nodeAt(root: Node | undefined, path: (string | number)[]): Node | undefined {
  return path.reduce(
    (node, key) =>
      typeof key === 'number'
        ? node?.children?.[key]
        : node?.children?.findLast((member) => member.type === 'property' && member.children![0]!.value === key)?.children![1],
    root,
  );
}

const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, insert = ''): string => text.slice(0, from) + insert + text.slice(to);
const eolOf = (text: string): string => /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
const unitOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(
    text
      .slice(0, offset)
      .split(/[\r\n]/)
      .at(-1)!,
  )![0];

export const sourceOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));
export const replaceSource = (text: string, node: Node, source: string): string => splice(text, node.offset, endOf(node), source);

/** An object or array with nothing in it, not even a comment. */
export const isBlank = (text: string, node: Node): boolean => /^[[{]\s*[\]}]$/.test(sourceOf(text, node));

const spansLines = (text: string, node: Node): boolean => /[\r\n]/.test(sourceOf(text, node));

const render = (text: string, value: unknown, indent: string | undefined): string =>
  indent === undefined ? JSON.stringify(value) : JSON.stringify(value, null, unitOf(text)).replaceAll('\n', eolOf(text) + indent);

/** The offset of the comma that follows a member, past any comments. */
function commaAfter(text: string, member: Node): number | undefined {
  const at = endOf(member) + /^\s*(?:(?:\/\/[^\r\n]*|\/\*.*?\*\/)\s*)*/s.exec(text.slice(endOf(member)))![0].length;
  return text[at] === ',' ? at : undefined;
}

function endsInLineComment(text: string, end: number): boolean {
  let found = false;
  visit(text, {
    onComment: (offset, length) => void (found ||= text.startsWith('//', offset) && offset < end && end <= offset + length),
  });
  return found;
}

export const replaceValue = (text: string, node: Node, value: unknown): string =>
  replaceSource(text, node, render(text, value, spansLines(text, node) ? indentAt(text, node.offset) : undefined));

/** Adds a last member to an array, or with `key` to an object, laid out as its neighbours are. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const close = endOf(container) - 1;
  const last = container.children!.at(-1);
  const outer = indentAt(text, container.offset);
  const blank = isBlank(text, container);
  const onLines = blank ? !container.parent || /[\r\n]/.test(text.trim()) : spansLines(text, container);
  const indent = onLines ? (last ? indentAt(text, last.offset) : outer + unitOf(text)) : undefined;
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${onLines ? ' ' : ''}`;
  const member = (onLines ? eolOf(text) + indent : '') + label + render(text, value, indent);
  if (blank) return splice(text, container.offset + 1, close, member + (onLines ? eolOf(text) + outer : ''));
  // After any comment, which so stays beside what it describes.
  const at = text.slice(0, close).trimEnd().length;
  if (!last) return splice(text, at, at, member);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ',');
}

/** Undoes `append`, wherever the member now stands. */
export function removeMember(text: string, value: Node): string {
  const member = value.parent!.type === 'property' ? value.parent! : value;
  const siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const lead = text.slice(0, member.offset).trimEnd();
  // A line comment keeps its line break, or it would swallow what follows.
  const swallows = endsInLineComment(text, lead.length) && !/^,?[ \t]*[\r\n]/.test(text.slice(endOf(member)));
  const from = swallows ? member.offset : lead.length;
  if (own !== undefined) return splice(splice(text, own, own + 1), from, endOf(member));
  const rest = splice(text, from, endOf(member));
  const comma = previous && commaAfter(text, previous);
  return comma === undefined ? rest : splice(rest, comma, comma + 1);
}
