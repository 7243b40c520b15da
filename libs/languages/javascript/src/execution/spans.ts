// Stretches of a source file, in a form that is small enough to keep for every test and file.

const COLUMNS = 4096;

/** One number for a line and a column, both from 0. Offsets would differ between a file and its blob, where git converts line ends. */
export const placeAt = (line: number, column: number): number => line * COLUMNS + Math.min(column, COLUMNS - 1);

/** `bounds` ascend: the first and the last place of each stretch. */
export const encodeSpans = (bounds: number[]): string =>
  bounds.map((place, index) => (place - (bounds[index - 1] ?? 0)).toString(36)).join(' ');

export function overlaps(spans: string, from: number, to: number): boolean {
  let place = 0;
  const bounds = spans.split(' ').map((step) => (place += parseInt(step, 36)));
  return bounds.some((first, index) => index % 2 === 0 && first <= to && bounds[index + 1]! >= from);
}
