import { expect, test } from 'vitest';
import { runnersOverLimit } from '../src/warm-memory.ts';

const NOW = 1_000_000;
const worker = (megabytes) => ({ kind: 'worker', name: 'worker', megabytes, usedAt: NOW });
const runner = (name, megabytes, uses = 1, idleSeconds = 0) => ({
  kind: 'warm-runner',
  name,
  megabytes,
  uses,
  usedAt: NOW - 1000 * idleSeconds,
});

test.for([
  ['none while all fit', [worker(200), runner('a', 600), runner('b', 600)], []],
  ['one when a second worker takes the room', [worker(200), worker(100), runner('a', 600, 2), runner('b', 600)], ['b']],
  ['the one that was idle longest', [worker(200), runner('a', 700), runner('b', 700, 1, 90)], ['b']],
  ['the larger of two that served alike', [worker(200), runner('a', 900), runner('b', 400)], ['a']],
  ['as many as it takes', [worker(200), runner('a', 1100, 9), runner('b', 300), runner('c', 200)], ['b', 'c']],
  ['only the one that could never fit', [worker(200), runner('a', 1300, 50), runner('b', 300)], ['a']],
  ['none that has not been weighed yet', [worker(200), runner('a', 1300), runner('new', undefined)], ['a']],
])('to keep within the limit, it drops %s', ([, present, dropped]) => {
  expect(runnersOverLimit(present, NOW).map(({ name }) => name)).toEqual(dropped);
});
