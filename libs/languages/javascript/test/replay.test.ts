import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { addProbes } from '../src/breaks/add-probes.ts';
import { isPlausible } from '../src/replay/cell/numbers.ts';
import { pathsFor } from '../src/replay/cell/paths.ts';
import { queueOf } from '../src/replay/cell/queue.ts';
import { keysFor, stringsFor } from '../src/replay/cell/strings.ts';
import { planReplay } from '../src/replay/plan/plan-replay.ts';
import { Recorder } from '../src/replay/record.ts';
import { Seeds } from '../src/replay/seeds.ts';
import { showDifference } from '../src/replay/show.ts';
import { capture } from '../src/replay/values/capture.ts';
import { firstDifference } from '../src/replay/values/differ.ts';
import { Printer } from '../src/replay/values/print.ts';

const valueOf = (live) => capture(live, { room: 100 });

/** `before` has only the files that differ. */
function planOf(before, now) {
  const sources = {
    read: (path) => now[path],
    importersOf: (path) => Object.keys(now).filter((each) => now[each].includes(`'./${path}'`)),
    leadsTo: (_from, specifier) => [specifier.slice(2)],
  };
  const files = Object.entries(before).map(([path, text]) => ({ path, oldPath: path, before: text }));
  return planReplay(sources, files, 'refactor');
}

describe('what is compared', () => {
  const USES_HALF = "import { half } from './b.js';\nexport const f = (x) => half(x);";
  test.each([
    [
      'a private helper, and its caller',
      { 'a.js': 'const h = (x) => x + x;\nexport const f = (x) => h(x);\nexport const g = () => 1;' },
      { 'a.js': 'const h = (x) => x * 2;\nexport const f = (x) => h(x);\nexport const g = () => 1;' },
      ['h: h', 'f: h'],
    ],
    [
      'only the caller of a helper that changed with it',
      { 'a.js': 'const h = (x) => x;\nexport const f = (x) => h(x) * 2;' },
      { 'a.js': 'const h = (x) => x * 2;\nexport const f = (x) => h(x);' },
      ['f: f,h'],
    ],
    [
      'a function that moved',
      { 'a.js': 'export const half = (x) => x / 2;\nexport const f = (x) => half(x);', 'b.js': undefined },
      { 'a.js': USES_HALF, 'b.js': 'export const half = (x) => x * 0.5;' },
      ['f: f,half', 'half: half'],
    ],
    [
      'the reader of a table, through a barrel',
      { 't.js': 'export const T = [1];' },
      {
        't.js': 'export const T = [2];',
        'all.js': "export * from './t.js';",
        'a.js': "import { T } from './all.js';\nexport const f = (i) => T[i];",
      },
      ['f: T'],
    ],
    [
      'a CommonJS export that is written in another way',
      { 'a.js': 'exports.f = function (x) { return x + x; };' },
      { 'a.js': 'function twice(x) { return x * 2; }\nmodule.exports = { f: twice };' },
      ['twice: twice'],
    ],
    [
      'nothing where the parameters changed places, or only types changed',
      { 'a.ts': 'export const f = (a, b) => a - b;\nexport const g = (x) => x;' },
      { 'a.ts': 'export const f = (b, a) => a - b;\nexport const g = (x: number) => x;' },
      [],
    ],
  ])('%s', (_title, before, now, expected) => {
    const { subjects, callables, changed } = planOf(before, now);
    const found = subjects.map(
      ({ callable, reaches }) => `${callables[callable].name}: ${reaches.map((index) => changed[index].name).join()}`,
    );
    expect(found).toEqual(expected);
  });
});

test.each([
  ['(options || {}).size', 'nullable', 'options'],
  ["options && typeof options === 'object' ? 1 : 2", 'nullable', 'options'],
  ['/[$&]/.test(options)', 'strings', '$'],
  [String.raw`/a\|b/.test(options)`, 'strings', '|'],
  ['Object.create(null)[options]', 'traits', 'own-keys'],
])('old code with %s puts among its %s %s', (old, hint, expected) => {
  const [before, now] = [old, 'options.size'].map((body) => ({ 'a.js': `export const f = (options) => ${body};` }));
  expect(planOf(before, now).subjects[0].hints[hint]).toContain(expected);
});

