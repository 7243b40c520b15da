import { describe, expect, test } from 'vitest';
import { changed, criterion, failedWith, PASSED, plannedCheck, ran, Scenario, testFile } from './support.ts';

const FILE = 'src/add.test.js';

const criteriaOf = (acceptance, runner, { kind = 'discovery', ...setting } = {}) =>
  new Scenario({ contract: { kind, acceptance }, checks: [testFile(FILE)], ...setting }).settle(runner).criteria;

const judged = (state, evidence) => ({ state, evidence: expect.stringContaining(evidence) });

describe('a criterion', () => {
  test.each([
    ['is proven by a passing test with its title', { adds: 'passed' }, judged('proven', `${FILE}::adds passes`)],
    ['is violated by a failing one', { adds: '4 !== 5' }, judged('violated', '4 !== 5')],
    ['is unknown while that is skipped', { adds: 'skipped' }, judged('unknown', 'is skipped')],
    ['is unknown with no such test', { other: 'passed' }, judged('unknown', 'No evidence is bound')],
  ])('%s', (_what, tests, expected) => {
    expect(criteriaOf([criterion('Adds')], () => ran(tests))).toMatchObject([expected]);
  });

  test('is not proven by a flaky test', () => {
    const runner = ({ repeat }) => ran({ adds: repeat ? 'passed' : 'wrong' });
    expect(criteriaOf([criterion('Adds')], runner)).toMatchObject([judged('unknown', 'is flaky')]);
  });

  test('rests on the test that it refers to', () => {
    const reference = `${FILE}::adds`;
    const plan = { referenced: new Map([[reference, [FILE]]]) };
    const acceptance = [criterion('Sums', { test: reference }), criterion('Rounds', { test: 'src/gone.test.js' })];
    expect(criteriaOf(acceptance, () => ran({ adds: 'passed' }), { plan })).toMatchObject([
      judged('proven', 'adds passes'),
      judged('unknown', 'No test file matches'),
    ]);
  });

  test('rests on the command that it names, whatever the baseline does', () => {
    const acceptance = ['good', 'bad', 'absent'].map((name) => criterion(name, { check: name }));
    const checks = [plannedCheck('good', 'command'), plannedCheck('bad', 'command')];
    const runner = ({ check }) => (check.id === 'good' ? PASSED : failedWith('exit 1'));
    expect(criteriaOf(acceptance, runner, { checks })).toMatchObject([
      judged('proven', 'good passes'),
      judged('violated', 'exit 1'),
      judged('unknown', 'is not defined'),
    ]);
  });
});

describe('where the change edits an old test', () => {
  const edit = { files: [changed('src/add.js'), changed(FILE)] };
  const byVersion =
    (old, now) =>
    ({ tree }) =>
      ran(tree === 'subject with old tests' ? old : now);

  test('one that passes only because of the edit proves nothing, and the others still do', () => {
    const runner = byVersion({ adds: 'passed', 'adds text': "3 !== '12'" }, { adds: 'passed', 'adds text': 'passed' });
    expect(criteriaOf([criterion('Adds text'), criterion('Adds')], runner, edit)).toMatchObject([
      judged('unknown', 'only because it was edited'),
      { state: 'proven' },
    ]);
  });

  test.each([
    ['refactor', 'unknown'],
    ['feature', 'proven'],
  ])('in a %s, a test with a new title leaves its criteria %s', (kind, state) => {
    const acceptance = [criterion('Sums as before'), criterion('All pass', { check: 'test' })];
    const runner = byVersion({ adds: '6 !== 5' }, { 'sums as before': 'passed' });
    expect(criteriaOf(acceptance, runner, { ...edit, kind })).toMatchObject([{ state }, { state }]);
  });
});

describe('under a runner that gives no result for each test', () => {
  const checks = [plannedCheck('test:app', 'test', { command: { tool: 'other' } })];
  const printing = () => ({ ...PASSED, passedTitles: ['adds text', 'adds'] });

  test('a title that the output marks as passed proves its criterion', () => {
    expect(criteriaOf([criterion('Adds text.'), criterion('Rounds')], printing, { checks })).toMatchObject([
      judged('proven', 'test:app::adds text passes'),
      { state: 'unknown', lacks: 'runner' },
    ]);
  });

  test('an old test that was edited does not, and a new one does', () => {
    const written = ['adds', 'adds text'].map((title) => ({ file: FILE, path: ['add', title], line: 1 }));
    const change = { baselineTests: { written, moved: [{ from: FILE, file: FILE, was: 'add > adds', title: 'add > adds' }] } };
    expect(criteriaOf([criterion('Adds'), criterion('Adds text')], printing, { checks, change })).toMatchObject([
      { state: 'unknown' },
      { state: 'proven' },
    ]);
  });
});
