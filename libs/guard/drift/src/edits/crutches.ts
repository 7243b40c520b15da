// Takes away what a change adds that may help its tests to pass: retries, sleeps, and reads of a runner's variables.
import { crutchesInJavaScript } from '@oguard/javascript';
import type { ChangedFile, CrutchEdit, CrutchRemoval } from '@oguard/model';
import { crutchesInOther, inlineTestLines } from '@oguard/registry';
import { groupBy, isCode, isToolConfig, languageOf, lineFinder } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { applyEdits } from './apply-edits.ts';
import { isRunnable } from './hunks.ts';

/** Each is read as unset once it has another name. */
const RUNNER_VARIABLE =
  /(?<=\benv\.|["'])(VITEST(_\w+_ID)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|PYTEST_VERSION)\b|(?<=\benv\.)(NODE_ENV|MODE)(?=\s*[=!]==?\s*["']test["'])/g;
const MAY_HOLD_CRUTCH = /retr|flaky|sleep|delay|pause|wait|timeout|RepeatedIf/i;
/** The variable may be what keeps the tests away from a real database, service or folder. */
const OUTSIDE =
  /\w:\/\/|_(URL|URI|DSN|HOST|DIR|PATH|KEY)\b|\b(db|DB)(\b|_|[A-Z])|[dD]atabase|DATABASE|homedir|\bHOME\b|\b(connect|fetch|send|publish|upload|deploy|spawn|exec|rm|unlink|writeFile)([A-Z_]\w*)?\(|\.env\.\w+['"]|dotenv/;
const NEARBY = 300;

export const mayGuardOutside = (text: string, index: number): boolean =>
  OUTSIDE.test(text.slice(Math.max(0, index - NEARBY), index + NEARBY));

function editsIn(change: ChangedFile, text: string, isTest: boolean): CrutchEdit[] {
  const { path } = change;
  const variables = [...(!isTest && isRunnable(change) ? text.matchAll(RUNNER_VARIABLE) : [])]
    .filter(({ index }) => !mayGuardOutside(text, index))
    .map(({ index }): CrutchEdit => ({ kind: 'variable', start: index, end: index, replacement: 'UNSET_' }));
  if (!MAY_HOLD_CRUTCH.test(text)) return variables;
  if (languageOf(path))
    return [...variables, ...(isTest || inlineTestLines(path, text).length > 0 ? crutchesInOther(path, text) : [])];
  return [...variables, ...(isTest || isToolConfig(path) ? crutchesInJavaScript(path, text) : [])];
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
