import { expect, test } from 'vitest';
import { failedWith, PASSED, plannedCheck, Scenario } from './support.ts';

const CORE = plannedCheck('typecheck:core', 'typecheck', { since: { compare: ['core/a.ts', 'core/b.ts'] } });
const APP = plannedCheck('typecheck:app', 'typecheck', { unlessSame: ['core/a.ts', 'core/b.ts'] });
const compared = (sameDeclarations, wasClean = true) => ({ comparison: { sameDeclarations, wasClean } });
const idsOf = (requests) => requests.map(({ check }) => check.id);

test.for([
  ['every declaration is the same', compared(['core/a.ts', 'core/b.ts']), []],
  ['one has changed', compared(['core/a.ts']), ['typecheck:app']],
  ['the check ran cold', {}, ['typecheck:app']],
])('a consumer waits for the check of the files that it sees: %s', ([, said, lacking]) => {
  const scenario = new Scenario({ mode: 'fast', checks: [APP, CORE] });
  expect(idsOf(scenario.review().lacking)).toEqual(['typecheck:core']);
  const after = scenario.remember(CORE.key, Object.assign({}, PASSED, said)).review();
  expect([idsOf(after.lacking), after.review.needless.length]).toEqual([lacking, 1 - lacking.length]);
});

test.for([
  [true, []],
  [false, ['baseline']],
])('a type error needs a run on the baseline unless the checker found that clean: %s', ([wasClean, trees]) => {
  const failed = { ...failedWith('TS2322', 'diagnostic'), ...compared([], wasClean) };
  const { lacking } = new Scenario({ mode: 'fast', checks: [CORE] }).remember(CORE.key, failed).review();
  expect(lacking.map(({ tree }) => tree)).toEqual(trees);
});
