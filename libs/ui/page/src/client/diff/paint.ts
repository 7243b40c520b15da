// How each row of a hunk is drawn: its syntax colours, and the words in which it differs from the line that it replaces.
import { diffArrays } from 'diff';
import type { DiffRow } from '../../rows.ts';
import { coloured, type Piece } from './syntax.ts';

const MOST = { rows: 60, edits: 200, words: 4000 };
/** Where more than this share of a line is new, marking the words would only be noise. */
const REWRITTEN = 0.7;

export interface PaintedPiece extends Piece {
  isChanged?: boolean;
}

type Range = [start: number, end: number];

const wordsIn = (rows: DiffRow[]): string[] =>
  rows.flatMap(({ text }) => [...(text.match(/[\p{L}\p{N}_$]+|\s+|[^]/gu) ?? []), '\n']);

/** For each row of some removed lines and of the added lines after them. */
function changedRanges(removed: DiffRow[], added: DiffRow[]): Map<DiffRow, Range[]> {
  const ranges = new Map<DiffRow, Range[]>();
  const [before, after] = [wordsIn(removed), wordsIn(added)];
  const parts = before.length + after.length > MOST.words ? [] : (diffArrays(before, after, { maxEditLength: MOST.edits }) ?? []);
  for (const rows of [removed, added]) {
    let [index, column] = [0, 0];
    for (const part of parts.filter((each) => (rows === removed ? !each.added : !each.removed)))
      for (const word of part.value) {
        if (word !== '\n' && (part.added || part.removed)) {
          const own = ranges.get(rows[index]!) ?? [];
          const last = own.at(-1);
          if (last && rows[index]!.text.slice(last[1], column).trim() === '') last[1] = column + word.length;
          else ranges.set(rows[index]!, [...own, [column, column + word.length]]);
        }
        [index, column] = word === '\n' ? [index + 1, 0] : [index, column + word.length];
      }
  }
  for (const [row, own] of ranges) {
    const changed = own.reduce((sum, [start, end]) => sum + row.text.slice(start, end).trim().length, 0);
    const isOnlyMoved = changed === 0 && removed.length !== added.length;
    if (isOnlyMoved || changed > REWRITTEN * row.text.trim().length) ranges.delete(row);
  }
  return ranges;
}

function split(pieces: Piece[], ranges: Range[]): PaintedPiece[] {
  let start = 0;
  return pieces.flatMap((piece) => {
    const [from, to] = [start, (start += piece.text.length)];
    const cuts = [from, ...ranges.flat().filter((cut) => from < cut && cut < to), to];
    return cuts.slice(1).map((end, index) => ({
      text: piece.text.slice(cuts[index]! - from, end - from),
      colour: piece.colour,
      isChanged: ranges.some((range) => range[0] <= cuts[index]! && end <= range[1]),
    }));
  });
}

/** The rows are those of one hunk. */
export function paint(path: string, rows: DiffRow[]): Map<DiffRow, PaintedPiece[]> {
  const painted = new Map<DiffRow, PaintedPiece[]>();
  for (const other of rows.some(({ sign }) => sign === '-') ? ['+', '-'] : ['-']) {
    const side = rows.filter(({ sign }) => sign !== other);
    const texts = side.map(({ text }) => text);
    for (const [index, pieces] of coloured(path, texts).entries()) painted.set(side[index]!, pieces);
  }
  const signs = rows.map(({ sign }) => sign).join('');
  for (const { 0: run, 1: minuses, 2: pluses, index } of signs.matchAll(/(-+)(\+*)/g)) {
    if (!pluses || run.length > MOST.rows) continue;
    const middle = index + minuses!.length;
    for (const [row, ranges] of changedRanges(rows.slice(index, middle), rows.slice(middle, index + run.length)))
      painted.set(row, split(painted.get(row)!, ranges));
  }
  return painted;
}
