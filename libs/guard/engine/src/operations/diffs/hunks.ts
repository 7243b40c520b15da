// The lines of a compared file that are shown: its edits, and some lines around them.
import type { DiffHunk } from '@oguard/model';
import type { ComparedFile } from './compare.ts';

/** `marked` are further lines of the new version, by number, that get `context` lines around them. */
export function hunksAround(
  { before, after, edits }: Pick<ComparedFile, 'before' | 'after' | 'edits'>,
  context: number,
  marked: number[] = [],
): DiffHunk[] {
  const hunks: DiffHunk[] = [];
  let open: DiffHunk | undefined;
  let [old, now] = [0, 0];
  const put = (line: string): void => {
    if (!open) hunks.push((open = { oldStart: old + 1, newStart: now + 1, lines: [] }));
    open.lines.push(line);
  };

  let lastEnd = -Infinity;
  for (const edit of [...edits, undefined]) {
    for (const end = edit?.newAt ?? after.length; now < end; old++, now++) {
      const isNearEdit = now - lastEnd < context || (edit !== undefined && end - now <= context);
      if (isNearEdit || context === Infinity || marked.some((line) => Math.abs(line - 1 - now) <= context)) put(` ${after[now]}`);
      else open = undefined;
    }
    if (!edit) break;
    for (; old < edit.oldAt + edit.removed; old++) put(`-${before[old]}`);
    for (; now < edit.newAt + edit.added; now++) put(`+${after[now]}`);
    lastEnd = now;
  }
  return hunks;
}

/** The nearest line above a hunk that is not indented, if the hunk begins inside what that line opens. */
export function headingOf({ newStart }: DiffHunk, lines: string[]): string {
  if (/^[^\s)\]}]/.test(lines[newStart - 1] ?? '')) return '';
  for (let index = newStart - 2; index >= 0; index--) {
    const line = lines[index]!;
    if (/^[^\s)]/.test(line)) return /^[A-Za-z_$].*[{([:>]\s*$/.test(line) ? line : '';
  }
  return '';
}
