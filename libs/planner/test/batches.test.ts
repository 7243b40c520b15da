import { batchTrials } from '@oguard/planner';
import { expect, test } from 'vitest';

const trial = (kind, id, distance = 0, extra = {}) => ({
  key: id,
  check: { id, distance, files: kind === 'test' ? [id] : [], builds: [], command: { id: kind, kind } },
  ...extra,
});
const order = (trials, known = {}) =>
  batchTrials(trials, 'fast', 2, (id) => known[id])
    .toSorted((a, b) => a.priority - b.priority)
    .map((batch) => batch.trials.map(({ key }) => key).join(''));

test('near tests go first, in growing batches, and a follow-up before them', () => {
  const tests = Array.from('lkjihgfedcba', (id, index) => trial('test', id, 12 - index));
  expect(order([...tests, trial('test', 'R', 9, { urgent: true, repeat: true })])).toEqual(['R', 'abc', 'defghijkl']);
});

test('what was cheap last time goes first', () => {
  const trials = [trial('typecheck', 'T'), trial('lint', 'L')];
  expect([order(trials), order(trials, { T: 100 })]).toEqual([
    ['L', 'T'],
    ['T', 'L'],
  ]);
});
