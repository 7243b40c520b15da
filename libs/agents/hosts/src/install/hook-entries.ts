// The guard's entries in the settings format that Claude Code and Codex share, as edits to its text.
import { isDeepStrictEqual } from 'node:util';
import { printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { GuardError, TOO_DEEP, tooDeepAt } from '@oguard/util';
import { append, isBlank, nodeAt, removeMember, replaceSource, replaceValue, sourceOf, treeOf } from './json-text.ts';

export interface Handler {
  type: 'command';
  command: string;
  timeout: number;
}

export interface Entry {
  event: string;
  group: number;
  index: number;
  handler: Partial<Handler> & { command: string };
  /** A matcher keeps it from some tools. */
  narrowed: boolean;
}

/** The source of what stood empty before an install, by its path. An uninstall puts that back, and drops any other. */
export type Blanks = Record<string, string>;

const BLANK_FILE = 'file';
const NEW_FILE = '{}\n';

/** What `install` writes, or the plain `oguard hook HOST` written by hand. */
const OURS =
  /(?:' oguard-\w+ .*hook\.cjs|^(?:node )?\S*oguard\S*hook\.cjs['"]?|^(?:npx )?(?:\S*\/)?oguard hook) \w+(?: --via nx)?$/s;

const keyOf = (path: string[]): string => `/${path.join('/')}`;
const keysOf = (node: Node | undefined): string[] =>
  node?.type === 'object' ? [...new Set(node.children!.map((member) => member.children![0]!.value as string))] : [];
const itemsOf = (node: Node | undefined): Node[] => (node?.type === 'array' ? node.children! : []);
const fieldsOf = (node: Node): Record<string, unknown> =>
  Object.fromEntries(keysOf(node).map((key) => [key, nodeAt(node, [key])?.value]));

/** Refuses text that could not be edited safely. */
export function validate(path: string, text: string, events: string[]): void {
  const refuse = (reason: string): never => {
    throw new GuardError('settings-invalid', `${path} ${reason}. It was left as it is.`, 'Mend that file, then run this again.');
  };
  if (text.trim() === '') return;
  if (tooDeepAt(text) !== undefined) refuse(`cannot be read: ${TOO_DEEP}`);
  const errors: ParseError[] = [];
  const root = treeOf(text, errors);
  const [first] = errors;
  if (first)
    refuse(`is not valid JSON: ${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split('\n').length}`);
  if (root?.type !== 'object') refuse('does not hold a JSON object');
  if ((nodeAt(root, ['hooks'])?.type ?? 'object') !== 'object') refuse('has a "hooks" that is not an object');
  for (const event of events)
    if ((nodeAt(root, ['hooks', event])?.type ?? 'array') !== 'array') refuse(`has a "hooks.${event}" that is not a list`);
}

export function entriesIn(text: string): Entry[] {
  const hooks = nodeAt(treeOf(text), ['hooks']);
  return keysOf(hooks).flatMap((event) =>
    itemsOf(nodeAt(hooks, [event])).flatMap((groupNode, group) =>
      itemsOf(nodeAt(groupNode, ['hooks'])).flatMap((node, index) => {
        const handler = fieldsOf(node);
        if (typeof handler.command !== 'string' || !OURS.test(handler.command)) return [];
        const narrowed = !['', '*'].includes((fieldsOf(groupNode).matcher as string | undefined) ?? '');
        return [{ event, group, index, handler: handler as Entry['handler'], narrowed }];
      }),
    ),
  );
}

export function blanksIn(text: string | undefined, events: string[]): Blanks {
  if (text === undefined) return {};
  if (text.trim() === '') return { [BLANK_FILE]: text };
  const root = treeOf(text);
  return Object.fromEntries(
    [[], ['hooks'], ...events.map((event) => ['hooks', event])].flatMap((path) => {
      const node = nodeAt(root, path);
      return node && isBlank(text, node) ? [[keyOf(path), sourceOf(text, node)]] : [];
    }),
  );
}

/** Leaves one entry for each event. One that is there keeps its position, by which Codex remembers its trust. */
export function withEntries(before: string | undefined, wanted: Map<string, Handler>, blanks: Blanks): string {
  let text = before?.trim() ? before : NEW_FILE;
  for (const [event, handler] of wanted) text = withEntry(text, event, handler);
  const entries = entriesIn(text);
  const kept = [...wanted.keys()].map((event) => entries.find((entry) => entry.event === event && !entry.narrowed));
  return entries.filter((entry) => !kept.includes(entry)).reduceRight((rest, entry) => without(rest, entry, blanks), text);
}

function withEntry(text: string, event: string, handler: Handler): string {
  const root = treeOf(text)!;
  const found = entriesIn(text).find((entry) => entry.event === event && !entry.narrowed);
  if (found && isDeepStrictEqual(found.handler, handler)) return text;
  if (found) return replaceValue(text, nodeAt(root, ['hooks', event, found.group, 'hooks', found.index])!, handler);
  const group = { hooks: [handler] };
  const hooks = nodeAt(root, ['hooks']);
  const groups = nodeAt(hooks, [event]);
  if (groups) return append(text, groups, group);
  return hooks ? append(text, hooks, [group], event) : append(text, root, { [event]: [group] }, 'hooks');
}

/** Undefined when the file held nothing else and should go. */
export function withoutEntries(before: string, blanks: Blanks): string | undefined {
  const text = entriesIn(before).reduceRight((rest, entry) => without(rest, entry, blanks), before);
  return /^\s*\{\s*\}\s*$/.test(text) && !(keyOf([]) in blanks) ? blanks[BLANK_FILE] : text;
}

function without(before: string, { event, group, index }: Entry, blanks: Blanks): string {
  const handlers = nodeAt(treeOf(before), ['hooks', event, group, 'hooks'])!;
  let text = removeMember(before, handlers.children!.length > 1 ? handlers.children![index]! : handlers.parent!.parent!);
  for (const path of [['hooks', event], ['hooks'], []]) {
    const node = nodeAt(treeOf(text), path)!;
    if (!isBlank(text, node)) break;
    const original = blanks[keyOf(path)];
    if (original !== undefined) return replaceSource(text, node, original);
    if (path.length > 0) text = removeMember(text, node);
  }
  return text;
}
