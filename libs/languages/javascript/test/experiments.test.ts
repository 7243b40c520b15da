import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { conduct } from '../src/experiments/conduct.ts';
import { mayStart, mayWrite, programName } from '../src/experiments/confine.ts';
import { Lanes } from '../src/experiments/lanes.ts';
import { addressOf } from '../src/experiments/ports.ts';

const [BODY, BLOCK, VALUE, OTHER_BLOCK, OTHER_VALUE] = [1, 2, 3, 4, 5];
const SITES = [
  { id: BODY, kind: 'body', line: 1 },
  { id: VALUE, kind: 'value', line: 2 },
  { id: OTHER_VALUE, kind: 'value', line: 3 },
];
const LINES = [
  { line: 2, blocks: [BLOCK], sites: [VALUE] },
  { line: 3, blocks: [OTHER_BLOCK], sites: [OTHER_VALUE] },
];
const ALL = [BODY, BLOCK, VALUE, OTHER_BLOCK, OTHER_VALUE];
const FAILS = 'AssertionError: expected 1 to be 2';

/**
 * Conducts an experiment on a pretended suite. A test is `{ runs, fails }`: the probes that it hits, and its error for
 * each broken site. With `needs`, it fails unless that other test ran. Each file of a trial takes a second.
 * The break at `spoils` leaves a file behind that fails every later trial. `notes` adds to what a trial says of each file.
 */
async function conducted(
  suite,
  { offered = {}, budgetMs = 60_000, hangs = [], spoils, notes = () => [], lanes = 1, isSequential } = {},
) {
  const trials = [];
  let clock = 0;
  let isSpoiled = false;
  const run = (order) => {
    const { files, only, active, isShared } = order;
    trials.push([files.join(), active?.site, only?.join(), isShared && 'shared'].filter(Boolean).join(' '));
    clock += 1000 * files.length;
    const result = { files: [], errors: [], notes: [] };
    for (const file of hangs.includes(active?.site) ? [] : files) {
      const isChosen = (name) => !only || only.some(([title]) => title === name);
      const tests = Object.entries(suite[file]).map(([name, { runs = [], fails = {}, needs }], index) => {
        if (!isChosen(name)) return { path: [name], status: 'skipped', errors: [] };
        for (const hit of runs.filter((id) => !active || id === active.site))
          result.notes.push({ file, test: name, hit, type: 'number' });
        const message = isSpoiled || (needs && !isChosen(needs)) ? FAILS : fails[active?.site ?? 'clean'];
        return {
          path: [name],
          line: index + 1,
          status: message ? 'failed' : 'passed',
          errors: message ? [{ message, stack: message }] : [],
        };
      });
      if (spoils) result.notes.push({ file, test: '', claim: 'copy' });
      result.notes.push(...notes(order).map((note) => ({ file, test: '', ...note })));
      isSpoiled ||= spoils !== undefined && spoils === active?.site;
      if (!hangs.includes(file)) result.files.push({ file, tests, errors: [], durationMs: 1000 });
    }
    return Promise.resolve(result);
  };
  const experiment = {
    files: Object.keys(suite),
    offered,
    unseen: [BLOCK, OTHER_BLOCK],
    open: LINES,
    sites: SITES,
    isSequential,
  };
  const report = await conduct(experiment, run, { budgetMs, timeoutMs: 60_000, lanes, now: () => clock });
  const outcomes = report.breaks.map(({ site, noticedBy, isUnnoticed }) => [
    site,
    noticedBy?.name ?? (isUnnoticed ? 'unnoticed' : 'no evidence'),
  ]);
  return { report, trials, outcomes: Object.fromEntries(outcomes) };
}

const manyFiles = (first) =>
  Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`f${index}`, index === 0 ? first : { other: {} }]));

