// Takes away what a change adds that may help its tests to pass: retries and sleeps.
import { crutchesInJavaScript } from '@oguard/javascript';
import type { ChangedFile, CrutchEdit, CrutchRemoval } from '@oguard/model';
import { crutchesInOther, inlineTestLines } from '@oguard/registry';
import { groupBy, isCode, isToolConfig, languageOf, lineFinder } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { applyEdits } from './apply-edits.ts';

const MAY_HOLD_CRUTCH = /retr|flaky|sleep|delay|pause|wait|timeout|RepeatedIf|attempt|\b(for|while|catch)\b/i;

function editsIn({ path }: ChangedFile, text: string, isTest: boolean): CrutchEdit[] {
  if (!MAY_HOLD_CRUTCH.test(text)) return [];
  if (languageOf(path)) return isTest || inlineTestLines(path, text).length > 0 ? crutchesInOther(path, text) : [];
  return isTest || isToolConfig(path) ? crutchesInJavaScript(path, text) : [];
}

/** One for each kind. A line that the file had before, and has no more often now, is not new. */
export function crutchRemovalsOf(diff: Diff, testSide: ReadonlySet<string>): CrutchRemoval[] {
  const readable = diff.work.filter(({ path, status }) => status !== 'deleted' && (isCode(path) || languageOf(path)));
  const found = readable.flatMap((change) => {
    const { path } = change;
    const [before, now] = [diff.before(oldPathOf(change)) ?? '', diff.now(path)!];
    const edits = editsIn(change, now, testSide.has(path));
    if (edits.length === 0) return [];
    const lineAt = lineFinder(now, /\n/g);
    const added = new Map(diff.addedLines(change).map(({ line, text }) => [line, text.trim()]));
    return edits.flatMap((edit) => {
      const line = lineAt(edit.start);
      const text = added.get(line);
      return text && now.split(text).length > before.split(text).length ? { ...edit, path, line, text } : [];
    });
  });
  return [...groupBy(found, ({ kind }) => kind).values()].map((edits) => ({
    crutches: edits.map(({ kind, path, line, text }) => ({ kind, path, line, text })),
    rewrite: [...groupBy(edits, ({ path }) => path)].map(([path, own]) => [path, applyEdits(diff.now(path)!, own)]),
  }));
}
