import { expect, test } from 'vitest';
import { partsToRun } from '../src/test-parts.ts';

const bits = (parts) => parts.reduce((set, part) => set | (1n << BigInt(part)), 0n);
const link = (kind, from, to) => ({ kind, from: bits(from).toString(16), to: bits(to).toString(16) });

/** Parts 1 to 6 hold a test each, and part 5 is slow. */
const chosenFor = (reaching, ...links) =>
  partsToRun(
    {
      titles: '',
      list: [0, 5, 5, 5, 5, 900, 5].map((ms, index) => ({ tests: index === 0 ? [] : [index], ms })),
      shared: '1',
      ran: {},
      links,
    },
    bits(reaching),
  );

test('what ran at load or in a shared hook, or in every test, means the whole file', () => {
  expect(chosenFor([2, 4])).toEqual([2, 4]);
  expect(chosenFor([0, 2])).toBeUndefined();
  expect(chosenFor([1, 2, 3, 4, 5, 6])).toBeUndefined();
});

test('a value is followed to the later tests that take it, and on from there', () => {
  expect(chosenFor([2], link('memo', [1, 2, 3], [1, 2, 3]), link('variable', [3], [5]))).toEqual([2, 3, 5]);
});

test('a test comes with the earlier one that sets its variable', () => {
  expect(chosenFor([3], link('variable', [1, 4], [3, 6]))).toEqual([1, 3]);
});

test('work that outlives a test joins it to the test that it ran in', () => {
  expect(chosenFor([3], link('timer', [1], [3]), link('timer', [3], [5]), link('timer', [2], [4]))).toEqual([1, 3, 5]);
});

test('an object that is shared brings in the later tests that are quick', () => {
  expect(chosenFor([3], link('object', [1, 3, 5, 6], [1, 3, 5, 6]))).toEqual([3, 6]);
});
