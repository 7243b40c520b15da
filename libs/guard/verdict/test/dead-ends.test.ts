// Each finding names a step that works in the repository at hand, and says as data when there is none.
import { describe, expect, test } from 'vitest';
import {
  changed,
  check,
  contract,
  failed,
  observation,
  outcome,
  rulesIn,
  SOURCE,
  TEST_FAILURE,
  TEST_FILE,
  verdictOn,
} from './builders.ts';

const criterion = (fields = {}, ...require) => ({
  criterion: { id: 'ac-1', statement: 'It adds', require },
  state: 'unknown',
  evidence: 'None.',
  ...fields,
});
const FEATURE = { proofs: [{ what: 'new-behaviour', objective: contract(), state: 'missing', evidence: 'None.' }] };
const BUGFIX = { contract: contract({ kind: 'bugfix' }), reproduction: { state: 'missing', evidence: 'None.' } };
const BUILT = [outcome(check('build', { covers: [SOURCE, 'a.css'] }))];
const untestable = (files) => ({
  changes: Object.keys(files).map((path) => changed(path)),
  untestable: new Map(Object.entries(files).filter(([, why]) => why)),
  checkOutcomes: BUILT,
});

describe('with no test runner', () => {
  const facts = { ...FEATURE, ...untestable({ [SOURCE]: 'no-runner', 'src/b.ts': 'no-runner' }) };

  test('a feature can be finished, is not called proven, and asks for no test', () => {
    const verdict = verdictOn({ ...facts, criteria: [criterion()] });
    expect(verdict).toMatchObject({
      status: 'warn',
      complete: true,
      proofs: [{ id: 'new-behaviour', state: 'unknown' }],
      acceptance: [{ state: 'unknown' }],
      not_checked: [{ id: 'behaviour', reason: 'Behaviour is unverified, as there is no test runner.' }],
      violations: [
        { rule_id: 'acceptance.unknown', unverified: true },
        { rule_id: 'test.missing', unverified: true },
      ],
    });
    expect(JSON.stringify(verdict)).not.toMatch(/(add|write) a .*test/i);
  });

  test('what the project has still blocks', () => {
    const checkOutcomes = [failed(check('lint'), [{ level: 'diagnostic', file: SOURCE, message: 'no-undef' }])];
    expect(rulesIn({ ...facts, checkOutcomes })).toEqual(['block lint.failed', 'warn test.missing']);
    expect(rulesIn({ ...facts, criteria: [criterion({}, { check: 'smoke' })] })).toContain('block acceptance.unknown');
  });

  test("a test is still owed if another project's reaches the code, or other code has a runner", () => {
    expect(rulesIn({ ...facts, checkOutcomes: [outcome()] })).toContain('block feature.nothing-new');
    expect(verdictOn({ ...FEATURE, ...untestable({ [SOURCE]: 'no-runner', 'lib/b.ts': undefined }) })).toMatchObject({
      status: 'block',
      not_checked: [{ id: 'behaviour', reason: expect.stringContaining(SOURCE) }],
    });
  });
});

describe('a change to style or prose', () => {
  const STYLE = untestable({ 'a.css': 'style' });

  test('needs no reproduction, and is said to be unverified', () => {
    expect(verdictOn({ ...BUGFIX, ...STYLE })).toMatchObject({
      status: 'pass',
      reproduction: { state: 'unknown' },
      not_checked: [{ id: 'behaviour', reason: 'Only style changed, and how it looks is unverified.' }],
    });
  });

  test('in prose alone is worth a word only where a proof was owed', () => {
    const prose = { changes: [changed('README.md', { role: 'prose' })], untestable: new Map([['README.md', 'prose']]) };
    expect(verdictOn(prose).not_checked).toEqual([]);
    expect(verdictOn({ ...BUGFIX, ...prose })).toMatchObject({ status: 'pass', not_checked: [{ id: 'behaviour' }] });
  });

  test("in a page's text is said to be unverified", () => {
    expect(verdictOn({ ...BUGFIX, ...untestable({ [SOURCE]: 'wording' }) })).toMatchObject({
      status: 'pass',
      not_checked: [{ id: 'behaviour', reason: expect.stringContaining('text of a page') }],
    });
  });

  test('in comments alone meets only a criterion that is about them', () => {
    const comments = { changes: [changed(SOURCE, { cosmetic: true })], untestable: new Map([[SOURCE, 'prose']]) };
    const about = (statement) => ({ ...comments, criteria: [criterion({ criterion: { id: 'ac-1', statement, require: [] } })] });
    expect(rulesIn(about('It adds'))).toEqual(['block acceptance.unknown']);
    expect(rulesIn(about('The comment names the unit'))).toEqual(['warn acceptance.unknown']);
  });

  test('is not unverified once a test shows it', () => {
    expect(verdictOn({ ...BUGFIX, ...STYLE, reproduction: { state: 'proven', evidence: 'Shown.' } }).not_checked).toEqual([]);
  });

  test('excuses neither code beside it, nor evidence that was bound, nor an empty change', () => {
    const blocked = 'block bugfix.no-reproduction';
    expect(rulesIn({ ...BUGFIX, ...untestable({ 'a.css': 'style', [SOURCE]: undefined }) })).toContain(blocked);
    expect(rulesIn({ ...BUGFIX, ...STYLE, contract: contract({ kind: 'bugfix', reproduction: { check: 'look' } }) })).toEqual([
      blocked,
    ]);
    expect(rulesIn({ ...STYLE, criteria: [criterion({}, { test: TEST_FILE })] })).toEqual(['block acceptance.unknown']);
    expect(rulesIn({ ...BUGFIX, changes: [] })).toEqual([blocked]);
  });
});

