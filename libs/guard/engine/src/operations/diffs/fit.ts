// Turns compared files into masked diffs that fit a given room. Whatever is left out is marked as cut.
import { withoutPrivateKeys, type SourceMasker } from '@oguard/masking';
import type { DiffHunk, FileDiff } from '@oguard/model';
import { clip, counted, isCode, languageOf } from '@oguard/util';
import type { ComparedFile } from './compare.ts';
import { headingOf, hunksAround } from './hunks.ts';

const CONTEXT = 3;
const LONGEST_HEADING = 80;
const BYTES_OF_A_HUNK = 50 + LONGEST_HEADING;
/** A line is cut after it is masked, since half a token no longer looks like one. */
const MASKED_BEYOND = 5000;

/** It shrinks as it is used, so several diffs can share one. */
export interface Room {
  changedLines: number;
  bytes: number;
}

export interface Fitting {
  room: Room;
  longestLine: number;
  /** Lines around each edit, beyond the usual three, if room is left for them. */
  moreContext?: number;
  /** Lines to show although they did not change. */
  marked?: (path: string) => number[];
}

/** As JSON in a page, where an escaped character takes up to six bytes. */
const bytesOf = (line: string): number =>
  line.length +
  3 +
  (/[<"\\]|[^ -~]/.test(line) ? JSON.stringify(line).replace(/<|[^ -~]/g, '______').length - line.length - 2 : 0);

const sizeOf = (hunks: DiffHunk[]): number =>
  hunks.reduce((sum, { lines }) => lines.reduce((inner, line) => inner + bytesOf(line), sum + BYTES_OF_A_HUNK), 0);

const isChanged = (line: string): boolean => !line.startsWith(' ');

/** As many lines as fit, from the top. */
function within(hunks: DiffHunk[], room: Room, longestLine: number): { kept: DiffHunk[]; isWhole: boolean } {
  const kept: DiffHunk[] = [];
  for (const hunk of hunks) {
    const over = hunk.lines.findIndex((line) => {
      if (room.bytes <= 0 || (isChanged(line) && room.changedLines <= 0)) return true;
      room.bytes -= bytesOf(line.slice(0, longestLine));
      room.changedLines -= Number(isChanged(line));
      return false;
    });
    const lines = over < 0 ? hunk.lines : hunk.lines.slice(0, over);
    if (over < 0 || lines.some(isChanged)) kept.push({ ...hunk, lines });
    if (over >= 0) return { kept, isWhole: false };
    room.bytes -= BYTES_OF_A_HUNK;
  }
  return { kept, isWhole: true };
}

function masked(file: ComparedFile, hunks: DiffHunk[], masker: SourceMasker, longestLine: number): DiffHunk[] {
  const raw = hunks.flatMap(({ lines }) => lines);
  const headings = hunks.map((hunk) => (isCode(file.path) || languageOf(file.path) ? headingOf(hunk, file.after) : ''));
  const given = [...raw.map((line) => line.slice(1)), ...headings].map((text) => text.slice(0, longestLine + MASKED_BEYOND));
  // A rename does not make a private file public.
  const texts = masker.lines(file.from !== undefined && masker.isPrivate(file.from) ? file.from : file.path, given);
  let place = 0;
  return hunks.map((hunk, index) => ({
    ...hunk,
    heading: clip(texts[raw.length + index]!, LONGEST_HEADING) || undefined,
    lines: hunk.lines.map((line) => {
      const text = texts[place++]!;
      const rest = line.length - 1 - longestLine;
      return line[0] + (rest > 0 ? `${text.slice(0, longestLine)}… and ${counted(rest, 'more character')}` : text);
    }),
  }));
}

/** The first files get the room. `counts` has each one's diff without its hunks. */
export function fitDiffs(
  files: { compared: ComparedFile; counts: FileDiff }[],
  masker: SourceMasker,
  fitting: Fitting,
): FileDiff[] {
  const { room, longestLine, moreContext = 0, marked = () => [] } = fitting;
  const fitted = files.map(({ compared, counts }) => {
    const safe = { ...compared, before: withoutPrivateKeys(compared.before), after: withoutPrivateKeys(compared.after) };
    return { safe, counts, ...within(hunksAround(safe, CONTEXT, marked(safe.path)), room, longestLine) };
  });
  return fitted.map(({ safe, counts, kept, isWhole }): FileDiff => {
    const isPrivate = masker.isPrivate(safe.path) || (safe.from !== undefined && masker.isPrivate(safe.from));
    const wider =
      isWhole && moreContext > 0 && room.bytes > 0 ? hunksAround(safe, CONTEXT + moreContext, marked(safe.path)) : kept;
    const further = wider === kept ? 0 : sizeOf(wider) - sizeOf(kept);
    const hunks = further <= room.bytes ? wider : kept;
    if (hunks === wider) room.bytes -= further;
    const hasLongLine = hunks.some(({ lines }) => lines.some((line) => isChanged(line) && line.length - 1 > longestLine));
    return {
      ...counts,
      notes: isPrivate && hunks.length > 0 ? [...counts.notes, 'It is a private file, so its values are masked.'] : counts.notes,
      hunks: masked(safe, hunks, masker, longestLine),
      isCut: safe.isTooLarge || !isWhole || hasLongLine,
    };
  });
}
