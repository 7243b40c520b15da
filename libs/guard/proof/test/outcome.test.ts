import { describe, expect, test } from 'vitest';
import { checkOutcomeOf } from '../src/outcome.ts';
import { withoutCollisions } from '../src/repeats.ts';

const check = { id: 't', key: 'now', keyAtBaseline: 'then', files: ['t.js'], command: { kind: 'test', cwd: '.' } };

/**
 * Each letter is a run: `p` passes, `f` fails, `c` fails beside another job, and `t` does so on a taken port.
 * The last letter repeats for ever.
 */
function judged(now, before, { mode = 'final', durationMs = 10, onRecord = false } = {}) {
  const results = new Map(onRecord ? [['then', { status: 'passed' }]] : []);
  const counts = { now: 0, before: 0 };
  const run = ({ tree, key }) => {
    const [side, letters] = tree ? ['before', before] : ['now', now];
    const letter = letters[counts[side]++] ?? letters.at(-1);
    const failures = letter === 'p' ? [] : [{ level: 'test', title: 't', message: letter === 't' ? 'EADDRINUSE' : 'wrong' }];
    const outcome = letter === 'p' ? { status: 'passed', reuse: 'always' } : { status: 'failed', reuse: 'fast' };
    results.set(key, { ...outcome, failures, durationMs, crowded: 'ct'.includes(letter), finishedAt: results.size });
    return results.get(key);
  };
  const context = withoutCollisions({
    mode,
    changes: [],
    baseline: 'tree',
    ask: (runRequest) => results.get(runRequest.key) ?? run(runRequest),
    peek: (key) => results.get(key),
    derive: (...parts) => JSON.stringify(parts),
    baselineHas: () => before !== '',
    ignoredFiles: () => [],
    // There is no fuller copy to try.
    withIgnoredFiles: 'yes',
  });
  const checkOutcome = checkOutcomeOf(context, check, () => () => false);
  const outcome =
    ['introduced', 'inherited', 'flaky'].find((name) => checkOutcome[name].length > 0) ?? checkOutcome.result.status;
  return [outcome, counts.now, counts.before];
}

describe('the outcome, with the runs that it took on the change and on the baseline', () => {
  test.each([
    ['a pass', 'p', 'p', ['passed', 1, 0]],
    ['a steady new failure', 'f', 'p', ['introduced', 3, 2]],
    ['a steady old failure', 'f', 'f', ['inherited', 3, 1]],
    ['one failure', 'fp', 'p', ['flaky', 8, 0]],
    ['two failures in a row, and no more', 'ffp', 'p', ['flaky', 12, 0]],
    ['frequent failures on the change alone', 'fpfpfp', 'p', ['introduced', 5, 10]],
    ['frequent failures in a new file', 'fpfpfp', '', ['introduced', 5, 0]],
    ['frequent failures on both sides', 'fpfpfp', 'pppf', ['flaky', 5, 4]],
    ['three failures in a row, where the baseline comes and goes too', 'fffp', 'pfp', ['flaky', 4, 2]],
    ['a taken port beside another job', 'tp', 'p', ['passed', 2, 0]],
    ['another failure beside another job', 'cp', 'p', ['passed', 5, 0]],
    ['one that comes back alone', 'cpfp', 'p', ['flaky', 9, 0]],
    ['a baseline that fails only beside another job', 'f', 'cp', ['introduced', 3, 3]],
  ])('%s', (_what, now, before, expected) => {
    expect(judged(now, before)).toEqual(expected);
  });

  test('fast mode, and a slow file, get two runs', () => {
    expect(judged('fpfpf', 'p', { mode: 'fast' })).toEqual(['flaky', 2, 0]);
    expect(judged('f', 'p', { durationMs: 100_000 })).toEqual(['introduced', 2, 1]);
  });

  test('a pass on record stands for the baseline', () => {
    expect(judged('f', 'f', { onRecord: true })).toEqual(['introduced', 4, 0]);
  });
});