test('a fix to settings alone is told how to go without a test', () => {
  const adviceFor = (path) => verdictOn({ ...BUGFIX, changes: [changed(path)] }).violations[0].next_action;
  expect([adviceFor('deploy.yaml'), adviceFor(SOURCE)]).toEqual([
    expect.stringContaining('--untestable'),
    expect.not.stringContaining('--untestable'),
  ]);
});

describe('a tool that does not start', () => {
  const config = { level: 'run', message: 'Validation Error:\n\n  Preset ts-jest not found.' };
  const mypy = { reason: 'mypy is not installed', nextAction: 'Install it.', inSetup: true, missing: ['mypy'] };
  const stoppedBy = (obstacle) => ({ checkOutcomes: [outcome(), outcome(check('typecheck'), { obstacle })] });
  const causes = (...given) => verdictOn(...given).violations.map(({ rule_id, preexisting = false }) => [rule_id, preexisting]);

  test('gives its own error, is no pass, and is not blamed on the change', () => {
    const facts = { ...BUGFIX, criteria: [criterion()], checkOutcomes: [failed(check(), [config], { as: 'inherited' })] };
    expect(causes(facts)).toEqual([
      ['check.unknown', true],
      ['acceptance.unknown', true],
      ['bugfix.no-reproduction', true],
    ]);
    const { status, violations } = verdictOn(facts);
    expect(status).toBe('block');
    for (const { message, next_action } of violations) {
      expect(message + next_action).toContain('Validation Error: Preset ts-jest not found.');
      expect(next_action).not.toMatch(/(add|write) a .*test/i);
    }
  });

  test('is a failure with that error if the change broke it', () => {
    const { violations } = verdictOn({ checkOutcomes: [failed(check(), [config])] });
    expect(violations).toMatchObject([{ rule_id: 'test.failed', message: expect.stringContaining('Preset ts-jest not found.') }]);
    expect(violations[0].preexisting).toBeUndefined();
  });

  test("that is missing is the change's affair only if the change asks for it", () => {
    expect(causes(stoppedBy(mypy))).toEqual([['check.unknown', true]]);
    expect(causes(stoppedBy(mypy), { isNewlyRequired: () => true })).toEqual([['check.unknown', false]]);
  });

  test("with a bad config is the change's affair if that edits any setting, and a hang always is", () => {
    const facts = stoppedBy({ ...mypy, missing: undefined });
    expect(causes(facts)).toEqual([['check.unknown', true]]);
    expect(causes({ ...facts, changes: [changed(), changed('mypy.ini')] })).toEqual([['check.unknown', false]]);
    expect(causes(stoppedBy({ reason: 'It hung', nextAction: 'Look.' }))).toEqual([['check.unknown', false]]);
  });
});

describe('a test that is written first', () => {
  const planned = check();
  const newTests = [{ file: TEST_FILE, title: 'adds', state: 'failing' }];
  const facts = {
    contract: BUGFIX.contract,
    checkOutcomes: [failed(planned, [TEST_FAILURE], { expected: [TEST_FAILURE] })],
    criteria: [criterion({ state: 'violated', witness: { check: planned } })],
    newTests,
  };

  test('is progress while the work goes on', () => {
    expect(verdictOn({ ...facts, mode: 'fast', isMidway: true })).toMatchObject({
      status: 'warn',
      new_tests: newTests,
      violations: [{ rule_id: 'test.failed', progress: true, message: 'The new test "adds" reproduces the bug.' }],
    });
  });

  test('blocks a commit and the end, where no second test is asked for', () => {
    expect(rulesIn({ ...facts, mode: 'fast' })).toEqual(['block test.failed', 'block acceptance.violated']);
    const { violations } = verdictOn({ ...facts, ...BUGFIX, criteria: [] });
    expect(violations.map(({ severity, next_action }) => `${severity}: ${next_action}`)).toEqual(
      Array(2).fill('block: Now change the code so that the new test passes.'),
    );
  });
});

test('a crash names the line that threw', () => {
  const crash = { ...TEST_FAILURE, thrownAt: { file: SOURCE, line: 2 }, message: 'TypeError: no length' };
  expect(verdictOn({ checkOutcomes: [failed(check(), [crash])] }).violations).toMatchObject([
    { file: TEST_FILE, line: 3, thrown_at: crash.thrownAt, evidence: `Thrown at ${SOURCE}:2\nTypeError: no length` },
  ]);
});

test('a command is named only where it would work, and as the guard is installed', () => {
  const adviceWith = (facts) => verdictOn({ observations: [observation('secret')], ...facts }).violations[0].next_action;
  expect(adviceWith({ session: null })).not.toContain('oguard');
  expect(adviceWith({ guard: { program: 'node_modules/.bin/oguard', flags: '' } })).toContain(
    ' node_modules/.bin/oguard except ',
  );
});
