// Splits source text of any language into words, strings and signs, and lines up two versions of it.
import diffSequences from '@jest/diff-sequences';
import { languageOf } from '@oguard/util';

export interface Token {
  text: string;
  kind: 'word' | 'string' | 'sign';
  start: number;
  startsLine: boolean;
}

/** Where two versions differ: the indexes of the tokens that went, and of those that came in their place. */
export interface Hunk {
  removed: number[];
  added: number[];
}

/** A name has hyphens only as an attribute or a tag. Elsewhere a hyphen is a minus. */
const WORD = String.raw`(?<=<\/?)[a-z]\w*(?:-\w+)+|(?<![\w-])[a-z]\w*(?:-\w+){1,8}(?==["'{])|[\p{L}_$][\p{L}\d_$]*`;
const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const C_COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;

const patternOf = (comment: string, string: string): RegExp =>
  new RegExp(String.raw`(${comment})|(${string})|(${WORD})|\d[\w.]*|\S`, 'gu');

const PYTHON = patternOf('#.*', `"""[^]*?"""|'''[^]*?'''|${QUOTED}`);
const JAVA_OR_RUST = patternOf(C_COMMENT, String.raw`"(?:[^"\\]|\\[^])*"|'(?:[^'\\\n]|\\.)'`);
const TEMPLATE = '`(?:[^`\\\\]|\\\\[^])*`';
const JAVASCRIPT = patternOf(C_COMMENT, `${QUOTED}|${TEMPLATE}`);
/** A snapshot is code inside template strings. */
const SNAPSHOT = patternOf('^//.*', QUOTED);

/** A slash opens a regular expression only where a value can stand. */
const REGULAR_EXPRESSION = String.raw`(?<=(?:[=(,:!&|?[;]|=>|\breturn)\s{0,40})\/(?:[^/[\\\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/[a-z]*`;
const WITH_PATTERNS = patternOf(C_COMMENT, `${QUOTED}|${TEMPLATE}|${REGULAR_EXPRESSION}`);

const LONGEST_FILE = 500_000;

/** None for a text so long that a tool must have made it. With `wholePatterns`, a regular expression is one string. */
export function tokensOf(path: string, text: string, { wholePatterns = false } = {}): Token[] {
  if (text.length > LONGEST_FILE) return [];
  const language = languageOf(path);
  const other = language === 'python' ? PYTHON : JAVA_OR_RUST;
  const script = wholePatterns ? WITH_PATTERNS : JAVASCRIPT;
  const pattern = language ? other : path.endsWith('.snap') ? SNAPSHOT : script;
  const tokens: Token[] = [];
  let end = 0;
  for (const { 0: found, 1: comment, 2: string, 3: word, index } of text.matchAll(pattern)) {
    if (comment !== undefined) continue;
    const startsLine = tokens.length === 0 || text.slice(end, index).includes('\n');
    tokens.push({ text: found, kind: string ? 'string' : word ? 'word' : 'sign', start: index, startsLine });
    end = index + found.length;
  }
  return tokens;
}

/** What stands between the quotes of a string, or a word itself. */
export const contentOf = ({ text, kind }: Token): string =>
  kind === 'string' ? text.replace(/^("""|'''|.)([^]*)\1$/, '$2') : text;

/** The time grows with the square of the differences, and a file that was written anew shows no rename anyway. */
const MOST_COMPARISONS = 2_000_000;

export function hunksBetween(old: Token[], now: Token[]): Hunk[] {
  const hunks: Hunk[] = [];
  const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, index) => from + index);
  let [oldAt, nowAt, comparisons] = [0, 0, 0];
  const noteCommon = (length: number, oldStart: number, nowStart: number): void => {
    if (oldStart > oldAt || nowStart > nowAt) hunks.push({ removed: range(oldAt, oldStart), added: range(nowAt, nowStart) });
    [oldAt, nowAt] = [oldStart + length, nowStart + length];
  };
  const isCommon = (oldIndex: number, nowIndex: number): boolean => {
    if (++comparisons > MOST_COMPARISONS) throw new RangeError('Too many differences');
    return old[oldIndex]!.text === now[nowIndex]!.text;
  };
  try {
    diffSequences(old.length, now.length, isCommon, noteCommon);
  } catch (error) {
    if (comparisons <= MOST_COMPARISONS) throw error;
    return [];
  }
  noteCommon(0, old.length, now.length);
  return hunks;
}
