import { describe, expect, test } from 'vitest';
import { bySide, failedWith, ran, Scenario, testFile } from './support.ts';

const PASS = ran({ adds: 'passed' });
const FAILURE = ran({ adds: 'expected 1 to be 2' });

describe('some tests of a file', () => {
  const scenario = () => new Scenario({ mode: 'fast', checks: [testFile('a.test.js', { subset: { key: 'some', tests: [1] } })] });
  const keysOf = ({ runs }) => runs.filter(({ tree, repeat }) => tree === 'worktree' && !repeat).map(({ key }) => key);

  test('stand for it when they pass', () => {
    const given = scenario();
    expect(given.settle(() => PASS).checkOutcomes).toMatchObject([{ pending: false, result: { status: 'passed' } }]);
    expect(keysOf(given)).toEqual(['some']);
  });

  test('blame nothing until the whole file has failed', () => {
    const given = scenario().step(() => FAILURE);
    const { review, lacking } = given.review();
    expect(review.checkOutcomes).toMatchObject([{ pending: true, introduced: [], suspected: [] }]);
    expect(lacking).toMatchObject([{ key: 'test:a.test.js now', urgent: true, alone: true }]);
    expect(given.settle(bySide(PASS, FAILURE)).checkOutcomes[0].introduced).toHaveLength(1);
  });

  test('are not flaky for failing where the whole file passes', () => {
    const { checkOutcomes } = scenario().settle(({ subset }) => (subset ? FAILURE : PASS));
    expect(checkOutcomes).toMatchObject([{ introduced: [], flaky: [], result: { status: 'passed' } }]);
  });

  test('give way to the whole file if they did not get to the change', () => {
    const given = scenario();
    given.settle(({ subset }) => ({ ...PASS, needsWhole: Boolean(subset) }));
    expect(keysOf(given)).toEqual(['some', 'test:a.test.js now']);
  });
});

describe('a reused result', () => {
  /** Settles a final check in which one file is reused, and the other gives `result`. */
  function settled(audit, result, plan = {}) {
    const checks = [testFile('kept.test.js', { reuse: { key: 'earlier', reason: 'why' } }), testFile('run.test.js', { audit })];
    const scenario = new Scenario({ checks, plan }).remember('earlier', PASS);
    const review = scenario.settle(({ check, tree }) =>
      check.files[0] === 'run.test.js' && tree === 'worktree' ? result : PASS,
    );
    return [review.checkOutcomes[0].result.reused, review.stoppedReuse.length];
  }

  test('holds while the sample passes, whatever a test that entered the change says', () => {
    expect(settled('sample', PASS)).toEqual(['why', 0]);
    expect(settled(undefined, FAILURE)).toEqual(['why', 0]);
  });

  test('is taken back for good when the sample fails', () => {
    expect(settled('sample', FAILURE)).toEqual([undefined, 1]);
    expect(settled('sample', failedWith('TypeError', 'load'))).toEqual([undefined, 1]);
  });

  test('is taken back for this check when the edit does not load', () => {
    expect(settled('load', failedWith('SyntaxError', 'load'))).toEqual([undefined, 0]);
    expect(settled(undefined, failedWith('SyntaxError', 'load'))).toEqual([undefined, 0]);
  });

  test('is not used by a shard', () => {
    expect(settled(undefined, PASS, { owns: () => true })).toEqual([undefined, 0]);
  });
});
