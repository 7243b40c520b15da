// Breaks are tried by loading a test file again in one process. Nothing that an earlier load leaves may pass for a test's notice.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inLongRun } from '../support/long.ts';
import { Repo } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';

/** Each comment says what the tests make of its line. */
const CODE = `let calls = 0; // pinned
export function sum(a, b) {
  return a + b; // pinned
}
export function keyOf(name) {
  return 'key-' + name; // run
}
export function idOf(name) {
  return 'id-' + name; // run
}
export function tagOf(name) {
  return 'tag-' + name; // run
}
export function count() {
  return ++calls; // pinned
}
export function tell(listener) {
  listener('news'); // pinned
}
export function later(act) {
  setTimeout(act, 60_000); // pinned
}
export function title(name) {
  return 'Dr ' + name; // pinned
}
export function doubled(n) {
${'  n = n * 2; // pinned\n'.repeat(6)}  return n; // pinned
}
export function step(turns) {
  turns.push(1); // run
}
`;
const STORE = `const first = new Map();
export function keep(name, value) {
  if (!first.has(name)) first.set(name, value);
  return first.get(name);
}
`;
const TESTS = `
const listener = spy();
let saved;
test('doubles', () => assert.equal(doubled(1), 64));
test('adds', () => assert.equal(sum(1, 2), 3));
test('agrees with a cache in a module', () => assert.equal(keep('a', keyOf('a')), keyOf('a')));
test('agrees with a cache in a global', () => {
  const id = idOf('a');
  assert.equal((globalThis.id ??= id), id);
});
test('saves', () => void (saved = tagOf('a')));
test('agrees with an earlier test', () => assert.equal(tagOf('a'), saved));
test('passes only once in a load', () => assert.equal(count(), 1));
test('counts the calls of a mock', () => {
  tell(listener);
  assert.equal(listener.mock.calls.length, 1);
});
test('has a snapshot', () => matches(title('No')));
test('would never end', () => {
  for (const turns = []; turns.length < 3; ) step(turns);
});
test('leaves fake timers on', () => {
  const act = spy();
  fakeTimers();
  later(act);
  tick(60_000);
  assert.equal(act.mock.calls.length, 1);
});
`;

const WEAK_CODE = `export function arm(isArmed) {
  if (isArmed) process.env.ARMED = 'yes';
}
${[1, 2, 3, 4].map((n) => `export function f${n}() {\n  return ${n};\n}\n`).join('')}`;
/** A process keeps its variables from load to load, as a package keeps its state. */
const WEAK_TESTS = {
  'has a memo outside the modules': 'assert.equal((process.env.MEMO ??= String(all())), String(all()));',
  'passes once in a process': "all();\nassert.equal((process.env.SEEN += '+'), 'undefined+');",
  'would do harm after a break': 'if (process.env.ARMED) rmSync(PRECIOUS);\narm(false);\nall();',
};

const asCommonJs = (text) =>
  text.replaceAll(/import (\{.*\}|\w+) from (.*);/g, 'const $1 = require($2);').replaceAll('export ', '') +
  `module.exports = { ${(text.match(/(?<=function )\w+/g) ?? []).join(', ')} };\n`;

const mocking = (
  mocker,
) => `const [spy, fakeTimers, tick] = [${mocker}.fn, ${mocker}.useFakeTimers, ${mocker}.advanceTimersByTime];
const matches = (text) => expect(text).toMatchSnapshot();`;
const SNAPSHOT = 'exports[`has a snapshot 1`] = `"Dr No"`;\n';

