// The guard's entries in a JSON file of hooks by event, as edits to its text.
import { isDeepStrictEqual } from 'node:util';
import { printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { GuardError, TOO_DEEP, tooDeepAt } from '@oguard/util';
import { append, isBlank, nodeAt, removeMember, replaceSource, replaceValue, sourceOf, treeOf } from './json-text.ts';

/** A command with its options, under the host's own keys. */
export type Handler = Record<string, string | number | null>;

/** An event lists groups of handlers, as in Claude Code. Or it lists the handlers themselves, in a file that has a `version`. */
export type Layout = 'grouped' | 'flat';

export interface Entry {
  event: string;
  /** Where the handler stands in the event's list. */
  path: (string | number)[];
  handler: Record<string, unknown>;
  command: string;
  /** A matcher keeps it from some tools. */
  narrowed: boolean;
}

/** The source of what stood empty before an install, by its path. An uninstall puts that back, and drops any other. */
export type Blanks = Record<string, string>;

const BLANK_FILE = 'file';
/** Among the blanks: `missing` if a file with other content had no version, and `alone` if it had nothing else. */
const VERSION = 'version';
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

/** The handlers of a group, or the item itself in a flat list. */
function handlersIn(item: Node): { node: Node; path: Entry['path'] }[] {
  const list = nodeAt(item, ['hooks']);
  return list ? itemsOf(list).map((node, index) => ({ node, path: ['hooks', index] })) : [{ node: item, path: [] }];
}

export function entriesIn(text: string): Entry[] {
  const hooks = nodeAt(treeOf(text), ['hooks']);
  return keysOf(hooks).flatMap((event) =>
    itemsOf(nodeAt(hooks, [event])).flatMap((groupNode, group) =>
      handlersIn(groupNode).flatMap(({ node, path }) => {
        const handler = fieldsOf(node);
        const command = handler.bash ?? handler.command;
        if (typeof command !== 'string' || !OURS.test(command)) return [];
        const narrowed = !['', '*'].includes((fieldsOf(groupNode).matcher as string | undefined) ?? '');
        return [{ event, path: [group, ...path], handler, command, narrowed }];
      }),
    ),
  );
}

export function blanksIn(text: string | undefined, events: string[], layout: Layout = 'grouped'): Blanks {
  if (text === undefined) return {};
  if (text.trim() === '') return { [BLANK_FILE]: text };
  const root = treeOf(text);
  const blanks: Blanks = Object.fromEntries(
    [[], ['hooks'], ...events.map((event) => ['hooks', event])].flatMap((path) => {
      const node = nodeAt(root, path);
      return node && isBlank(text, node) ? [[keyOf(path), sourceOf(text, node)]] : [];
    }),
  );
  const keys = keysOf(root);
  if (layout === 'grouped' || keyOf([]) in blanks) return blanks;
  if (!keys.includes(VERSION)) return { ...blanks, [VERSION]: 'missing' };
  return keys.length === 1 ? { ...blanks, [VERSION]: 'alone' } : blanks;
}

/** Leaves one entry for each event. One that is there keeps its position, by which Codex remembers its trust. */
export function withEntries(
  before: string | undefined,
  wanted: Map<string, Handler>,
  blanks: Blanks,
  layout: Layout = 'grouped',
): string {
  let text = before?.trim() ? before : NEW_FILE;
  if (layout === 'flat' && !nodeAt(treeOf(text), [VERSION])) text = append(text, treeOf(text)!, 1, VERSION);
  for (const [event, handler] of wanted) text = withEntry(text, event, handler, layout);
  const entries = entriesIn(text);
  const kept = [...wanted.keys()].map((event) => entries.find((entry) => entry.event === event && !entry.narrowed));
  return entries.filter((entry) => !kept.includes(entry)).reduceRight((rest, entry) => without(rest, entry, blanks), text);
}

function withEntry(text: string, event: string, handler: Handler, layout: Layout): string {
  const root = treeOf(text)!;
  const found = entriesIn(text).find((entry) => entry.event === event && !entry.narrowed);
  if (found && isDeepStrictEqual(found.handler, handler)) return text;
  if (found) return replaceValue(text, nodeAt(root, ['hooks', event, ...found.path])!, handler);
  const group = layout === 'flat' ? handler : { hooks: [handler] };
  const hooks = nodeAt(root, ['hooks']);
  const groups = nodeAt(hooks, [event]);
  if (groups) return append(text, groups, group);
  return hooks ? append(text, hooks, [group], event) : append(text, root, { [event]: [group] }, 'hooks');
}

/** Undefined when the file held nothing else and should go. */
export function withoutEntries(before: string, blanks: Blanks, layout: Layout = 'grouped'): string | undefined {
  const rest = entriesIn(before).reduceRight((left, entry) => without(left, entry, blanks), before);
  const text = layout === 'flat' ? withoutOwnVersion(rest, blanks) : rest;
  return /^\s*\{\s*\}\s*$/.test(text) && !(keyOf([]) in blanks) ? blanks[BLANK_FILE] : text;
}

function withoutOwnVersion(text: string, blanks: Blanks): string {
  const root = treeOf(text)!;
  const version = nodeAt(root, [VERSION]);
  const isOwn = blanks[VERSION] === undefined ? keysOf(root).length === 1 : blanks[VERSION] === 'missing';
  return version && isOwn ? withBlanks(removeMember(text, version), [[]], blanks) : text;
}

function without(before: string, { event, path }: Entry, blanks: Blanks): string {
  const list = nodeAt(treeOf(before), ['hooks', event])!;
  const handler = nodeAt(list, path)!;
  // A group goes with its last handler.
  const member = handler.parent!.children!.length > 1 ? handler : nodeAt(list, path.slice(0, 1))!;
  return withBlanks(removeMember(before, member), [['hooks', event], ['hooks'], []], blanks);
}

/** Drops what has become empty at these paths, from the inside out, unless it stood empty before. */
function withBlanks(before: string, paths: string[][], blanks: Blanks): string {
  let text = before;
  for (const path of paths) {
    const node = nodeAt(treeOf(text), path)!;
    if (!isBlank(text, node)) break;
    const original = blanks[keyOf(path)];
    if (original !== undefined) return replaceSource(text, node, original);
    if (path.length > 0) text = removeMember(text, node);
  }
  return text;
}
