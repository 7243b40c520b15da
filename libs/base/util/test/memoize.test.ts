import { expect, test, vi } from 'vitest';
import { getOrInsert, memoize } from '../src/memoize.ts';

test('each argument is computed once, an object by its identity, even if the result is undefined', () => {
  const compute = vi.fn<(key: unknown) => undefined>(() => undefined);
  const [first, lookalike] = [{}, {}];
  const keys = ['1', 1, null, undefined, first, lookalike];
  [...keys, ...keys].forEach(memoize(compute));
  expect(compute.mock.calls).toEqual(keys.map((key) => [key]));
});

test('a failure is not remembered', () => {
  const table = new Map();
  expect(() => getOrInsert(table, 'a', () => JSON.parse('{'))).toThrow(SyntaxError);
  expect([getOrInsert(table, 'a', () => 1), getOrInsert(table, 'a', () => 2)]).toEqual([1, 1]);
});
