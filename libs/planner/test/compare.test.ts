import { expect, test } from 'vitest';
import { inheritedAmong } from '../src/compare.ts';

const failed = (message) => [{ level: 'test', title: 't', message }];
const printed = (message) => [{ level: 'output', message }];

test.each([
  ['the same message', failed('expected 1'), failed('expected 1'), true],
  ['another message', failed('expected 2'), failed('expected 1'), false],
  ['another duration in an assertion', failed("expected '2s' to be '1s'"), failed("expected '3s' to be '1s'"), false],
  ['a place that moved', failed('at a.js:4:1'), failed('at a.js:9:1'), true],
  [
    'output with one more passing test and other times',
    printed('✓ a\n✓ b\n1) c fails (4ms)'),
    printed('✓ a\n1) c fails (9ms)'),
    true,
  ],
  ['output with one more fault', printed('[warn] a.js\n[warn] b.js'), printed('[warn] a.js'), false],
  ['output with another value', printed('c fails\n-2\n+1'), printed('c fails\n-3\n+1'), false],
])('%s', (_what, now, before, inherited) => {
  expect(inheritedAmong(now, before, now, [])).toEqual(inherited ? now : []);
});

test('a test whose message differs on every run is compared without its numbers', () => {
  expect(inheritedAmong(failed('boom at 12'), failed('took 10'), failed('boom at 11'), [])).toEqual([]);
  expect(inheritedAmong(failed('took 12'), failed('took 10'), failed('took 11'), [])).toHaveLength(1);
});
