import { describe, expect, test } from 'vitest';
import { added, bySide, changed, failedWith, NO_EDITS, PASSED, plannedCheck, ran, Scenario, testFile } from './support.ts';

const FILE = 'src/bug.test.js';
const FIX = changed('src/add.js');
const [PASSES, FAILS] = [ran({ 'adds text': 'passed' }), ran({ 'adds text': "'12' !== 3" })];
const NO_MODULE = failedWith("Cannot find module './number.js'", 'load');
const HOLLOW = { change: { baselineTests: { hollow: [FILE] } } };

const reviewOf = (kind, runner, setting = {}) =>
  new Scenario({ contract: { kind }, checks: [testFile(FILE)], files: [FIX, added(FILE)], ...setting }).settle(runner);

const proven = { state: 'proven', evidence: expect.stringContaining('fails on the baseline and passes now') };
const missing = (why) => ({ state: 'missing', evidence: expect.stringContaining(why) });

describe("a bugfix's reproduction", () => {
  const lacksSomething = missing('something that the baseline lacks');
  let baselineRuns = 0;

  test.each([
    ['is a new test that fails on the baseline', bySide(FAILS, PASSES), {}, proven],
    ['is a test that was failing all along', bySide(FAILS, PASSES), { files: [FIX] }, proven],
    ['is a crash in a test with no assertion', bySide(ran({ 'adds text': 'TypeError: text is null' }), PASSES), HOLLOW, proven],
    ['is no test that passes on the baseline', () => PASSES, {}, missing('passes on the baseline too')],
    ['is no test that still fails', () => FAILS, {}, missing('fails with the change as well as without it')],
    ['is no test that fails on a new module', bySide(NO_MODULE, PASSES), {}, lacksSomething],
    [
      'is no test that uses a new export',
      bySide(FAILS, PASSES),
      { change: { testsUsingNewExports: () => [[2, 4]] } },
      lacksSomething,
    ],
    [
      'is no test that fails on a new input file',
      bySide(ran({ 'adds text': "ENOENT: no such file or directory, open 'samples/in.txt'" }), PASSES),
      { files: [FIX, added(FILE), added('samples/in.txt')] },
      lacksSomething,
    ],
    ['is no test that fails in any copy', ({ tree }) => (tree === 'worktree' ? PASSES : FAILS), {}, missing('fails in any copy')],
    [
      'is no test that fails on the baseline only once',
      ({ tree }) => (tree.startsWith('baseline') && baselineRuns++ === 0 ? FAILS : PASSES),
      {},
      missing('is flaky on the baseline'),
    ],
    ['waits for final mode', bySide(FAILS, PASSES), { mode: 'fast' }, { state: 'pending' }],
  ])('%s', (_what, runner, setting, expected) => {
    expect(reviewOf('bugfix', runner, setting).reproduction).toMatchObject(expected);
  });

  test.each([
    ['counts if the old code fails it', FAILS, true, proven],
    ['does not count if it tests only the helper', PASSES, true, lacksSomething],
    ['does not count if the helper cannot run there', ran({ 'adds text': 'BASE is not defined' }), true, lacksSomething],
    ['does not count if it does not load there', failedWith('SyntaxError', 'load'), true, lacksSomething],
    ['does not count if it uses an export that could not be added', FAILS, false, lacksSomething],
  ])('that imports a new helper %s', (_what, withHelper, isComplete, expected) => {
    const edits = { ...NO_EDITS, newHelpers: () => ({ texts: [['src/number.js', '']], isComplete }) };
    const setting = { change: { edits, testsUsingNewExports: () => [[2, 4]] }, trees: { rewritten: () => 'with helper' } };
    const runner = (run) => (run.tree === 'with helper' ? withHelper : bySide(NO_MODULE, PASSES)(run));
    expect(reviewOf('bugfix', runner, setting).reproduction).toMatchObject(expected);
  });

  test('is missing, and the test fails, where the test comes without a fix', () => {
    expect(reviewOf('bugfix', () => FAILS, { files: [added(FILE)] })).toMatchObject({
      checkOutcomes: [{ introduced: [{ title: 'adds text' }] }],
      reproduction: missing('Only tests changed'),
    });
  });

  test.each([
    ['twice', FAILS, 2],
    ['three times, if the first run may have met that job', ran({ 'adds text': 'listen EADDRINUSE' }), 3],
  ])('that first ran beside another job is run on the baseline %s', (_what, first, count) => {
    const scenario = new Scenario({ contract: { kind: 'bugfix' }, checks: [testFile(FILE)], files: [FIX, added(FILE)] });
    const review = scenario.settle((run) => bySide(run.alone ? FAILS : { ...first, crowded: true }, PASSES)(run));
    expect(review.reproduction).toMatchObject(proven);
    expect(scenario.runs.filter(({ tree }) => tree.startsWith('baseline'))).toHaveLength(count);
  });

  describe('that runs out of time on the baseline', () => {
    const obstacle = { reason: 'It made no progress', timedOut: true };
    const HANGS = { status: 'unknown', tests: [], failures: [], obstacle };
    const settle = (runner) => {
      const scenario = new Scenario({ contract: { kind: 'bugfix' }, checks: [testFile(FILE)], files: [FIX, added(FILE)] });
      const { reproduction } = scenario.settle(runner);
      const onBaseline = scenario.runs.filter(({ tree }) => tree.startsWith('baseline'));
      return { reproduction, limits: onBaseline.map(({ check }) => check.command.timeoutSeconds) };
    };

    test('shows a hang, under limits that follow from its time on the new code', () => {
      const runner = ({ tree }) =>
        tree.startsWith('baseline') ? HANGS : { ...PASSES, durationMs: tree === 'subject' ? 4000 : 1000 };
      expect(settle(runner)).toMatchObject({
        reproduction: { state: 'proven', evidence: `${FILE} hangs on the baseline and passes now` },
        limits: [20, 35],
      });
    });

    test('shows nothing if it only needs as long as it does in any copy', () => {
      const runner = ({ tree, check }) => {
        if (tree === 'worktree') return PASSES;
        return check.command.timeoutSeconds < 40 ? HANGS : { ...PASSES, durationMs: 40_000 };
      };
      expect(settle(runner).reproduction).toMatchObject(missing('passes on the baseline too'));
    });

    test('shows nothing if it hangs in a copy of the fix too', () => {
      const { reproduction } = settle(({ tree }) => (tree === 'worktree' ? PASSES : HANGS));
      expect(reproduction).toMatchObject(missing('could not run on the baseline'));
    });
  });

  test('may be a named command', () => {
    const contract = { kind: 'bugfix', reproduction: { check: 'repro' } };
    const scenario = new Scenario({ contract, checks: [plannedCheck('repro', 'command')] });
    expect(scenario.settle(bySide(failedWith('exit 1'), PASSED)).reproduction).toMatchObject(proven);
  });
});

describe("a feature's new behaviour", () => {
  test.each([
    ['is shown by a test of a module that the baseline lacks', bySide(NO_MODULE, PASSES), {}, proven],
    ['is not shown by one that only imports it', bySide(NO_MODULE, PASSES), HOLLOW, missing('asserts nothing')],
    ['waits for final mode', () => PASSES, { mode: 'fast' }, { state: 'pending' }],
    ['is not shown by one that passes on the baseline', () => PASSES, {}, missing('does not show the feature')],
  ])('%s', (_what, runner, setting, expected) => {
    expect(reviewOf('feature', runner, setting).proofs).toMatchObject([{ what: 'new-behaviour', ...expected }]);
  });
});
