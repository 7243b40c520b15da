// Puts the new names into the baseline's version of a test, and leaves all that it expects as it was.
import { folderOf, groupBy } from '@oguard/util';
import { bracketFrom, isKey, type Renames } from './find.ts';
import { contentOf, hunksBetween, tokensOf, type Hunk, type Token } from './tokens.ts';

/** Calls that are given the name of a member, a prop or an event as a string. */
const TAKES_NAME =
  /^(spyOn|spy|stub|method|getter|setter|replace(Property)?|props|emitted|\$?emit|\$?on|once|toHaveProperty|patch|object|(get|set|has|del)attr|get(Declared)?(Method|Field)|[gs]etField|invokeMethod)$/;
const TAKES_MODULE =
  /^(from|import|require|resolve|(do|un)?[mM]ock|module|(import|require)(Actual|Mock)|unstable_mockModule|patch|setattr|import_module)$/;
const COMPARES = /^(to[A-Z]\w*|(partialD|d)eep(Strict)?Equal|eql|equals?|same|objectContaining|assert\w*Equals?|expect)$/;
const COMPONENT_TAG = /<([A-Z]|\w+-)/;
const WORDS = /([\p{L}_$][\p{L}\d_$]*(?:-[\p{L}\d]+)*)/u;

/** How many of the tokens that came are tried for each that went. */
const MOST_HEIRS = 20;

interface Sides {
  old: Token[];
  now: Token[];
  renames: Renames;
  /** The file is in the same folder on both sides, so a relative path means the same on each. */
  staysInFolder: boolean;
  isSnapshot: boolean;
}

/** The name of the function that a token is an argument of. */
function calleeOf(tokens: Token[], at: number): string {
  const open = bracketFrom(tokens, at, -1);
  return tokens[open]?.text === '(' ? (tokens[open - 1]?.text ?? '') : '';
}

/** Whether a token is a key, a keyword argument or an attribute. */
const passesName = (tokens: Token[], at: number): boolean =>
  isKey(tokens, at) || (tokens[at + 1]?.text === '=' && tokens[at + 2]?.text !== '=' && tokens[at - 1]?.text !== '.');

/** Whether a token is a key in a value that an assertion expects. */
function isExpectedKey({ old, isSnapshot }: Sides, at: number): boolean {
  if (!isKey(old, at)) return false;
  if (isSnapshot) return true;
  for (let open = bracketFrom(old, at, -1); open > 0; open = bracketFrom(old, open, -1)) {
    const [name = '', sign = ''] = [old[open - 2]?.text, old[open - 1]?.text];
    if (old[open]!.text === '(') return COMPARES.test(sign);
    if (sign === '=') return /^(=|expected\w*|want)$/.test(name);
    if (sign === '>' || sign === ')') return false;
  }
  return false;
}

/**
 * A key that a test only expects, and that no code here reads, is read by somebody outside. For them its new name is a change
 * of behaviour.
 */
function withoutOutputKeys(sides: Sides, replacements: Map<number, string>): Map<number, string> {
  const { old, renames } = sides;
  const nameAt = (at: number): string => contentOf(old[at]!);
  const expected = new Set([...replacements.keys()].filter((at) => isExpectedKey(sides, at)));
  const passed = new Set([...replacements.keys()].filter((at) => !expected.has(at) && passesName(old, at)).map(nameAt));
  return new Map([...replacements].filter(([at]) => !expected.has(at) || passed.has(nameAt(at)) || renames.isRead(nameAt(at))));
}

/** Whether two texts differ in nothing but renamed words. `isEnough` is given each such word's kind, and what follows it. */
function differsByRenames(
  old: string,
  now: string,
  renames: Renames,
  isEnough: (kind: string, rest: string) => boolean,
): boolean {
  const [before, after] = [old.split(WORDS), now.split(WORDS)];
  return (
    before.length === after.length &&
    before.every((part, index) => {
      const kind = renames.between(part, after[index]!);
      return part === after[index] || (kind !== undefined && isEnough(kind, before[index + 1] ?? ''));
    })
  );
}

/** A string is a value, which a rename must not touch, unless its place shows it to be a name, a path or a template. */
function isRenamedString({ old, now, renames, staysInFolder }: Sides, from: number, to: number): boolean {
  const [was, is] = [contentOf(old[from]!), contentOf(now[to]!)];
  const [before, callee] = [old[from - 1]?.text ?? '', calleeOf(old, from)];
  const isPath = TAKES_MODULE.test(before) || (before === '(' && TAKES_MODULE.test(callee));
  if (isPath && was.split(/[/.]/).some((part) => renames.moved.has(part))) return staysInFolder || !was.startsWith('.');
  const isIndex = before === '[' && old[from + 1]?.text === ']' && /[\w)\]]$/.test(old[from - 2]?.text ?? '');
  if (isKey(old, from) || isIndex || TAKES_NAME.test(callee)) return differsByRenames(was, is, renames, () => true);
  return (
    COMPONENT_TAG.test(was) && differsByRenames(was, is, renames, (kind, rest) => kind === 'declared' || rest.startsWith('='))
  );
}

