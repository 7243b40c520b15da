// Finds the names that a change to the code replaces with others.
import { stemOf } from '@oguard/impact';
import { baseName, isCode, languageOf } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { contentOf, hunksBetween, tokensOf, type Token } from './tokens.ts';

/** The word after one of these is used there. After any other word, such as `def` or a type, it is declared. */
const USES = new Set(
  `return new await throw throws raise yield else if elif while assert typeof instanceof keyof in of is not and or case except
   extends implements from import with default satisfies void delete impl for dyn use match`.split(/\s+/),
);
const VALUES = /^(true|false|null|undefined|none|nan|infinity|some|ok|err)$/i;

/** The same for `userName`, `user-name` and `UserName`. */
const plain = (name: string): string => name.replaceAll('-', '').toLowerCase();

export class Renames {
  /** The last part of the path, less its extension, of each file or folder that moved or went. */
  readonly moved = new Set<string>();
  /** For each old name: its new ones, and whether the code declares it. */
  private readonly successors = new Map<string, Map<string, boolean>>();

  /** The old names that the code reads from an object, where it now reads another. */
  private readonly read = new Set<string>();

  noteRead(old: string): void {
    this.read.add(plain(old));
  }

  isRead(old: string): boolean {
    return this.read.has(plain(old));
  }

  add(old: string, now: string, isDeclared: boolean): void {
    if (old === now || VALUES.test(old) || VALUES.test(now)) return;
    const known = this.successors.get(plain(old)) ?? new Map<string, boolean>();
    this.successors.set(plain(old), known.set(plain(now), isDeclared || known.get(plain(now)) === true));
  }

  /** `declared` if the code declares the name, and `used` if it only reads it, as it may the key of an option. */
  between(old: string, now: string): 'declared' | 'used' | undefined {
    const isDeclared = this.successors.get(plain(old))?.get(plain(now));
    // Two names that trade places are no rename.
    const isSwap = plain(old) !== plain(now) && this.successors.get(plain(now))?.has(plain(old));
    if (isDeclared === undefined || isSwap) return undefined;
    return isDeclared ? 'declared' : 'used';
  }

  has(old: string): boolean {
    return this.successors.has(plain(old));
  }

  get isEmpty(): boolean {
    return this.successors.size + this.moved.size === 0;
  }
}

/** The index of the bracket that closes the list which a token is in or opens. With a `step` of -1, of the one that opens it. */
export function bracketFrom(tokens: Token[], from: number, step: 1 | -1): number {
  const [opens, closes] = step === 1 ? ['([{', ')]}'] : [')]}', '([{'];
  let depth = 0;
  for (let at = from + step; tokens[at] && Math.abs(at - from) < 500; at += step) {
    const { text, kind } = tokens[at]!;
    if (kind !== 'sign') continue;
    if (opens.includes(text)) depth++;
    else if (closes.includes(text) && depth-- === 0) return at;
  }
  return -1;
}

