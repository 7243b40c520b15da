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
