import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Progress } from '../src/command/progress.ts';

/** With a limit of 5 s: why and in which second a command is stopped, if it does the same every second for 200 s. */
function stopOf({ prints = false, notes = '', notesUntil = Infinity }) {
  const folder = mkdtempSync(join(tmpdir(), 'og-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  let second = 0;
  const progress = new Progress(join(folder, 'journal'), 5, () => second * 1000);
  for (; second < 200; second++) {
    if (notes && second < notesUntil) appendFileSync(join(folder, 'journal'), notes);
    if (progress.isOverdue(prints ? second : 0)) return [progress.overdue, second];
  }
  return undefined;
}

test.each([
  ['a silent command', {}, ['silent', 6]],
  ['a loop that prints', { prints: true }, ['endless', 51]],
  ['a suite whose files go on ending', { notes: '{"ended":{}}\n' }, undefined],
  ['a test file with no last test', { notes: '\n' }, ['endless', 51]],
  ['a test that hangs and prints', { prints: true, notes: '\n', notesUntil: 20 }, ['silent', 25]],
])('%s', (_what, behaviour, expected) => {
  expect(stopOf(behaviour)).toEqual(expected);
});
