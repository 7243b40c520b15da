import type { DiffHunk } from '@oguard/model';

export interface DiffRow {
  sign: string;
  text: string;
  /** Its number in each version. In a version that lacks it, that of the next line. */
  old: number;
  now: number;
}

export function diffRowsOf({ oldStart, newStart, lines }: DiffHunk): DiffRow[] {
  let [old, now] = [oldStart, newStart];
  return lines.map((line) => {
    const row = { sign: line[0]!, text: line.slice(1), old, now };
    if (row.sign !== '+') old++;
    if (row.sign !== '-') now++;
    return row;
  });
}
