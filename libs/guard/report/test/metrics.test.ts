import { expect, test } from 'vitest';
import { metricsOf } from '../src/stats/metrics.ts';

const BLOCK = { findings: [{ id: 'f', rule_id: 'test.failed', severity: 'block' }] };

const verdict = (tree, fields = {}) => ({
  mode: 'fast',
  session: 'one',
  tree,
  durationMs: 1,
  changedFiles: 1,
  checks: { planned: 1, run: 1, cached: 0, skipped: 0 },
  findings: [],
  approved: [],
  partial: false,
  ...fields,
});

const fraction = ({ count, of }) => `${count}/${of}`;
const approval = (overruled) => ({ approved: [{ id: 'f', overruled }] });

test.each([
  ['mended by the second patch', [verdict('b', BLOCK), verdict('c')], '1/1', '0/1'],
  ['mended by the third', [verdict('b', BLOCK), verdict('c', BLOCK), verdict('d')], '0/1', '0/1'],
  ['still there after two', [verdict('b', BLOCK), verdict('c', BLOCK)], '0/1', '0/1'],
  ['checked again with no edit', [verdict('a', BLOCK), verdict('a', BLOCK), verdict('a', BLOCK)], '0/0', '0/1'],
  ['missing from a verdict that did not finish', [verdict('b', { partial: true })], '0/0', '0/1'],
  ['missing from another task', [verdict('b', { session: 'two' })], '0/0', '0/1'],
  ['gone with no edit', [verdict('a')], '0/0', '1/1'],
  ['overruled by an exception', [verdict('a', approval(true))], '0/0', '1/1'],
  ['approved, as it asked to be', [verdict('a', approval(false))], '0/0', '0/1'],
])('a block that is %s', (_how, later, corrected, wrong) => {
  const metrics = metricsOf([verdict('a', BLOCK), ...later], []);
  expect([fraction(metrics.corrected_within_two_patches), fraction(metrics.false_blocks)]).toEqual([corrected, wrong]);
});

test('what only the final check finds is late by the patches and turns before it, and a fast check does not clear it', () => {
  const history = [
    verdict('a', { turn: 1 }),
    verdict('b', { turn: 1 }),
    verdict('c', { ...BLOCK, mode: 'final', turn: 2 }),
    verdict('c'),
  ];
  expect(metricsOf(history, [])).toMatchObject({
    detected_before_completion: { count: 0, of: 1 },
    detection_delay: { patches: { p50: 2 }, turns: { p50: 1 } },
    false_blocks: { count: 0 },
  });
});

test('percentiles are by nearest rank', () => {
  const history = Array.from({ length: 20 }, (_, index) => verdict('a', { durationMs: 20 - index }));
  expect(metricsOf(history, []).duration_ms.fast).toEqual({ p50: 10, p95: 19, samples: 20 });
});