/** The seeds of the first subject when `calls` run, as source text. */
function recorded(code, calls, mask = (text) => text) {
  const { recorders, callables } = planOf({ 'a.js': code.replace('/*new*/', '0,') }, { 'a.js': code });
  const lines = new Set(code.split('\n').map((_, index) => index + 1));
  let id = 0;
  const { text } = addProbes('a.js', code, lines, () => ++id, recorders.get('a.js'));
  const seeds = new Seeds();
  const probes = { trial: {}, whereabouts: '', note: (said) => seeds.add([{ ...said, file: 'a.test.js' }]) };
  runInNewContext(`${text}\n${calls}`, { exports: {}, process: { __oguardRecord: new Recorder(probes).record } });
  const printer = new Printer(callables);
  return seeds
    .of({ callable: 0, methods: [] }, mask)
    .map(({ steps }) =>
      steps.map((step, at) => printer.call(0, at > 0 ? '' : undefined, step, step.args?.map(printer.value))).join(' '),
    );
}

test.each([
  [
    'exports.f = ({ a, b: { c }, } = {}, [d]) => (/*new*/ a);',
    'exports.f({ a: 1, b: { c: 2, e: 3 }, g: 4 }, [5])',
    'f({ a: 1, b: { c: 2, e: 3 }, g: 4 }, [5])',
  ],
  [
    'exports.f = function (a) { "use strict"\n a.push((/*new*/ 2)); };',
    'exports.f([1], new Set([NaN]))',
    'f([1], new Set([NaN]))',
  ],
  ['exports.f = (a) => ({ add: (b) => (/*new*/ a + b) });', 'exports.f(1).add(2)', 'f(1) .add(2)'],
  [
    'exports.C = class C extends Array { get top() { return /*new*/ 1; } _hidden() {} };',
    'const c = new exports.C(2); c._hidden(); c.top',
    'new C(2) .top',
  ],
  [
    'function P(a) {}\nP.prototype.m = function (b) { return /*new*/ b; };\nexports.P = P;',
    'new P(1).m((x) => x * 2)',
    'new P(1) .m((x) => x * 2)',
  ],
])('the calls of %s are recorded as they were made', (code, calls, expected) => {
  expect(recorded(code, calls)).toEqual([expected]);
});

test('the only call with a number is kept among many with strings', () => {
  const calls = "for (let i = 10; i < 45; i++) exports.f({ id: 'a' + i });\nexports.f({ id: 'a10', minimum: 18 });";
  const seeds = recorded('exports.f = (a) => (/*new*/ a);', calls);
  expect(seeds).toHaveLength(25);
  expect(seeds).toContain("f({ id: 'a10', minimum: 18 })");
});

test('zero, false and the empty string are tried first, however many variations there are', () => {
  const others = Array.from({ length: 500 }, (_, index) => index + 1);
  const first = [...others, 0, '', false].map((value) => ({ value }));
  const values = queueOf([{ seed: 'seed', first, rest: [{ value: -7 }] }], 10).map(([, { value }]) => value);
  expect(new Set(values.slice(0, 3))).toEqual(new Set([0, '', false]));
  expect(values.slice(0, 10)).toContain(-7);
  expect(values).toHaveLength(504);
});

test('a private string is replaced before it can be varied', () => {
  const mask = (text) => text.replace('s3cret', '***');
  expect(recorded('exports.f = (a) => (/*new*/ a);', "exports.f({ key: 'k-s3cret', name: 'Ann' })", mask)).toEqual([
    "f({ key: 'x-x1xxxx', name: 'Ann' })",
  ]);
});