/** Whether a token is a key of an object, a member of a type or an enum, or a parameter with a type. */
export function isKey(tokens: Token[], at: number): boolean {
  const [before = '', after = '', next = ''] = [-1, 1, 2].map((offset) => tokens[at + offset]?.text);
  if (!/^[{(,;]$/.test(before) && !(tokens[at]!.startsLine && before !== '?')) return false;
  if ((after === ':' && next !== ':') || (after === '?' && next === ':')) return true;
  const open = bracketFrom(tokens, at, -1);
  const isImported = /^(import|type|:)$/.test(tokens[open - 1]?.text ?? '') && tokens[open - 2]?.kind !== 'word';
  return tokens[at]!.kind === 'word' && /^[,}=]$/.test(after) && tokens[open]?.text === '{' && !isImported;
}

function isDeclaration(tokens: Token[], at: number): boolean {
  const [token, before, after, next] = [tokens[at]!, tokens[at - 1], tokens[at + 1], tokens[at + 2]];
  if (isKey(tokens, at)) return true;
  if (token.kind !== 'word') return false;
  if (!token.startsLine && before?.kind === 'word') {
    const isType = after?.kind === 'word' && !after.startsLine && !USES.has(after.text);
    return !USES.has(before.text) && !isType;
  }
  // An assignment to a variable or to a field. An attribute has no space before its sign.
  if (after?.text === '=' && !/^[=>]$/.test(next?.text ?? '') && after.start > token.start + token.text.length)
    return token.startsLine || /^(this|self|exports)$/.test(tokens[at - 2]?.text ?? '');
  // A method, or a function after a type such as `List<String>`.
  const isDefinition = after?.text === '(' && /^([{:]|throws)$/.test(tokens[bracketFrom(tokens, at + 1, 1) + 1]?.text ?? '');
  return isDefinition && (token.startsLine || /^[{},;>\]*#]$/.test(before?.text ?? ''));
}

/** As in `a.name`, `a['name']`, `{ name } = a` and the parameter `({ name }) =>`. */
function isReadFromObject(tokens: Token[], at: number): boolean {
  const textAt = (index: number): string => tokens[index]?.text ?? '';
  if (textAt(at - 1) === '.') return textAt(at - 2) !== '.' && (textAt(at + 1) !== '=' || textAt(at + 2) === '=');
  if (textAt(at - 1) === '[') return tokens[at]!.kind === 'string' && textAt(at + 2) !== '=';
  const end = bracketFrom(tokens, at, 1);
  const after = textAt(end + 1) + textAt(end + 2) + textAt(end + 3);
  return isKey(tokens, at) && textAt(end) === '}' && /^(=[^=]|\)=>|\)\{|:)/.test(after);
}

const isName = (token: Token): boolean => token.kind !== 'sign' && /^[\p{L}_$][\p{L}\d_$-]*$/u.test(contentOf(token));

function addRenamesIn(renames: Renames, old: Token[], now: Token[]): void {
  for (const { removed, added } of hunksBetween(old, now)) {
    const [went, came] = [removed.filter((at) => isName(old[at]!)), added.filter((at) => isName(now[at]!))];
    const declaredIn = (tokens: Token[], names: number[]): number[] => names.filter((at) => isDeclaration(tokens, at));
    // Where more changed than names, the declarations may still pair up.
    const [from, to] = went.length === came.length ? [went, came] : [declaredIn(old, went), declaredIn(now, came)];
    if (from.length !== to.length) continue;
    for (const [index, at] of from.entries()) {
      renames.add(contentOf(old[at]!), contentOf(now[to[index]!]!), isDeclaration(old, at) && isDeclaration(now, to[index]!));
      if (isReadFromObject(old, at)) renames.noteRead(contentOf(old[at]!));
    }
  }
}

export function renamesIn(diff: Diff, testSide: ReadonlySet<string>): Renames {
  const renames = new Renames();
  for (const change of diff.work.filter(({ path, cosmetic }) => !testSide.has(path) && !cosmetic)) {
    const { path, from, status } = change;
    if (from !== undefined || status === 'deleted') {
      const [old, now] = [stemOf(oldPathOf(change)).split('/'), status === 'deleted' ? [] : stemOf(path).split('/')];
      for (const part of [old.at(-1)!, ...old.filter((folder) => now.length > 0 && !now.includes(folder))])
        renames.moved.add(part);
      if (/^(index|__init__|mod)$/.test(old.at(-1)!) && old.length > 1) renames.moved.add(old.at(-2)!);
      if (from !== undefined) renames.add(stemOf(baseName(from)), stemOf(baseName(path)), true);
    }
    const [before, after] = isCode(path) || languageOf(path) ? [diff.before(oldPathOf(change)), diff.now(path)] : [];
    if (before && after) addRenamesIn(renames, tokensOf(path, before), tokensOf(path, after));
  }
  return renames;
}
