import { expect, test } from 'vitest';
import { batchRequests } from '../src/jobs/batches.ts';

const request = (kind, id, distance = 0, extra = {}) => ({
  key: id,
  check: { id, distance, files: kind === 'test' ? [id] : [], builds: [], command: { id: kind, kind } },
  ...extra,
});
const order = (requests, known = {}, more = {}) =>
  batchRequests(requests, {
    mode: 'fast',
    cores: 2,
    isWarm: () => false,
    trackOf: (id) => ({ runs: 0, failures: 0, ...known[id] }),
    ...more,
  })
    .toSorted((a, b) => a.priority - b.priority)
    .map((batch) => batch.requests.map(({ key }) => key).join(''));

test('near tests go first, in growing batches, and a follow-up before them', () => {
  const tests = Array.from('lkjihgfedcba', (id, index) => request('test', id, 12 - index));
  expect(order([...tests, request('test', 'R', 9, { urgent: true, repeat: true })])).toEqual(['R', 'abc', 'defghijkl']);
});

test('a warm runner takes all tests at once only where it may stop at their first failure', () => {
  const tests = Array.from('abcdefgh', (id, index) => request('test', id, index));
  const warm = (isDecisive) => order(tests, {}, { isWarm: () => true, isDecisive });
  expect(warm(({ key }) => key !== 'a')).toEqual(['abcdefgh']);
  expect(warm(() => false)).toEqual(['abc', 'defgh']);
});

test("a warm runner's longest file begins at once, beside the likeliest failure", () => {
  const tests = Array.from('abcd', (id, index) => request('test', id, index));
  const warm = (known, cores) => order(tests, known, { cores, isWarm: () => true, isDecisive: () => true });
  const long = { c: { durationMs: 9000 }, d: { durationMs: 3000 } };
  expect([warm(long, 2), warm(long, 1), warm({ d: { durationMs: 900 } }, 2)]).toEqual([['acbd'], ['abdc'], ['abcd']]);
});

test('in a large suite, fast mode confirms one failing file before the others', () => {
  const repeats = (size) =>
    Array.from('abc', (id, index) => {
      const { check, key } = request('test', id, index);
      return { key, check: { ...check, suite: { tests: Array.from({ length: size }) } }, urgent: true, repeat: true };
    });
  expect([order(repeats(10)), order(repeats(9)), order(repeats(10), {}, { mode: 'final' })]).toEqual([
    ['a', 'bc'],
    ['abc'],
    ['abc'],
  ]);
});

test('what was cheap last time goes first', () => {
  const requests = [request('typecheck', 'T'), request('lint', 'L')];
  expect([order(requests), order(requests, { T: { durationMs: 100 } })]).toEqual([
    ['L', 'T'],
    ['T', 'L'],
  ]);
});

test('final mode begins with the tests, and then takes the longest check first', () => {
  const requests = [request('lint', 'L'), request('typecheck', 'T'), request('build', 'B'), request('test', 'a', 30)];
  expect(order(requests, { B: { durationMs: 9000 }, a: { runs: 500 } }, { mode: 'final' })).toEqual(['a', 'B', 'T', 'L']);
});

test('a test that has often failed goes before a nearer one, and one that never has is still run', () => {
  const tests = [request('test', 'a', 1), request('test', 'b', 2), request('test', 'c', 3)];
  expect(order(tests, { a: { runs: 1000, failures: 0 }, c: { runs: 10, failures: 5 } })).toEqual(['cba']);
});
