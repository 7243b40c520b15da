import { expect, test } from 'vitest';
import { copiesFor } from '../src/jobs/copies.ts';
import { checkOf, commandOf, planInput } from './support.ts';

const TEST = checkOf(commandOf('test:app'));
const STAGED = { subject: 'index', trees: { index: {} } };
const lockfile = (text) => ({ 'package.json': '{}', 'package-lock.json': text });

const placeOf = (check, setting = {}, request = {}) =>
  copiesFor(planInput(setting), [{ check, key: 'key', files: [], ...request }]);

test.each([
  ['a test runs in the working tree', TEST, {}, undefined],
  ['a test of the index runs in a copy of that', TEST, STAGED, 'index'],
  ['a build runs in a copy', checkOf(commandOf('build:app')), {}, 'worktree'],
  ['a command that edits files does too', checkOf(commandOf('lint:app', { editsFiles: true })), {}, 'worktree'],
  ["so does a test that uses another checkout's packages", TEST, { change: { lender: '/other' } }, 'worktree'],
  ['the comparison of exports needs no copy', checkOf(commandOf('api:app')), STAGED, undefined],
])('%s', (_what, check, setting, tree) => {
  expect(placeOf(check, setting).copy?.tree).toBe(tree);
});

test('a command that edits files shares its copy with no other', () => {
  expect(placeOf(checkOf(commandOf('lint:app', { editsFiles: true }))).copy.owner).toBe('key');
});

test('a check with builds has a spare copy to move to', () => {
  expect(placeOf({ ...TEST, builds: [{ command: commandOf('build:app') }] })).toMatchObject({ spare: { tree: 'worktree' } });
});

test("a copy for a comparison holds nothing recent, unless it has today's code", () => {
  expect(placeOf(TEST, {}, { tree: 'baseline' }).copy.comparedWith).toMatchObject({ holdsRecent: false });
  expect(placeOf(TEST, {}, { tree: 'baseline', hasTodaysCode: true }).copy.comparedWith).toBeUndefined();
});

test.each([
  ['one', true],
  ['two', false],
])('the baseline borrows the installed packages only under the same lockfile: %s', (text, borrows) => {
  const setting = { before: lockfile('one'), now: lockfile(text) };
  expect(placeOf(TEST, setting, { tree: 'baseline' }).copy.borrowsPackages).toBe(borrows);
});

const npmLock = (...entries) => JSON.stringify({ packages: Object.fromEntries(entries) }, null, 2);
const yarnEntry = (head, version) => `${head}:\n  version "${version}"\n`;
const OLD_ENTRY = ['node_modules/a', { version: '1.0.0', dev: true }];

test.each([
  [
    'a new package',
    npmLock(OLD_ENTRY),
    npmLock(['node_modules/a', { version: '1.0.0' }], ['node_modules/b', {}]),
    'as-last-resort',
  ],
  ['a new range', yarnEntry('a@^1.0.0', '1.2.0'), yarnEntry('a@1.x, a@^1.0.0', '1.2.0'), 'as-last-resort'],
  ['an upgrade', npmLock(OLD_ENTRY), npmLock(['node_modules/a', { version: '2.0.0' }]), false],
  ['an upgrade under Yarn', yarnEntry('a@^1.0.0', '1.2.0'), yarnEntry('a@^2.0.0', '2.0.0'), false],
  ['a removal', npmLock(OLD_ENTRY, ['node_modules/b', {}]), npmLock(OLD_ENTRY), false],
])("only a run for proof falls back on today's packages, and only if they just grew: %s", (_what, before, now, borrows) => {
  const setting = { before: lockfile(before), now: lockfile(now) };
  const borrowsFor = (request) => placeOf(TEST, setting, { tree: 'baseline', ...request }).copy.borrowsPackages;
  expect([borrowsFor({ allowsAddedPackages: true }), borrowsFor({})]).toEqual([borrows, false]);
});
