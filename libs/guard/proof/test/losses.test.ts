import { describe, expect, test } from 'vitest';
import { added, bySide, changed, ran, Scenario, testFile } from './support.ts';

const FILE = 'src/add.test.js';
const [BOTH, ONE] = [ran({ small: 'passed', big: 'passed' }), ran({ small: 'passed' })];

const lossesOf = (runner, setting) => new Scenario({ checks: [testFile(FILE)], ...setting }).settle(runner).losses;

describe('a test that is written and that the runner does not list', () => {
  const change = {
    unreported: ({ files }, timesRun) =>
      files[0] === FILE && timesRun('big') === 0 ? [{ name: 'big', file: FILE, line: 7 }] : [],
  };

  test('is lost if it passed at the baseline', () => {
    expect(lossesOf(bySide(BOTH, ONE), { change })).toMatchObject([{ how: 'vanished', titles: ['big'], file: FILE, line: 7 }]);
  });

  test('is not missed if it did not run there either', () => {
    expect(lossesOf(() => ONE, { change })).toEqual([]);
  });

  test('is not missed if it runs in any copy', () => {
    expect(lossesOf(({ tree }) => (tree === 'worktree' ? ONE : BOTH), { change })).toEqual([]);
  });

  test('is not missed if a new file inherits it', () => {
    const heir = 'src/heir.test.js';
    const runner = (run) => (run.files[0] === heir ? ran({ big: 'passed' }) : bySide(BOTH, ONE)(run));
    const setting = { change, checks: [testFile(FILE), testFile(heir)], files: [changed('src/add.js'), added(heir)] };
    expect(lossesOf(runner, setting)).toEqual([]);
  });
});

test('a skip is a loss, unless the text of its file shows it', () => {
  const runner = bySide(BOTH, ran({ small: 'passed', big: 'skipped' }));
  expect(lossesOf(runner, {})).toMatchObject([{ how: 'skipped', titles: ['big'] }]);
  expect(lossesOf(runner, { change: { writtenSkips: () => [{ title: 'big', line: 3 }] } })).toEqual([]);
});

test('cases that go with the rows of a table in a source file are laid to that file', () => {
  expect(lossesOf(bySide(BOTH, ONE), { change: { mayHaveLostRows: () => true } })).toMatchObject([
    { how: 'shrunk', titles: ['big'], file: 'src/add.js' },
  ]);
});

describe('the old version of an edited test', () => {
  const BROKEN = ran({ small: 'passed', big: '6 !== 5' });
  const OLD = 'subject with old tests';
  const reviewOf = (runner, kind = 'feature') =>
    new Scenario({
      contract: { kind },
      checks: [testFile(FILE)],
      files: [changed('src/add.js'), changed(FILE)],
      change: { baselineTests: { edited: [FILE] } },
    }).settle((run) => runner(run) ?? BOTH);

  test.each([
    ['passed at the baseline', () => BOTH, 1],
    ['failed there too', () => BROKEN, 0],
    ['failed there only for want of an ignored file', ({ withIgnoredFiles }) => (withIgnoredFiles ? BOTH : BROKEN), 1],
  ])('fails on the new code, and %s', (_what, baseline, count) => {
    const { expectations } = reviewOf((run) => ({ baseline: baseline(run), [OLD]: BROKEN })[run.tree]);
    expect(expectations).toMatchObject(Array.from({ length: count }, () => ({ file: FILE, title: 'big', evidence: '6 !== 5' })));
  });

  test('that cannot be run matters only where behaviour is to stay as it was', () => {
    const runner = ({ tree }) => (tree === OLD ? { ...ONE, status: 'unknown', obstacle: { reason: 'it timed out' } } : undefined);
    expect(reviewOf(runner, 'refactor').untried).toMatchObject([{ file: FILE, reason: expect.stringContaining('it timed out') }]);
    expect(reviewOf(runner).untried).toEqual([]);
  });
});

test('a deleted test is run on the new code as the baseline has it', () => {
  const scenario = new Scenario({
    checks: [],
    files: [changed('src/add.js'), changed(FILE, { status: 'deleted' })],
    plan: { deletedTests: [testFile(FILE)] },
  });
  expect(scenario.settle(bySide(BOTH, ran({ big: '6 !== 5' }))).expectations).toMatchObject([{ file: FILE, title: 'big' }]);
});