test('a break is unnoticed only after every file that runs it has passed', async () => {
  const suite = { near: { weak: { runs: ALL } }, far: { strong: { runs: ALL, fails: { [VALUE]: FAILS } } }, idle: { other: {} } };
  const { outcomes, trials } = await conducted(suite);
  expect(outcomes).toEqual({ [VALUE]: 'strong', [OTHER_VALUE]: 'unnoticed' });
  expect(trials).toEqual(['near', 'near 3', 'near 5', 'far,idle', 'far 3', 'far 5']);
});

test('far files are not run once the near ones pin every line', async () => {
  const { trials, report } = await conducted(
    manyFiles({ strong: { runs: ALL, fails: { [VALUE]: FAILS, [OTHER_VALUE]: FAILS } } }),
  );
  expect([trials, report.isComplete]).toEqual([['f0', 'f0 3', 'f0 5'], false]);
});

test('a line is known not to run only after all files have', async () => {
  const { report } = await conducted(manyFiles({ strong: { runs: [BODY, BLOCK, VALUE], fails: { [VALUE]: FAILS } } }));
  expect([report.isComplete, OTHER_BLOCK in report.ran]).toEqual([true, false]);
});

test('a timeout, a hang and a failure of a test that never met the break are no evidence', async () => {
  const timesOut = { a: { slow: { runs: ALL, fails: { [VALUE]: 'Error: Test timed out in 5000ms.' } } } };
  expect((await conducted(timesOut, { hangs: [OTHER_VALUE] })).outcomes).toEqual({
    [VALUE]: 'no evidence',
    [OTHER_VALUE]: 'no evidence',
  });
  const flaky = {
    a: {
      weak: { runs: ALL },
      flaky: { runs: [OTHER_VALUE], fails: { [VALUE]: FAILS } },
      first: { runs: [VALUE], needs: 'flaky' },
    },
  };
  expect((await conducted(flaky)).outcomes[VALUE]).toBe('no evidence');
});

test('a test that fails only because another was left out notices nothing', async () => {
  const { outcomes, trials } = await conducted({ a: { first: {}, second: { runs: ALL, needs: 'first' } } });
  expect(outcomes).toEqual({ [VALUE]: 'unnoticed', [OTHER_VALUE]: 'unnoticed' });
  expect(trials.slice(0, 4)).toEqual(['a', 'a 3 second', 'a second', 'a 3']);
});

test('a test that fails over what an earlier break left behind notices nothing', async () => {
  const { outcomes } = await conducted({ a: { weak: { runs: ALL } } }, { spoils: VALUE });
  expect(outcomes).toEqual({ [VALUE]: 'unnoticed', [OTHER_VALUE]: 'no evidence' });
});

test('a break is not unnoticed while a later test, which may read what it left, was left out', async () => {
  const { outcomes, trials } = await conducted({ a: { fills: { runs: ALL }, reads: { fails: { [VALUE]: FAILS } } } });
  expect(outcomes).toEqual({ [VALUE]: 'no evidence', [OTHER_VALUE]: 'unnoticed' });
  expect(trials).toEqual(['a', 'a 3 fills', 'a 5 fills', 'a 3', 'a 5']);
});

test('a test that fails with nothing broken notices nothing, and leaves the rest in doubt', async () => {
  const { outcomes, report } = await conducted({
    a: { weak: { runs: ALL }, red: { runs: ALL, fails: { clean: FAILS, [VALUE]: FAILS } } },
  });
  expect([outcomes[VALUE], report.hasFailures, report.isComplete]).toEqual(['no evidence', true, false]);
});

test('breaks leave time to learn which lines run at all', async () => {
  const suite = { near: { weak: { runs: [BODY, BLOCK, VALUE] } }, b: {}, c: {}, d: {}, e: {}, far: { other: { runs: ALL } } };
  const { report, trials } = await conducted(suite, { budgetMs: 4000 });
  expect([trials, OTHER_BLOCK in report.ran]).toEqual([['near', 'b,c', 'd,e,far'], true]);
});

test('when the budget is spent, the lines that ran are still known', async () => {
  const { report } = await conducted({ a: { weak: { runs: ALL } } }, { budgetMs: 10 });
  expect([report.breaks, Object.keys(report.ran).map(Number)]).toEqual([[], ALL]);
});

