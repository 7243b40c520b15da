// Splits the change to production code into hunks, each of which can be undone by itself.
import diffSequences from '@jest/diff-sequences';
import { emitsOtherCode } from '@oguard/javascript';
import type { ChangedFile, Hunk } from '@oguard/model';
import { inlineTestLines } from '@oguard/registry';
import { isCode, isToolConfig, languageOf } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { effectOf, Versions, type Stretch } from './tidying.ts';

/** Lining up two versions takes time that grows with the square of their differences. */
const MOST_CHANGED_LINES = 3000;

export const isRunnable = ({ path, status, production, runtime, cosmetic }: ChangedFile): boolean =>
  production &&
  runtime &&
  !cosmetic &&
  status !== 'deleted' &&
  !isToolConfig(path) &&
  (isCode(path) || Boolean(languageOf(path)));

/** With their endings, so that they join to the text again. */
const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The stretches in which two lists of lines differ, by more than their endings and a byte-order mark. */
function stretchesBetween(old: string[], now: string[]): Stretch[] {
  const [before, after] = [old, now].map((lines) => lines.map((line) => line.replace(/^\uFEFF/, '').trimEnd()));
  const stretches: Stretch[] = [];
  let [oldAt, nowAt] = [0, 0];
  const noteCommon = (length: number, oldStart: number, nowStart: number): void => {
    if (oldStart > oldAt || nowStart > nowAt) stretches.push({ old: [oldAt, oldStart], now: [nowAt, nowStart] });
    [oldAt, nowAt] = [oldStart + length, nowStart + length];
  };
  diffSequences(old.length, now.length, (oldIndex, nowIndex) => before![oldIndex] === after![nowIndex], noteCommon);
  noteCommon(0, old.length, now.length);
  return stretches;
}

/** Tests that stand in a source file are left out, and so are hunks of comments and blank lines. */
export function hunksOf(diff: Diff, change: ChangedFile): Hunk[] {
  const { path } = change;
  const [oldText, text] = [diff.before(oldPathOf(change)) ?? '', diff.now(path)!];
  if (oldText === '' || change.changedLines > MOST_CHANGED_LINES) return [];
  const [old, now] = [splitLines(oldText), splitLines(text)];
  const versions = new Versions(path, oldText, text, stretchesBetween(old, now));
  const [oldTests, tests] = [inlineTestLines(path, oldText), inlineTestLines(path, text)];
  const isInTests = (lines: string[], [from, to]: [number, number], parts: typeof tests): boolean =>
    lines
      .slice(from, to)
      .every(
        (each, index) =>
          each.trim() === '' || parts.some(({ line, lastLine }) => from + index + 1 >= line && from + index < lastLine),
      );

  return versions.stretches
    .filter((each) => versions.holdsCode(each) && !(isInTests(old, each.old, oldTests) && isInTests(now, each.now, tests)))
    .map((stretch) => {
      const [from, to] = stretch.now;
      const removed = old.slice(...stretch.old).join('');
      const ended = (lines: string): string => (lines === '' || lines.endsWith('\n') ? lines : `${lines}\n`);
      const undone = ended(now.slice(0, from).join('')) + ended(removed) + now.slice(to).join('');
      const line = Math.min(from + 1, now.length);
      return {
        path,
        line,
        lastLine: Math.max(line, to),
        removed,
        added: now.slice(from, to).join(''),
        undone,
        effect: isCode(path) && !emitsOtherCode(path, undone, text) ? 'none' : effectOf(versions, stretch),
      };
    });
}
