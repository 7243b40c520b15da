// Tells by its text whether a hunk changes behaviour. It says so only of a focused edit, since code that is written anew may
// well mean the same.
import type { Hunk } from '@oguard/model';
import { getOrInsert, lineFinder } from '@oguard/util';
import { netOfMoves } from '../diff.ts';
import { contentOf, tokensOf, type Token } from '../renames/tokens.ts';

/** For each side: the index of its first line, and of the line after its last. */
export interface Stretch {
  old: [number, number];
  now: [number, number];
}

/** `text` is the same for two spellings of one thing. A `call` is a name that is called, and a `member` one after a dot. */
interface Term {
  kind: 'literal' | 'pattern' | 'operator' | 'keyword' | 'call' | 'member' | 'name' | 'sign';
  text: string;
}

const LOGGING =
  /^((this|self)\.)?_?(console|log|logs|logger|logging|debug|trace|tracing|metrics|telemetry|warnings|System\.(out|err))(\.|::|\()|^(e?print(ln)?|dbg|debug|info|warn|error|trace)!?\(/i;
const IMPORTING = /^(import|from|use|pub use|package|(pub )?mod)\s|^export\s+(type\s+)?[*{]|^(const|let|var)\s.*=\s*require\(/;
const EXPORTING = /^(module\.exports|exports\.\w+|__all__)\s*=/;
const THROWING = /\b(throw|raise|panic|bail|reject|Err|\w*(Error|Exception))\b/;
/** The first line of something that has no effect until other code uses it, or a line that only ends one. */
const DECLARING =
  /^((export|default|async|pub(\(\w+\))?|public|private|protected|static|final|abstract|declare)\s+)*(function|class|const|let|var|def|fn|type|interface|enum|struct|trait|impl)\b|^(pub|public|private|protected|static)\s|^((async|get|set)\s+)?(?!(if|for|while|switch|catch)\b)#?\w+\(.*\).*\{$|^[A-Z_][A-Z\d_]*(:.*)? = |^([@})\]]|#\[)/;

const DECLARERS = new Set(['function', 'class', 'const', 'let', 'var', 'def', 'fn', 'as']);
const KEYWORDS = new Set(['if', 'elif', 'while', 'throw', 'raise', 'break', 'continue', 'await', 'case', 'catch', 'except']);
const LITERALS = new Set(['true', 'false', 'null', 'undefined', 'True', 'False', 'None']);
const WORD_OPERATORS = new Set(['and', 'or', 'not']);
const OPERATOR = /^(=>|->|[=!]==?|[<>]=|(&&|\|\||\?\?)=?|\?\.|\+\+|--|[-+*/%]=?|[!<>])/;
/** Values that come and go with a change of idiom, as from `indexOf(x) !== -1` to `includes(x)`. */
const IDIOMATIC = new Set([...LITERALS, '0', '1', '""']);

const NEAR_LINES = 6;

/** No operator of a group can stand for another. */
const UNLIKE_OPERATORS = [
  ['<', '<=', '>', '>='],
  ['==', '!='],
  ['&&', '||'],
  ['+', '-', '*', '/', '%'],
  ['+=', '-=', '*=', '/='],
];
/** Nor can any call of a group. */
const UNLIKE_CALLS = [
  ['round', 'floor', 'ceil'],
  ['min', 'max'],
  ['some', 'every'],
  ['includes', 'startsWith', 'endsWith'],
  ['indexOf', 'lastIndexOf'],
  ['find', 'findLast'],
  ['trim', 'trimStart', 'trimEnd'],
  ['toLowerCase', 'toUpperCase'],
  ['push', 'unshift'],
  ['pop', 'shift'],
  ['Error', 'TypeError', 'RangeError', 'SyntaxError'],
];
/** Calls that are there only to give another value than they get. */
const TRANSFORMS =
  /^(to(Locale)?(Lower|Upper)Case|trim(Start|End)?|replace(All)?|pad(Start|End)|normalize|round|floor|ceil|trunc|abs|min|max|toFixed|sort|toSorted|reverse|toReversed|filter)$/;

/** The two versions of a file, as terms. */
export class Versions {
  private readonly sides: Record<keyof Stretch, Side>;

  constructor(
    path: string,
    old: string,
    now: string,
    readonly stretches: Stretch[],
  ) {
    this.sides = { old: new Side(path, old), now: new Side(path, now) };
  }

  holdsCode({ old, now }: Stretch): boolean {
    return this.sides.old.tokensIn(old).length + this.sides.now.tokensIn(now).length > 0;
  }

  termsIn(stretch: Stretch, side: keyof Stretch): Term[] {
    return this.sides[side].termsIn(stretch[side]);
  }

  onlyDeclares(stretch: Stretch, side: keyof Stretch): boolean {
    return this.sides[side].onlyDeclares(stretch[side]);
  }

  isNewField({ kind, text }: Term): boolean {
    return kind === 'member' && !this.sides.old.words.has(text) && !/^(length|size)$/.test(text);
  }

  /** The file declares it on this side, and does not know it on the other. So it was renamed, extracted or inlined. */
  isOwnName({ kind, text }: Term, side: keyof Stretch): boolean {
    const [here, there] = [this.sides[side], this.sides[side === 'old' ? 'now' : 'old']];
    return /^(name|call|member)$/.test(kind) && !there.words.has(text) && (kind === 'name' || here.declared.has(text));
  }
}

class Side {
  readonly words: ReadonlySet<string>;
  readonly declared: ReadonlySet<string>;
  private readonly lines: string[];
  private readonly byLine = new Map<number, Token[]>();
  /** The tokens of imports, logging and doc strings. */
  private readonly idle = new Set<Token>();

  constructor(
    path: string,
    private readonly text: string,
  ) {
    const tokens = tokensOf(path, text, { wholePatterns: true });
    const lineAt = lineFinder(text, /\n/g);
    this.lines = text.split('\n');
    for (const token of tokens) getOrInsert(this.byLine, lineAt(token.start) - 1, () => []).push(token);
    const words = tokens.filter(({ kind }) => kind === 'word');
    this.words = new Set(words.map((token) => token.text));

    const declared = new Set<string>();
    let depth = 0;
    let isIdle = false;
    let isImport = false;
    for (const [index, token] of tokens.entries()) {
      const line = this.lines[lineAt(token.start) - 1]!.trim();
      if (token.startsLine && depth <= 0) {
        isImport = IMPORTING.test(line);
        const listsExports = EXPORTING.test(line) && !/=>|\bfunction\b|\bclass\b/.test(line);
        isIdle = isImport || listsExports || LOGGING.test(line) || /^r?("""|''')/.test(line);
        depth = 0;
      }
      if (isIdle) this.idle.add(token);
      if (isIdle && token.kind === 'sign') depth += Number('([{'.includes(token.text)) - Number(')]}'.includes(token.text));
      const [previous, owner] = [tokens[index - 1]?.text ?? '', tokens[index - 2]?.text ?? ''];
      const isOwnMember = previous === '.' && (owner === 'this' || owner === 'self');
      const isInHeader = previous !== '.' && DECLARING.test(line) && !line.includes('=') && tokens[index + 1]?.text === '(';
      if (isImport || isOwnMember || isInHeader || DECLARERS.has(previous)) declared.add(token.text);
    }
    this.declared = declared;
  }

  tokensIn([from, to]: [number, number]): Token[] {
    return Array.from({ length: to - from }, (_, index) => this.byLine.get(from + index) ?? []).flat();
  }

  onlyDeclares([from, to]: [number, number]): boolean {
    const isActive = (index: number): boolean => this.byLine.get(index)?.some((token) => !this.idle.has(token)) === true;
    const lines = this.lines.slice(from, to).filter((_, index) => isActive(from + index));
    const outermost = Math.min(...lines.map((line) => line.search(/\S/)));
    return lines.every((line) => line.search(/\S/) > outermost || DECLARING.test(line.trim()));
  }

  termsIn(range: [number, number]): Term[] {
    const tokens = this.tokensIn(range).filter((token) => !this.idle.has(token));
    const throws = THROWING.test(this.lines.slice(Math.max(0, range[0] - 1), range[1]).join('\n'));
    const terms: Term[] = [];
    let readUpTo = 0;
    for (const [index, token] of tokens.entries()) {
      if (token.start < readUpTo) continue;
      const operator = token.kind === 'sign' ? OPERATOR.exec(this.text.slice(token.start, token.start + 3))?.[0] : undefined;
      readUpTo = token.start + (operator ?? token.text).length;
      terms.push(operator ? operatorTerm(operator) : termOf(token, tokens[index - 1], tokens[index + 1], throws));
    }
    return terms.filter(({ text }) => !/^[;,{}]$/.test(text));
  }
}

const operatorTerm = (text: string): Term =>
  /^(=>|->|\?\.)$/.test(text) ? { kind: 'sign', text } : { kind: 'operator', text: text.replace(/^([=!]=)=$/, '$1') };

function termOf(token: Token, previous: Token | undefined, next: Token | undefined, throws: boolean): Term {
  const { kind, text } = token;
  if (kind === 'string' && text.startsWith('/')) return { kind: 'pattern', text };
  // The wording of an error is no behaviour that a test should be asked to hold.
  if (kind === 'string')
    return throws && /\s/.test(text) ? { kind: 'sign', text: '""' } : { kind: 'literal', text: `"${contentOf(token)}"` };
  if (/^\d/.test(text)) return { kind: 'literal', text: String(Number(text.replaceAll('_', '')) || text) };
  if (kind === 'sign') return { kind, text };
  if (LITERALS.has(text)) return { kind: 'literal', text };
  if (WORD_OPERATORS.has(text)) return { kind: 'operator', text };
  if (KEYWORDS.has(text)) return { kind: 'keyword', text };
  if (DECLARERS.has(text) || /^(return|else|for|new|mut|final|in|of)$/.test(text)) return { kind: 'sign', text: 'word' };
  if (next?.text === '(') return { kind: 'call', text };
  return { kind: previous?.text === '.' ? 'member' : 'name', text };
}

const isTelling = ({ kind }: Term): boolean => kind !== 'sign' && kind !== 'name';
const isValue = ({ kind, text }: Term): boolean => kind === 'literal' && !IDIOMATIC.has(text);
const isStep = (term: Term): boolean => isValue(term) || term.kind === 'call' || term.kind === 'keyword';
const without = (terms: Term[], others: Term[]): Term[] => netOfMoves(terms, others, ({ text }) => text);

export function effectOf(versions: Versions, stretch: Stretch): Hunk['effect'] {
  const [old, now] = [versions.termsIn(stretch, 'old'), versions.termsIn(stretch, 'now')];
  if (old.length === 0 && versions.onlyDeclares(stretch, 'now')) return 'none';
  if (now.length === 0 && versions.onlyDeclares(stretch, 'old')) return 'none';

  const { gone, came } = netChangeOf(versions, stretch, old, now);
  const hasSameShape = old.length === now.length && old.every((term, index) => isAlike(term, now[index]!));
  if (gone.length === 0 && came.length === 0) return hasSameShape && swapsNames(versions, old, now) ? 'changes' : 'none';
  const changesIf = (isFocused: boolean): Hunk['effect'] => (isFocused ? 'changes' : 'unclear');
  if (gone.length === 0)
    return addsStep(came, old) || addsCase(versions, came, now)
      ? 'surely-changes'
      : changesIf(old.length === 0 || doesMore(came, now, old));
  if (came.length === 0) return changesIf(now.length === 0 || doesMore(gone, old, now));
  if (hasSameShape && swapsMeaning(old, now)) return 'surely-changes';
  // Code that is written anew may take a value from the lines just before it.
  const [from, to] = stretch.old;
  const near = versions.termsIn({ ...stretch, old: [Math.max(0, from - NEAR_LINES), to] }, 'old');
  return changesIf(hasSameShape || came.some((term) => isValue(term) && !isSpelledIn(term, near)));
}

/** Whether a line that is otherwise as it was now works on its value further, or keeps an earlier one. */
const addsStep = (came: Term[], old: Term[]): boolean =>
  old.length > 0 &&
  (came.some(({ kind, text }) => kind === 'call' && TRANSFORMS.test(text)) ||
    (came.length === 1 && /^(&&|\|\||\?\?)=$/.test(came[0]!.text)));

/**
 * Whether added terms bring in a value, a pattern or a field to test that the code did not have there. A comparison seldom
 * guesses the input for those. A check of a type or a radix may only restate what holds.
 */
function addsCase(versions: Versions, came: Term[], now: Term[]): boolean {
  if (now.some(({ text }) => /^(typeof|instanceof|parseInt|toString)$/.test(text))) return false;
  const isCondition = came.some(({ text }) => /^(if|&&|\|\|)$/.test(text));
  return came.some((term) => isValue(term) || term.kind === 'pattern' || (isCondition && versions.isNewField(term)));
}

/** Whether just one value, operator or call takes the place of another that is no other way to say the same. */
function swapsMeaning(old: Term[], now: Term[]): boolean {
  const swaps = old.flatMap((term, index) => (term.text === now[index]!.text ? [] : [[term, now[index]!] as const]));
  if (swaps.length !== 1) return false;
  const [was, is] = swaps[0]!;
  if (was.kind === 'operator')
    return (
      UNLIKE_OPERATORS.some((group) => group.includes(was.text) && group.includes(is.text)) ||
      (was.text === '??' && is.text === '||')
    );
  if (was.kind === 'call') return UNLIKE_CALLS.some((group) => group.includes(was.text) && group.includes(is.text));
  if (was.kind === 'pattern') return takesOtherCharacters(was.text, is.text);
  // One text has several spellings, as with an escape, or `utf8` and `UTF-8`.
  const isSpelling = [was, is].some(({ text }) => /\\|\$\{|^"utf-?8"$|^(null|undefined)$/i.test(text));
  return was.kind === 'literal' && !isSpelling;
}

const CHARACTER_CLASS = /\\.|(\[(?:[^\]\\]|\\.)*\])/g;
const ASCII = String.fromCodePoint(...Array.from({ length: 128 }, (_, code) => code));

/** Whether two regular expressions differ only in their classes, and one of those takes other characters than it did. */
function takesOtherCharacters(old: string, now: string): boolean {
  const outside = (pattern: string): string => pattern.replace(CHARACTER_CLASS, (all, set?: string) => (set ? '[]' : all));
  const flags = old.slice(old.lastIndexOf('/') + 1).replace(/[^iuv]/g, '');
  const taken = (pattern: string): string =>
    JSON.stringify([...pattern.matchAll(CHARACTER_CLASS)].map(([, set]) => set && ASCII.match(new RegExp(set, `g${flags}`))));
  try {
    return outside(old) === outside(now) && taken(old) !== taken(now);
  } catch {
    // A class within a class is cut short here, and what is left does not compile.
    return false;
  }
}

/** The telling terms that went and came, but for those that were moved, extracted or inlined, and so stand in another hunk. */
function netChangeOf(versions: Versions, stretch: Stretch, old: Term[], now: Term[]): { gone: Term[]; came: Term[] } {
  const others = versions.stretches.filter((each) => each !== stretch);
  const standIn = (terms: Term[], side: keyof Stretch): boolean =>
    without(
      terms,
      others.flatMap((each) => versions.termsIn(each, side)),
    ).length === 0;
  const gone = without(old, now).filter((term) => isTelling(term) && !versions.isOwnName(term, 'old'));
  const came = without(now, old).filter((term) => isTelling(term) && !versions.isOwnName(term, 'now'));
  if (gone.length > 0 && came.length > 0 && standIn(gone, 'now') && standIn(came, 'old')) return { gone: [], came: [] };

  const usesOwnName = (terms: Term[], side: keyof Stretch): boolean => terms.some((term) => versions.isOwnName(term, side));
  const isExtracted = now.length === 0 ? standIn(old, 'now') : usesOwnName(now, 'now') && standIn(gone, 'now');
  const isInlined = old.length === 0 ? standIn(now, 'old') : usesOwnName(old, 'old') && standIn(came, 'old');
  return { gone: isExtracted ? [] : gone, came: isInlined ? [] : came };
}

/** Whether the terms that only the longer side has are a further step, sum or condition. */
function doesMore(extra: Term[], longer: Term[], shorter: Term[]): boolean {
  const asksOther = longer.some((term) => /^(name|member)$/.test(term.kind) && !shorter.some(({ text }) => text === term.text));
  return extra.some((term) => isStep(term) || isArithmetic(term) || (asksOther && /^(&&|\|\||\?\?|and|or)$/.test(term.text)));
}

/** Whether one or two names that the file has on both sides take each other's place. */
function swapsNames(versions: Versions, old: Term[], now: Term[]): boolean {
  const places = old.flatMap(({ text }, index) => (text === now[index]!.text ? [] : index));
  const isSwap = (index: number): boolean =>
    old[index]!.kind === 'name' && !versions.isOwnName(old[index]!, 'old') && !versions.isOwnName(now[index]!, 'now');
  return places.length > 0 && places.length <= 2 && places.every(isSwap);
}

const isArithmetic = ({ kind, text }: Term): boolean => kind === 'operator' && /^[-*/%]/.test(text);

const isAlike = (one: Term, other: Term): boolean => one.kind === other.kind && (one.kind !== 'sign' || one.text === other.text);

/** Whether each fixed piece of a template or a string is in the old ones, as when a sum of strings becomes a template. */
function isSpelledIn({ text }: Term, old: Term[]): boolean {
  const strings = old.map((term) => term.text).filter((each) => each.startsWith('"'));
  const pieces = text.slice(1, -1).split(/\$?\{[^}]*\}|%[sd]/);
  return text.startsWith('"') && pieces.every((piece) => strings.some((each) => each.includes(piece)));
}
