import { expect, test } from 'vitest';
import { judgeSubset } from '../src/results/subsets.ts';

// The file has four tests. The first and the third are chosen.
const SUBSET = { tests: [0, 2], lead: 1, bodies: [{ path: 'a.js', from: 3, to: 5 }] };

function judged(first, third, executed) {
  const tests = [first, 'skipped', third, 'skipped'].map((status, index) => ({ path: [`test ${index}`], status }));
  const failures = tests.filter(({ status }) => status === 'failed').map(() => ({ level: 'test' }));
  return judgeSubset(SUBSET, 'a.test.js', { status: failures.length > 0 ? 'failed' : 'passed', tests, failures }, executed);
}

const RAN = { spans: { 'a.js': '0 9' }, finished: [0, 2] };

test('a pass is partial, and names no test that was left out', () => {
  const { result, standsForWhole } = judged('passed', 'passed', RAN);
  expect([result.partial, result.needsWhole, result.tests.length, standsForWhole]).toEqual([true, undefined, 2, false]);
});

test('a chosen test that did not run is unknown', () => {
  expect(judged('passed', 'skipped', { ...RAN, finished: [0] }).result).toMatchObject({ status: 'unknown', reuse: 'never' });
});

test('a pass that did not enter the change, or left no record, calls for the whole file', () => {
  expect(judged('passed', 'passed', { ...RAN, spans: { 'a.js': '0 2' } }).result.needsWhole).toBe(true);
  expect(judged('passed', 'passed', undefined).result.needsWhole).toBe(true);
});

test('a failure stands for the whole file only if no test before it was left out', () => {
  expect(judged('failed', 'passed', RAN).standsForWhole).toBe(true);
  expect(judged('passed', 'failed', RAN).standsForWhole).toBe(false);
});
