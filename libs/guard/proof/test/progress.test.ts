import { describe, expect, test } from 'vitest';
import { added, bySide, changed, failedWith, PASSED, plannedCheck, ran, Scenario, testFile } from './support.ts';

const FILE = 'src/add.test.js';
const written = [{ file: FILE, path: ['carries'], line: 3 }];
const [OLD, RED, GREEN] = [
  ran({ adds: 'passed' }),
  ran({ adds: 'passed', carries: '9 !== 10' }),
  ran({ adds: 'passed', carries: 'passed' }),
];
const [TEST_ONLY, WITH_CODE] = [[changed(FILE)], [changed(FILE), changed('src/add.js')]];

/** `withNewTests` is the result of today's tests on the old code. */
function review(now, { kind = 'bugfix', files = TEST_ONLY, withNewTests = now, checks = [testFile(FILE)] } = {}) {
  const scenario = new Scenario({ mode: 'fast', contract: { kind }, checks, files, change: { baselineTests: { written } } });
  return scenario.settle(({ tree }) => ({ baseline: OLD, 'baseline with new tests': withNewTests })[tree] ?? now);
}
const expectedIn = ({ checkOutcomes }) =>
  checkOutcomes.flatMap(({ expected = [] }) => expected.map(({ title, level }) => title ?? level));

describe('a new test that fails', () => {
  test('is expected before the fix, stays a failure, and is then seen to pass', () => {
    const red = review(RED);
    expect(expectedIn(red)).toEqual(['carries']);
    expect(red).toMatchObject({
      checkOutcomes: [{ introduced: [{ title: 'carries' }] }],
      newTests: [{ title: 'carries', state: 'failing' }],
    });
    expect(review(GREEN, { files: WITH_CODE }).newTests).toEqual([{ file: FILE, title: 'carries', state: 'passing' }]);
  });

  test('is expected beside a change to the code only if it fails on the old code too', () => {
    expect(expectedIn(review(RED, { files: WITH_CODE }))).toEqual(['carries']);
    expect(expectedIn(review(RED, { files: WITH_CODE, withNewTests: GREEN }))).toEqual([]);
  });

  test('excuses no older test', () => {
    expect(expectedIn(review(ran({ adds: 'broken', carries: 'no' }), { files: WITH_CODE }))).toEqual(['carries']);
  });

  test('is not expected under another kind, or for a slip of its own', () => {
    expect(review(RED, { kind: 'refactor' })).toMatchObject({ newTests: [] });
    expect(expectedIn(review(RED, { kind: 'refactor' }))).toEqual([]);
    expect(expectedIn(review(ran({ carries: 'ReferenceError: asert is not defined' })))).toEqual([]);
  });

  test('may lack an import for a feature, but that reproduces no bug', () => {
    const unloaded = failedWith("Cannot find module './carry.js'", 'load');
    expect(expectedIn(review(unloaded, { kind: 'feature' }))).toEqual(['load']);
    expect(expectedIn(review(unloaded))).toEqual([]);
    expect(expectedIn(review(failedWith('SyntaxError: Unexpected token', 'load'), { kind: 'feature' }))).toEqual([]);
  });

  test('is known by its title in output that cannot be read', () => {
    const checks = [plannedCheck('test:app', 'test', { covers: [FILE] })];
    expect(expectedIn(review(failedWith('1) carries: 9 !== 10'), { checks }))).toEqual(['output']);
    expect(expectedIn(review(failedWith('✔ carries\n1) adds: 4 !== 5'), { checks }))).toEqual([]);
  });

  test('makes the compiler miss the same name, and nothing else', () => {
    const errors = [
      { level: 'diagnostic', file: FILE, message: "TS2305: Module has no exported member 'carry'." },
      { level: 'diagnostic', file: FILE, message: "TS2322: Type 'string' is not assignable." },
    ];
    const checks = [testFile(FILE), plannedCheck('typecheck:app', 'typecheck')];
    const change = { baselineTests: { written } };
    const { checkOutcomes } = new Scenario({
      mode: 'fast',
      contract: { kind: 'feature' },
      checks,
      files: TEST_ONLY,
      change,
    }).settle((run) =>
      run.check === checks[0] ? bySide(OLD, RED)(run) : bySide(PASSED, { status: 'failed', tests: [], failures: errors })(run),
    );
    expect(checkOutcomes[1].expected).toEqual([errors[0]]);
  });
});

test('a new file is not blamed for a runner that cannot read its config on the baseline either', () => {
  const broken = failedWith('Error: Jest: Failed to parse the config', 'run');
  const outcomeWith = (before) =>
    new Scenario({
      checks: [testFile(FILE, { suite: { doubt: 'Unread.' } })],
      files: [added(FILE), changed('src/add.js')],
    }).settle(bySide(before, broken)).checkOutcomes[0];
  expect(outcomeWith(broken)).toMatchObject({ introduced: [], inherited: broken.failures });
  expect(outcomeWith(GREEN)).toMatchObject({ introduced: broken.failures, inherited: [] });
});
