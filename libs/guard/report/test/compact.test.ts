import { expect, test } from 'vitest';
import { compact } from '../src/agent/compact.ts';

const empty = (names) => Object.fromEntries(names.split(' ').map((name) => [name, []]));
const verdictWith = (count) => ({
  ...empty('checks pending inherited deferred_to_ci not_checked unverified_constraints approved proofs acceptance'),
  impact: empty('files symbols uncertainty public_boundaries modules'),
  violations: Array.from({ length: count }, (_, id) => ({ id, evidence: 'é'.repeat(200) })),
});

test.each([151, 1000])('a verdict with %i findings is cut to under 8 kB, and counts what it left out', (count) => {
  const full = verdictWith(count);
  const cut = compact(full);
  expect(Buffer.byteLength(JSON.stringify(cut))).toBeLessThan(8000);
  expect(cut.violations).toEqual(full.violations.slice(0, count - cut.omitted.violations));
  expect(full.violations).toHaveLength(count);
});

test('passing checks are counted, the others are listed, and no field goes', () => {
  const checks = ['passed', 'failed', 'passed', 'inherited', 'pending'].map((status) => ({ status }));
  const full = { ...verdictWith(1), checks };
  expect(compact(full)).toEqual({ ...full, checks: [checks[1], checks[3], checks[4]], omitted: { checks: 2 } });
  expect(compact({ ...verdictWith(1000), checks }).omitted.checks).toBe(3);
  expect(full.checks).toHaveLength(5);
});

test('a verdict that fits is left whole', () => {
  expect(compact(verdictWith(3))).toEqual(verdictWith(3));
});
