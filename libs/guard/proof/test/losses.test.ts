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

test.each([
  ['passed at the baseline', BOTH, [{ file: FILE, title: 'big', evidence: '6 !== 5' }]],
  ['failed there too', ran({ small: 'passed', big: '6 !== 5' }), []],
])('the old version of an edited test fails on the new code, and %s', (_what, before, expected) => {
  const scenario = new Scenario({
    checks: [testFile(FILE)],
    files: [changed('src/add.js'), changed(FILE)],
    change: { baselineTests: { edited: [FILE] } },
  });
  const old = ran({ small: 'passed', big: '6 !== 5' });
  const { expectations } = scenario.settle(({ tree }) => ({ baseline: before, 'subject with old tests': old })[tree] ?? BOTH);
  expect(expectations).toMatchObject(expected);
});