function isRenamed(sides: Sides, from: number, to: number): boolean {
  const { old, now, renames } = sides;
  const [was, is] = [old[from]!, now[to]!];
  if (was.kind === is.kind) return was.kind === 'word' ? !!renames.between(was.text, is.text) : isRenamedString(sides, from, to);
  // A key may gain or lose its quotes with its name.
  return isKey(old, from) && isKey(now, to) && !!renames.between(contentOf(was), contentOf(is));
}

/** For `{ name }` that became `{ newName: name }`, and `{ name: newName }` that became `{ newName }`. */
function shorthandsIn({ old, now, renames }: Sides, { removed, added }: Hunk): [at: number, text: string][] {
  const isShortened = added.length === 0;
  const [tokens, hunk] = isShortened ? [old, removed] : [now, added];
  const [key = '', colon, value = ''] = [0, 1, 2].map((offset) => tokens[hunk[0]! + offset]?.text);
  if (removed.length + added.length !== 2 || colon !== ':') return [];
  if (isShortened) return renames.between(key, value) ? [[removed[0]!, value]] : [];
  if (!renames.between(value, key)) return [];
  const isShorthand = (at: number): boolean => old[at]!.text === value && old[at + 1]?.text !== ':' && isKey(old, at);
  return [...old.keys()].filter(isShorthand).map((at) => [at, `${key}: ${value}`]);
}

/** The new text of each old token that a rename changes, by its index. */
function replacementsIn(sides: Sides): Map<number, string> {
  const { old, now, renames } = sides;
  const replacements = new Map<number, string>();
  const words: { at: number; was: string; is: string }[] = [];
  for (const hunk of hunksBetween(old, now)) {
    const free = new Set(hunk.added);
    for (const at of hunk.removed.filter((index) => old[index]!.kind === 'string' || renames.has(old[index]!.text))) {
      const heir = [...free].slice(0, MOST_HEIRS).find((index) => isRenamed(sides, at, index));
      if (heir === undefined) continue;
      free.delete(heir);
      if (old[at]!.kind === 'word' && now[heir]!.kind === 'word') words.push({ at, was: old[at]!.text, is: now[heir]!.text });
      else replacements.set(at, now[heir]!.text);
    }
    for (const [at, text] of shorthandsIn(sides, hunk)) replacements.set(at, text);
  }

  const remaining = new Set(now.map(({ text }) => text));
  for (const uses of groupBy(words, ({ was, is }) => `${was} ${is}`).values()) {
    const { was, is } = uses[0];
    // A name that the code only reads may be another's, such as that of an error. It counts if the test passes it.
    if (renames.between(was, is) === 'used' && !uses.some(({ at }) => passesName(old, at))) continue;
    // A list that is kept in order, such as one of imports, has the new name in another place.
    const places = remaining.has(was) ? uses.map(({ at }) => at) : [...old.keys()].filter((at) => old[at]!.text === was);
    for (const at of places) replacements.set(at, is);
  }
  return replacements;
}

export interface Carried {
  text: string;
  /** The old names and strings that were replaced. */
  names: Set<string>;
  /** It is today's version, so the rename was the whole edit. */
  isAll: boolean;
}

/** Undefined if today's version takes up none of the renames. */
export function carryRenames(
  renames: Renames,
  before: [path: string, text: string],
  after: [path: string, text: string],
): Carried | undefined {
  const [old, now] = [tokensOf(...before), tokensOf(...after)];
  const staysInFolder = folderOf(before[0]) === folderOf(after[0]);
  const sides = { old, now, renames, staysInFolder, isSnapshot: before[0].endsWith('.snap') };
  const replacements = withoutOutputKeys(sides, replacementsIn(sides));
  if (replacements.size === 0) return undefined;
  let [text, end] = ['', 0];
  for (const [at, replacement] of [...replacements].toSorted(([one], [other]) => one - other)) {
    text += before[1].slice(end, old[at]!.start) + replacement;
    end = old[at]!.start + old[at]!.text.length;
  }
  text += before[1].slice(end);
  return {
    text,
    names: new Set([...replacements.keys()].map((at) => contentOf(old[at]!))),
    isAll: before[0] === after[0] && text.replaceAll('\r', '') === after[1].replaceAll('\r', ''),
  };
}
