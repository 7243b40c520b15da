// Which rows of a file's diff are drawn, and the gaps between them.
import type { FileDiff } from '@oguard/model';
import { diffRowsOf, type DiffRow } from '../../rows.ts';

const CONTEXT = 3;

/** The first and the last line of a run, in the new version. */
export type LineRun = [first: number, last: number];

export interface FoldedGap {
  run: LineRun;
  /** Those of its lines that the page has. */
  held: DiffRow[];
  /** What the code after it is part of. */
  heading: string | undefined;
}

export interface HunkRows {
  rows: DiffRow[];
  heading: string | undefined;
}

export const hunkRowsOf = ({ hunks }: Pick<FileDiff, 'hunks'>): HunkRows[] =>
  hunks.map((hunk) => ({ rows: diffRowsOf(hunk), heading: hunk.heading }));

/** The nearest line above that is not indented, if it opens something. */
function headingBefore({ rows, heading }: HunkRows, place: number): string | undefined {
  if (/^[^\s)\]}]/.test(rows[place]!.text)) return undefined;
  const line = rows.slice(0, place).findLast(({ sign, text }) => sign !== '-' && /^[^\s)]/.test(text))?.text;
  return line === undefined ? heading : /^[A-Za-z_$].*[{([]\s*$/.test(line) ? line : undefined;
}

/** `length` is the file's, or 0 if its end is not known to be unchanged. Lines in `marked` get context as changed ones do. */
export function foldRows(hunks: HunkRows[], length: number, marked: number[], unfolded: LineRun[]): (DiffRow | FoldedGap)[] {
  const items: (DiffRow | FoldedGap)[] = [];
  let [next, held]: [number, DiffRow[]] = [1, []];
  for (const hunk of hunks)
    for (const [place, row] of hunk.rows.entries()) {
      const isShown =
        hunk.rows.slice(Math.max(0, place - CONTEXT), place + CONTEXT + 1).some(({ sign }) => sign !== ' ') ||
        marked.some((line) => Math.abs(line - row.now) <= CONTEXT) ||
        unfolded.some(([first, last]) => first <= row.now && row.now <= last);
      if (!isShown) {
        held.push(row);
        continue;
      }
      // A gap would take as much room as its one line.
      if (row.now === next + 1 && held.length === 1) items.push(held[0]!);
      else if (row.now > next) items.push({ run: [next, row.now - 1], held, heading: headingBefore(hunk, place) });
      items.push(row);
      [next, held] = [row.sign === '-' ? row.now : row.now + 1, []];
    }
  if (items.length > 0 && length >= next) items.push({ run: [next, length], held, heading: undefined });
  return items;
}
