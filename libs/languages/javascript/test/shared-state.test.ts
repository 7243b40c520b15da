import { expect, test } from 'vitest';
import { setupTestsAmong } from '../src/checks/tests/setup-tests.ts';
import { withKeptResults } from '../src/execution/kept-results.ts';
import { encodeSpans, overlaps } from '../src/execution/spans.ts';
import { folderWith } from './builders.ts';

const TEST = "describe('a', () => { before(() => {}); it('b', () => {}); });";

test.each([
  ['a helper that only exports', "'use strict';\nconst a = require('a');\nexports.make = () => a;", TEST, []],
  ['a helper that sets a global', "global.expect = require('chai').expect;", TEST, ['a.ts']],
  ['a hook outside any suite', TEST, `afterEach(() => {});\n${TEST}`, ['b.ts']],
  ['a hook of the exports interface', 'module.exports = { beforeEach() {}, a: { b() {} } };', TEST, ['a.ts']],
  ['a plugin that one file installs', TEST, `import chai from 'chai';\nchai.use(plugin);\n${TEST}`, ['b.ts']],
  ['should, which one file loads', `var should = require('should');\n${TEST}`, TEST, ['a.ts']],
  ['globals that a file declares for TypeScript', `declare const describe: any, it: any;\n${TEST}`, TEST, []],
  ['a setting that every file makes', `require('should');\n${TEST}`, `require('should');\n${TEST}`, []],
  ["a test file's own work as it loads", `const app = make();\napp.use(log);\nwrite('a');\n${TEST}`, TEST, []],
])('which test files load in every run, with %s', (_name, a, b, expected) => {
  const files = { 'a.ts': a, 'b.ts': b };
  const place = { dir: folderWith(files), tree: { files: new Map(Object.entries(files)) }, memos: { get() {}, put() {} } };
  expect(setupTestsAmong(Object.keys(files), place, { id: 'test' })).toEqual(expected);
});

test('a file that may be handed a kept result counts as running what made it', () => {
  const [READ, WRITE, BUILD] = [10, 20, 30];
  const ran = (...places) => ({ spans: { 'table.js': encodeSpans(places.map((place) => [place, place])) }, detail: {} });
  const executed = { first: ran(READ, WRITE, BUILD), second: ran(READ), third: ran(1) };
  const widened = withKeptResults(Object.keys(executed), executed, () => [{ reads: [READ], writes: [WRITE] }]);
  expect(Object.keys(widened)).toEqual(['second']);
  expect(overlaps(widened.second.spans['table.js'], BUILD, BUILD)).toBe(true);
});
