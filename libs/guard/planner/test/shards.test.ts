import { expect, test } from 'vitest';
import { splitByCost } from '../src/shards.ts';
import { checkOf, commandOf } from './support.ts';

const split = (checks, saved) =>
  Object.fromEntries(splitByCost(checks, 2, { saved: new Map(Object.entries(saved)), lengthOf: () => 1000 }));

test('the costliest check gets a shard to itself, in whatever order the checks come', () => {
  const checks = ['a', 'b', 'c'].map((id) => checkOf(commandOf('test:app'), { id, files: [id] }));
  expect(split(checks, { b: 60_000 })).toEqual({ b: 1, a: 2, c: 2 });
  expect(split(checks.toReversed(), { b: 60_000 })).toEqual({ b: 1, a: 2, c: 2 });
});
