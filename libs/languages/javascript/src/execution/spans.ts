// Stretches of a source file, in a form that is small enough to keep for every test and file.
import { lineFinder } from '@oguard/util';

const COLUMNS = 4096;

/** One number for a line and a column, both from 0. Offsets would differ between a file and its blob, where git converts line ends. */
export const placeAt = (line: number, column: number): number => line * COLUMNS + Math.min(column, COLUMNS - 1);

export const lineOf = (place: number): number => Math.floor(place / COLUMNS);

/** The first and the last place of a stretch. */
export type Span = [first: number, last: number];

export function encodeSpans(spans: Span[]): string {
  const bounds: number[] = [];
  for (const [first, last] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (first > (bounds.at(-1) ?? -1)) bounds.push(first, last);
    else bounds[bounds.length - 1] = Math.max(last, bounds.at(-1)!);
  }
  return bounds.map((place, index) => (place - (bounds[index - 1] ?? 0)).toString(36)).join(' ');
}

function boundsOf(spans: string): number[] {
  let place = 0;
  return spans.split(' ').map((step) => (place += parseInt(step, 36)));
}

export const joinSpans = (all: string[]): string =>
  encodeSpans(
    all
      .map(boundsOf)
      .flatMap((bounds) => bounds.flatMap((first, index): Span[] => (index % 2 === 0 ? [[first, bounds[index + 1]!]] : []))),
  );

export function overlaps(spans: string, from: number, to: number): boolean {
  const bounds = boundsOf(spans);
  return bounds.some((first, index) => index % 2 === 0 && first <= to && bounds[index + 1]! >= from);
}

/** Gives the place of an offset in a text. */
export function placeFinder(text: string): (offset: number) => number {
  const lineAt = lineFinder(text, /\n/g);
  return (offset) => placeAt(lineAt(offset) - 1, offset - (offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1));
}
