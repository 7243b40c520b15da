// The strings to try in place of one.
import type { Hints } from '@oguard/model';
import { unique } from '@oguard/util';
import { timesFor, type Tiers } from './numbers.ts';

const DATE = /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/;
const MARKS = [' ', '-', '_', '.', ',', '/', ':', '=', '&', '?', '#', '@', '+', '%', "'", '"', '<', '(', '*', '1', 'A', 'é'];
/** Quotes or brackets, with something between them. */
const ENCLOSED = /"[^"]+"|'[^']+'|\([^()]+\)|\[[^[\]]+\]|\{[^{}]+\}|<[^<>]+>/g;
const LONGEST = 300;
const MOST_EDITS = 24;

/** A date stays a date, as no caller would pass half of one. */
function datesFor(text: string): string[] {
  const times = timesFor(Date.parse(text), []).filter(Number.isFinite);
  return times.map((time) => new Date(time).toISOString().slice(0, text.includes('T') ? undefined : text.length));
}

function withPiece(text: string, piece: string): string[] {
  const middle = Math.ceil(text.length / 2);
  return [piece + text, text + piece, text.slice(0, middle) + piece + text.slice(middle), text + piece + text + piece + text];
}

/** The text with one match after another replaced. */
const edits = (text: string, pattern: RegExp, replace: (match: string) => string[]): string[] =>
  [...text.matchAll(pattern)]
    .slice(0, MOST_EDITS)
    .flatMap(({ 0: match, index }) =>
      replace(match).map((each) => text.slice(0, index) + each + text.slice(index + match.length)),
    );

/** Other keys for a dictionary. A key that is a plain name may be one of a fixed few, so only one with a mark in it is varied. */
export const keysFor = (key: string): string[] => unique(edits(key, /[^\p{L}\d_$-]/gu, () => [''])).filter((each) => each !== '');

/** `lengths` are the numbers with which its length may be compared. */
export function stringsFor(text: string, lengths: number[], { strings: literals, numbers, traits }: Hints): Tiers<string> {
  if (DATE.test(text) && !Number.isNaN(Date.parse(text))) return { first: datesFor(text), rest: [] };
  const pieces = [
    ...literals.slice(0, 16),
    ...MARKS,
    ...(traits.includes('white-space') ? ['\t', '\n', '\r\n'] : []),
    ...(traits.includes('unicode') ? ['😀'] : []),
  ];
  const sizes = [...numbers, ...lengths].filter((size) => Number.isInteger(size) && size > 1 && size <= LONGEST).slice(0, 8);
  const digits = [
    '0',
    '1',
    '9',
    '10',
    '100',
    '1.5',
    '-1',
    ...numbers.slice(0, 6).flatMap((each) => [each, each + 1].map(String)),
  ];
  return {
    first: unique([
      '',
      ...literals,
      text.toUpperCase(),
      text.toLowerCase(),
      ` ${text} `,
      `${text} ${text}`,
      text + text,
      text.slice(0, 1),
      text.slice(0, text.length / 2),
      text.slice(text.length / 2),
      ...edits(text, /[^\p{L}\d]/gu, (mark) => [mark + mark]),
      ...edits(text, ENCLOSED, (part) => [part[0]! + part.at(-1)!]),
      ...sizes.flatMap((size) => [size - 1, size, size + 1].map((length) => text.padEnd(length, 'a').slice(0, length))),
      ...(traits.includes('own-keys')
        ? ['constructor', 'toString', '__proto__', ...edits(text, /[\p{L}\d]+/gu, () => ['__proto__', 'constructor'])]
        : []),
    ]),
    rest: unique([
      ' ',
      '0',
      'a',
      text.slice(0, 1).toUpperCase() + text.slice(1),
      ...edits(text, /./gsu, () => ['']),
      ...edits(text, /[\p{L}\d]+/gu, (word) => ['', 'a', word.toUpperCase(), ...literals.slice(0, 4)]),
      ...edits(text, /\d+/g, (number) => [`0${number}`, ...digits]),
      ...unique([...(text.match(/[^\p{L}\d]/gu) ?? []), ...pieces]).flatMap((piece) => withPiece(text, piece)),
    ]),
  };
}
