import { inWholeSuite } from '@oguard/common';
import { expect, test } from 'vitest';
import { changed, ran, Scenario, testFile } from './support.ts';

const [PASSES, FAILS] = [ran({ adds: 'passed' }), ran({ adds: 'expected 5' })];
const alone = testFile('b.test.js', { suite: { runsInOneProcess: true, tests: ['a.test.js', 'b.test.js'] } });
const inSuite = { ...inWholeSuite(alone), key: 'whole now', keyAtBaseline: 'whole then' };

/** `results` are those on the change in the suite and alone, then those on the baseline. */
function judged(mode, results, more = {}) {
  const scenario = new Scenario({ mode, checks: [mode === 'final' ? inSuite : alone] });
  const [outcome] = scenario.settle(({ tree, check }) => ({
    ...results[2 * Number(tree === 'baseline') + Number(!check.command.withWholeSuite)],
    ...more,
  })).checkOutcomes;
  const state = ['introduced', 'inherited', 'flaky'].find((name) => outcome[name].length > 0) ?? outcome.result.status;
  return [state, scenario.runs.filter(({ check }) => check.command.withWholeSuite).length];
}

test.each([
  ['passes', 'final', [PASSES], 'passed', 1],
  ['fails by itself too', 'final', [FAILS, FAILS, PASSES, PASSES], 'introduced', 1],
  ['fails everywhere', 'final', [FAILS, FAILS, FAILS, FAILS], 'inherited', 2],
  ['is broken by an earlier one', 'final', [FAILS, PASSES, PASSES, PASSES], 'introduced', 5],
  ['has lost what an earlier one set up', 'final', [FAILS, FAILS, PASSES, FAILS], 'introduced', 6],
  ['needs an earlier one', 'fast', [PASSES, FAILS, PASSES, FAILS], 'passed', 1],
  ['fails everywhere', 'fast', [FAILS, FAILS, FAILS, FAILS], 'inherited', 2],
])('a file that %s, in %s mode', (_name, mode, results, state, runsOfSuite) => {
  expect(judged(mode, results)).toEqual([state, runsOfSuite]);
});

test('a slow suite is repeated only once, however quick the file is', () => {
  expect(judged('final', [FAILS, PASSES, PASSES, PASSES], { span: [0, 100_000] })).toEqual(['introduced', 3]);
});

test.each([
  ['another test file', [{}], false],
  ['a helper that the runner lists as one', [], true],
])('for an edit to %s, the old version of a file that may read it is run: %s', (_name, declared, isRun) => {
  const reader = testFile('test/b.js', { suite: { tests: ['test/a.js', 'test/b.js'] }, footprint: { files: ['test/a.js'] } });
  const scenario = new Scenario({
    checks: [reader],
    files: [changed('src/add.js'), changed('test/a.js', { role: 'test' })],
    change: { baselineTests: { edited: ['test/a.js'] }, testsIn: () => declared },
  });
  scenario.settle(() => PASSES);
  expect(scenario.runs.some(({ tree }) => tree === 'subject with old tests')).toBe(isRun);
});