test('a file that the budget cuts short still shows which lines ran', async () => {
  const { report } = await conducted({ a: { slow: { runs: ALL } } }, { hangs: ['a'] });
  expect([report.isComplete, report.breaks, report.tests[report.ran[BLOCK][0]].name]).toEqual([false, [], 'slow']);
});

test('a file that ended early does not show that nothing notices', async () => {
  const notes = ({ bails }) => (bails ? [{ bailed: true }] : []);
  expect((await conducted({ a: { weak: { runs: ALL } } }, { notes })).outcomes[VALUE]).toBe('no evidence');
});

const always = (claim, rest = {}) => ({ notes: () => [{ claim, ...rest }] });

test.each([
  ['keeps to itself', {}, ['a 3 shared', 'a 5 shared']],
  ['is of a suite that runs one file at a time', { isSequential: true }, ['a 3', 'a 5']],
  ['has a global setup', always('setup', { file: '' }), ['a 3', 'a 5']],
  ['listens on a fixed port', always('port'), ['a 3', 'a 5']],
  ['uses a service that the tests did not start', always('service'), []],
  [
    'writes in the copy only when it is broken',
    { notes: ({ active }) => (active?.site === VALUE ? [{ claim: 'copy' }] : []) },
    ['a 3 shared', 'a 5 shared', 'a', 'a 3', 'a', 'a 5'],
  ],
])('with two lanes, the trials of a file that %s', async (_what, setting, expected) => {
  const { trials } = await conducted({ a: { weak: { runs: ALL } } }, { lanes: 2, ...setting });
  expect(trials.slice(1)).toEqual(expected);
});

test.each([
  [4, 1],
  [20, 2],
  [100, 3],
])('%i trials of 0.2 s are worth %i of three runners that take a second to start', async (count, expected) => {
  const lanes = new Lanes(3);
  lanes.noteTrial(1, 1200, 10);
  const [items, done] = [Array.from({ length: count }, (_, index) => index), []];
  let [busy, mostBusy] = [0, 0];
  await lanes.share(items, async (item) => {
    mostBusy = Math.max(mostBusy, ++busy);
    done.push(await Promise.resolve(item));
    lanes.noteTrial(1, 200, 10);
    busy--;
  });
  expect([mostBusy, done]).toEqual([expected, items]);
});

test('a runner whose first trial was nearly all tests gets a second lane for two breaks', async () => {
  const lanes = new Lanes(2);
  lanes.noteTrial(1, 260, 200);
  await lanes.share([1, 2], () => Promise.resolve());
  expect(lanes.count).toBe(2);
});

test('the tests that are offered as proof are tried with no budget, each for itself', async () => {
  const suite = {
    a: {
      old: { runs: ALL },
      strong: { runs: ALL, fails: { [BODY]: FAILS, [OTHER_VALUE]: FAILS } },
      defined: { runs: ALL, fails: { [BODY]: FAILS } },
      calls: { runs: ALL, fails: { [VALUE]: 'TypeError: x is not a function' } },
      apart: {},
    },
  };
  const { report } = await conducted(suite, {
    offered: { a: { groups: [['strong'], ['defined'], ['calls'], ['apart']], vague: [] } },
    budgetMs: 0,
  });
  const summary = report.offered.map(({ name, noticed, unnoticed, isThorough }) => [
    name,
    noticed.map(({ site, by }) => `${site} ${by}`),
    unnoticed.map(({ site }) => site),
    isThorough,
  ]);
  expect(summary).toEqual([
    ['strong', ['5 assertion', '1 assertion'], [VALUE], true],
    ['defined', ['1 assertion'], [VALUE, OTHER_VALUE], true],
    ['calls', ['3 crash'], [BODY, OTHER_VALUE], true],
    ['apart', [], [BODY], true],
  ]);
});

