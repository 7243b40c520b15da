// Most runners print a tick, or TAP's `ok`, before the title of each test that passed.
import { unique } from '@oguard/util';

const MARK = /^\s*(?:[✔✓√]|ok \d+(?: -)?) /;
const NOT_RUN = /# (skip|todo)\b|\[expected fail\]/i;
const DURATION = / (\([\d.]+ ?m?s\)|# time=\S+)$/;

/** A title that also stands for a test which did not run is left out. AVA puts a file's name before a title. */
export function passedTitlesIn(output: string): string[] {
  const lines = output.split('\n').map((line) => line.trim());
  const pending = new Set(lines.filter((line) => line.startsWith('- ')).map((line) => line.replace(/^- (\[skip\] )?/, '')));
  const titles = lines
    .filter((line) => MARK.test(line) && !NOT_RUN.test(line))
    .map((line) => line.replace(MARK, '').replace(DURATION, ''))
    .filter((title) => !pending.has(title));
  return unique(titles.map((title) => title.split(' › ').at(-1)!));
}
