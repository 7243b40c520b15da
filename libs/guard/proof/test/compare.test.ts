import { expect, test } from 'vitest';
import { inheritedAmong } from '../src/compare.ts';

const failed = (message) => [{ level: 'test', title: 't', message }];
const printed = (message) => [{ level: 'output', message }];
const diagnosed = (file, message = 'TS2503: no namespace') => [{ level: 'diagnostic', file, message }];

test.each([
  ['the same message', failed('expected 1'), failed('expected 1'), true],
  ['another message', failed('expected 2'), failed('expected 1'), false],
  ['another duration in an assertion', failed("expected '2s' to be '1s'"), failed("expected '3s' to be '1s'"), false],
  ['another port', failed('connect ECONNREFUSED 127.0.0.1:40123'), failed('connect ECONNREFUSED 127.0.0.1:38001'), true],
  [
    'another id',
    failed('no job 3f2b8c1e-0000-4000-8000-0123456789ab'),
    failed('no job 9a2b8c1e-1111-4000-8000-0123456789ab'),
    true,
  ],
  [
    'another time',
    failed('expired at 2026-01-02T03:04:05.678Z after 12ms'),
    failed('expired at 2026-01-02T03:05:00.000Z after 9ms'),
    true,
  ],
  ['another temporary path', failed("ENOENT: open '/tmp/app-Xy12ab/a'"), failed("ENOENT: open '/tmp/app-qRsTuv/a'"), true],
  ["a copy's way to a package", failed('in node_modules/a/b.json'), failed('in ../../home/app/node_modules/a/b.json'), true],
  ["a copy's way to a package's types", diagnosed('node_modules/a/a.d.ts'), diagnosed('../../app/node_modules/a/a.d.ts'), true],
  ["another package's types", diagnosed('node_modules/a/a.d.ts'), diagnosed('../../app/node_modules/b/a.d.ts'), false],
  [
    "a copy's way to a package in a diagnostic",
    diagnosed('a.ts', "TS7016: 'node_modules/a/a.js' has no types"),
    diagnosed('a.ts', "TS7016: '/home/app/node_modules/a/a.js' has no types"),
    true,
  ],
  ['another file of the repository', failed("ENOENT: open '{root}/tmp/a'"), failed("ENOENT: open '{root}/tmp/b'"), false],
  ['another long number', failed('expected 123456789012'), failed('expected 123456789013'), false],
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