test.each([
  ['AssertionError: Got unwanted exception.\nActual message: "Cannot read properties of undefined"', false],
  ["AssertionError: expected [Function] to not throw an error but 'TypeError: Cannot read propert…' was thrown", false],
  ['Error: expect(received).not.toThrow()\n\nError name:    "TypeError"\nError message: "x is not a function"', false],
  ['AssertionError: Got unwanted exception.\nActual message: "too long"', true],
])('a test that fails with %j holds the change: %s', async (message, isHeld) => {
  const suite = { a: { calm: { runs: ALL, fails: { [VALUE]: message } } } };
  const { report } = await conducted(suite, { offered: { a: { groups: [['calm']], vague: [] } }, budgetMs: 0 });
  expect(report.offered).toMatchObject([{ isHeld }]);
});

test('a group is tried only until one of its tests holds, and an error in the test itself is as good as an assertion', async () => {
  const suite = {
    a: { weak: { runs: ALL }, reads: { runs: ALL, fails: { [OTHER_VALUE]: 'TypeError\n    at f (/copy/a:3:1)' } } },
  };
  const { report, trials } = await conducted(suite, { offered: { a: { groups: [['weak', 'reads']], vague: [] } }, budgetMs: 0 });
  expect([trials, report.offered.map(({ isHeld }) => isHeld)]).toEqual([
    ['a', 'a 5'],
    [false, true],
  ]);
});

test.each([
  ['/tmp/copy/out.txt', true],
  ['/tmp/own/a', true],
  ['/tmp/work/repo/.oguard/state/run/cache', true],
  ['/tmp/work/repo/.oguard/policy.yaml', false],
  ['/tmp/of-another-program', false],
  ['/tmp/work/repo/src/a.js', false],
  ['/tmp/work', false],
  ['/tmp', false],
  ['/home/someone/.config', false],
  ['/dev/null', true],
  ['/dev/shm/other', false],
])('broken code may write %s: %s', (path, may) => {
  expect(mayWrite(path, { copy: '/tmp/copy', scratch: '/tmp/work/repo/.oguard/state/run', temporary: '/tmp/own' })).toBe(may);
});

test('broken code may not write through a link that leads out of the copy', () => {
  const folder = mkdtempSync(join(tmpdir(), 'links-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const copy = join(folder, 'copy');
  mkdirSync(join(copy, 'real'), { recursive: true });
  const links = { out: '..', dangling: '../absent', inside: 'real' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(copy, name));
  const paths = ['out/new/file', 'dangling', 'inside/file', 'out/copy/file'];
  const may = paths.map((path) => mayWrite(join(copy, path), { copy, scratch: copy, temporary: copy }));
  expect(may).toEqual([false, false, true, true]);
});

test.for([
  [[5432], { host: 'localhost', port: 5432 }],
  [['80', 'example.com'], { host: 'example.com', port: 80 }],
  [[[{ host: '::1', port: '81', path: null }]], { host: '::1', port: 81 }],
  [[() => {}], { host: 'localhost', port: 0 }],
  [['/run/db.sock'], { path: '/run/db.sock' }],
])('the address in the arguments %j is read', ([[first, second], address]) => {
  expect(addressOf(first, second)).toEqual(address);
});

test('a program is known by its name and its subcommand', () => {
  const starts = [{ program: '/usr/bin/git', args: ['status'] }, { line: 'git push origin' }, { program: 'node', args: ['cli'] }];
  expect(starts.map(programName)).toEqual(['git status', 'git push', 'node']);
});

test.for([
  [{ program: 'git', args: ['status'] }, true],
  [{ program: 'node', args: ['cli.js', 'rm'] }, true],
  [{ program: 'git', args: ['push'] }, false],
  [{ program: '/bin/rm', args: ['-rf', '../out'] }, false],
  [{ line: 'git status && rm -rf ../out' }, false],
])('broken code starts only what the tests start, and nothing that destroys: %j', ([start, may]) => {
  expect(mayStart(start, { programs: ['git status', 'node', 'rm'] })).toBe(may);
});