const withVitest = (tool) => ({
  tools: [tool],
  manifest: { type: 'module', scripts: { test: 'vitest run' }, devDependencies: { vitest: '*' } },
  head: `import { expect, test, vi } from 'vitest';\n${mocking('vi')}`,
  snapshot: SNAPSHOT,
});
const withJest = (tool, link = 'https://jestjs.io/docs/snapshot-testing') => ({
  tools: [tool],
  manifest: { scripts: { test: 'jest' }, jest: { transform: {} } },
  head: mocking('jest'),
  snapshot: `// Jest Snapshot v1, ${link}\n${SNAPSHOT}`,
  convert: asCommonJs,
});
const withNode = (major, type = 'module') => ({
  major,
  manifest: { type, scripts: { test: 'node --test' } },
  head: `import { mock, test } from 'node:test';
const [spy, fakeTimers, tick] = [() => mock.fn(), () => mock.timers.enable({ apis: ['setTimeout'] }), (ms) => mock.timers.tick(ms)];
const matches = (text) => assert.equal(text, 'Dr No');`,
  convert: type === 'module' ? undefined : asCommonJs,
});

const RUNNERS = [
  ['node:test', withNode()],
  ['Jest 30', withJest('newer:jest')],
  ...inLongRun(
    ['Jest 29', withJest('older:jest', 'https://goo.gl/fbAQLP')],
    ['Vitest 1', withVitest('older:vitest')],
    ['Vitest 2', withVitest('between:vitest')],
    ['Vitest 3', withVitest('middle:vitest')],
    ['Vitest 4', withVitest('vitest')],
    ['Vitest 5', withVitest('newest:vitest')],
    ['node:test and CommonJS', withNode(undefined, 'commonjs')],
    ['Node 22', withNode(22)],
    ['Node 24 and CommonJS', withNode(24, 'commonjs')],
    ['Node 26', withNode(26)],
  ),
];

function repoWith({ tools, major, manifest, head, convert = (text) => text }, code, tests) {
  const repo = Repo.of({ 'package.json': manifest, 'store.js': convert(STORE), 'precious.txt': 'kept' }, tools);
  if (major) repo.onNode(major);
  delete repo.env.OGUARD_PROOF_BUDGET;
  const start = `import assert from 'node:assert';
import { rmSync } from 'node:fs';
import { ${code.match(/(?<=function )\w+/g).join(', ')} } from './code.js';
import { keep } from './store.js';
${head}
const PRECIOUS = ${JSON.stringify(join(repo.dir, 'precious.txt'))};
`;
  return repo.write({ 'code.js': convert(code), 'code.test.js': convert(start + tests) });
}

const linesOf = ({ changed_lines }) => changed_lines.files[0].lines;

inRings.each(RUNNERS)('with %s, each load has its own modules, globals, mocks, timers and snapshots', async (_name, runner) => {
  const repo = repoWith(runner, CODE, TESTS);
  if (runner.snapshot) repo.write({ '__snapshots__/code.test.js.snap': runner.snapshot });
  const lines = linesOf(await repo.final());
  expect(lines.map(({ state }) => state)).toEqual(CODE.match(/(?<=\/\/ )\w+/g));
  // Jest's loads need no process of their own in any case.
  const processes = repo.launches().filter((line) => /code\.test\.js$|forks\.js|tinypool/.test(line));
  expect(processes.length).toBeLessThan(lines.flatMap(({ breaks }) => breaks).length);
});

const WEAK_CASES = RUNNERS.filter(([name]) => /^(Jest 30|Vitest 4|node:test)$/.test(name)).flatMap(([name, runner]) =>
  Object.keys(WEAK_TESTS).map((title) => [name, title, runner]),
);

test.each(inLongRun(...WEAK_CASES))('with %s, a test that %s pins nothing', async (_name, title, runner) => {
  const tests = `const all = () => [f1(), f2(), f3(), f4()];\ntest('is weak', () => {\n${WEAK_TESTS[title]}\n});\n`;
  const repo = repoWith(runner, WEAK_CODE, tests);
  const lines = linesOf(await repo.final()).slice(-4);
  expect(lines.map(({ breaks }) => breaks[0].outcome)).toEqual(Array(4).fill('unnoticed'));
  expect(repo.read('precious.txt')).toBe('kept');
});