test.each([
  [0.1 + 0.2, 0.3, undefined],
  [`${0.1 + 0.2} kg`, '0.3 kg', undefined],
  [0, -0, undefined],
  [{ a: 1, b: undefined, c: 2 }, { c: 2, a: 1 }, undefined],
  [new Set([1, 2]), new Set([2, 1]), undefined],
  [2 ** 52, 2 ** 52 + 1, []],
  [null, undefined, []],
  [new Date(1), new Date(2), []],
  [{ a: [1, 2] }, { a: [1, 2.01] }, ['a', 1]],
  [[1], [1, undefined], ['length']],
  [Object.create(null), {}, ['toString']],
  [Object.create(Object.create(null)), Object.create(null), undefined],
])('%o and %o differ at %o', (before, now, keys) => {
  expect(firstDifference(valueOf(before), valueOf(now), { reshaped: [], isRead: () => true })).toEqual(keys);
});

test.each([
  ['Unknwon encoding', 'Unknown encoding', undefined],
  ['An error occured', 'An error occurred', undefined],
  ['Unknown encoding', 'Unknown encodings', []],
  ['Above the minimum', 'Above the maximum', []],
  ['Not from here', 'Not form here', []],
])('the errors %j and %j differ at %o', (before, now, keys) => {
  const thrown = (message) => ({ is: 'thrown' as const, name: 'Error', message, isAccident: false });
  expect(firstDifference(thrown(before), thrown(now), { reshaped: [], isRead: () => true })).toEqual(keys);
});

test.each([
  [-1, 'retryCount', [], false],
  [-1, 'retryCount', ['signs'], true],
  [-1, 'price', [], true],
  [0.5, 'price', [], false],
  [0.5, 'price', ['rounds'], true],
  [0.5, 'seconds', ['rounds'], false],
  [0.5, 'seconds', ['rounds', 'rounds-elsewhere'], true],
  [13, 'month', [], false],
])('%d as %s, in code that has %j, is plausible: %s', (number, name, traits, expected) => {
  expect(isPlausible(number, name, [2], { traits, optional: [] })).toBe(expected);
});

test('a change to an argument is shown as a test for node:test', () => {
  const callables = [{ name: 'rank', isClass: false, address: { path: 'src/rank.ts', exported: 'default' } }];
  const difference = { what: 'argument', step: 0, index: 0, keys: [], before: ["it's", 'a'], now: ['a', "it's"] };
  const found = { steps: [{ name: '', args: [["it's", 'a']] }], difference, isAsync: false, testFile: 'test/rank.test.ts' };
  const neighbour = { tool: 'node-test', path: found.testFile, text: "import rank from '../src/rank.ts';" };
  expect(showDifference({ callables, aliases: [] }, 0, found, neighbour).test).toBe(`import assert from 'node:assert/strict';
import { test } from 'node:test';
import rank from '../src/rank.ts';

test('rank behaves as it did', () => {
  const input = ['it\\'s', 'a'];
  rank(input);
  assert.deepEqual(input, ['it\\'s', 'a']);
});`);
});

test('quotes and brackets are tried with nothing between them', () => {
  const { first } = stringsFor('a="b c" (d e)', [], { strings: [], numbers: [], traits: [] });
  expect(first).toEqual(expect.arrayContaining(['a="" (d e)', 'a="b c" ()']));
});

test('a key with marks is tried without each of them, and a plain name is kept', () => {
  expect([keysFor('a/*'), keysFor('max-age'), keysFor('*')]).toEqual([['a*', 'a/'], [], []]);
});

test('a path into an object of the input is tried up to its ends and beyond, and no other string is', () => {
  const values = [valueOf({ user: { name: 'Ann' } })];
  expect(pathsFor('#/user', values)).toEqual(['#/user/name', '#/user/name/length', '#/user/name/a']);
  expect(pathsFor('user.name', values)).toContain('user.name.length');
  expect([pathsFor('user.txt', values), pathsFor('user', values), pathsFor('/', values)]).toEqual([[], [], []]);
});
