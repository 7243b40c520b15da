import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { editedBodies, wasNeverEntered } from '../src/execution/body-edits.ts';
import { Doubts } from '../src/execution/doubts.ts';
import { FunctionTexts } from '../src/execution/function-texts.ts';
import { sharedVariablesIn } from '../src/execution/shared-variables.ts';
import { encodeSpans, lineOf } from '../src/execution/spans.ts';
import { Timeline } from '../src/execution/timeline.ts';
import { hasUnknownTransform } from '../src/tools/jest/pipeline.ts';

describe('an edit stays inside a body', () => {
  const SOURCE = `import { used, Shape } from './other';
export const first = used(1);
export function pick(list: Shape[], at = 0) {
  return list[at];
}
`;
  const bodiesFor = (before, after) => editedBodies('a.tsx', SOURCE, SOURCE.replace(before, after));

  test.for(['list.at(at)', 'used(list[at] as Shape)', 'list[at] /* the one */'])('as in %s', (body) => {
    expect(bodiesFor('list[at]', body).map(({ from, to }) => [lineOf(from), lineOf(to)])).toEqual([[2, 4]]);
  });

  test.for([
    ['list[at]', 'list[at'],
    ['list[at]', "import('./more')"],
    ['list[at]', "require('./more')"],
    ['list[at]', "import.meta.glob('./*')"],
    ['list[at]', "vi.mock('./other')"],
    ['list[at]', "jest.mock('./other')"],
    ['list[at]', '(exports.more = 1)'],
    ['list[at]', 'new Shape()'],
    ['list[at]', '<b />'],
    ['at = 0', 'at = 1'],
    [', at = 0', ''],
    ['export function', 'export async function'],
    ['used(1);', 'used(1); // the first'],
  ])('but not from %s to %s', ([before, after]) => {
    expect(bodiesFor(before, after)).toBeUndefined();
  });

  test.for([
    'class Square implements Shape {}',
    'export type { Shape };',
    'declare function area(Shape: number): number;',
    'const area = (Shape) => Shape;',
    'const icon = <b Shape="round" />;',
  ])('nor where it is the first to use an import, whose name stands in %s', (code) => {
    const before = `${SOURCE}${code}\n`;
    expect(editedBodies('a.tsx', before, before.replace('list[at]', 'list.at(at)'))).toHaveLength(1);
    expect(editedBodies('a.tsx', before, before.replace('list[at]', 'new Shape()'))).toBeUndefined();
  });
});

test.for([
  ['its own', (fn) => String(fn)],
  ['a new one', (fn) => runInNewContext('Function.prototype.toString').call(fn)],
  ["the runner's", (fn) => Function.prototype.toString.call(fn)],
])("a function's text is seen to be taken through the toString of %s among the realms", ([, textOf]) => {
  const source = '(a) => a + 41';
  const realm = runInNewContext('globalThis');
  const [texts, toString] = [new FunctionTexts(), Reflect.get(Function.prototype, 'toString')];
  const fn = realm.eval(source);
  const isTaken = () => texts.markAsRun([[0, source.length, []]], 'a.js', () => source);
  texts.watch(realm);
  const seen = [isTaken(), textOf(fn), isTaken()];
  texts.stop();
  expect(seen).toEqual([false, source, true]);
  expect(Function.prototype).toHaveProperty('toString', toString);
});

test('a body counts as never entered only if its head was seen not to run', () => {
  const body = { own: '', from: 20, to: 30, inner: [] };
  const around = encodeSpans([
    [0, 5],
    [40, 50],
  ]);
  expect(wasNeverEntered(body, around, encodeSpans([[10, 30]]))).toBe(true);
  expect(wasNeverEntered(body, around, '')).toBe(false);
  expect(wasNeverEntered(body, around, encodeSpans([[20, 30]]))).toBe(false);
  expect(wasNeverEntered(body, encodeSpans([[25, 25]]), encodeSpans([[10, 30]]))).toBe(false);
});

describe('what one test can hand to the next', () => {
  const kindsIn = (text, isOfTests) => sharedVariablesIn('a.ts', text, isOfTests).map(({ kind }) => kind);

  test.for([
    ['let kept; export const get = () => (kept ??= make());', ['memo']],
    ['const kept = new Map(); export function get(k) { if (!kept.has(k)) kept.set(k, make(k)); return kept.get(k); }', ['memo']],
    ['export const get = once(() => make());', ['memo']],
    ['let count = 0; export const next = () => count++;', ['object']],
    ['let handler; export function use(given) { handler = given; }', ['object']],
    ['export function sum(list) { let total = 0; total = add(list); return total; }', []],
  ])('in the source %s', ([text, kinds]) => {
    expect(kindsIn(text, false)).toEqual(kinds);
  });

  test.for([
    ["let order; test('a', () => { order = make(); }); test('b', () => use(order));", ['variable']],
    ["let order; beforeEach(() => { order = make(); }); test('a', () => order.add());", []],
    ['let count = 0; const key = () => `key${count++}`;', ['object']],
    ["const cart = new Cart(); test('a', () => cart.put(1));", ['object']],
    ["import { cart } from './cart'; test('a', () => cart.put(1));", ['object']],
    ["const lib = require('./lib'); test('a', () => lib.sum(1));", []],
    ["import { put } from './cart'; const items = []; test('a', () => put(items, 1));", ['object']],
    ["const lib = require('./cart'); const cart = { items: [] }; test('a', () => lib.put(cart.items));", ['object']],
    ["const { open, put } = require('./cart'); const cart = open(); test('a', () => put(cart));", ['object']],
    ["import { sum } from './cart'; const prices = [1, 2]; test('a', () => sum(prices));", []],
    ["import { sum } from './cart'; const none = []; test('a', () => expect(sum()).toEqual(none));", []],
  ])('in the tests %s', ([text, kinds]) => {
    expect(kindsIn(text, true)).toEqual(kinds);
  });
});

/** Written out, it would set the environment of this very file. */
const AT = '@';

test.for([
  ['expect(sum()).toBe(1)', undefined],
  ['expect(error.stack).toMatch(/x/)', 'it may depend on line numbers'],
  ["expect(log()).toBe('lib.ts:12')", 'it may depend on line numbers'],
  ["import ts from 'typescript'", 'it uses a compiler, which may read any file'],
  [`/** ${AT}jest-environment jsdom*/`, undefined],
  [`// ${AT}vitest-environment   happy-dom`, undefined],
  [`// ${AT}vitest-environment-options { "url": "/" }`, undefined],
  [`/** ${AT}jest-environment ./node-with-server.js */`, 'it names an environment of its own'],
  [`// ${AT}vitest-environment node-with-server`, 'it names an environment of its own'],
  ["import callsites from 'callsites'", 'it may depend on line numbers'],
  ["import { useQuery } from '@tanstack/react-query'", undefined],
  ["import { Session } from 'node:inspector/promises'", "it uses V8's inspector"],
  ["test.extend({ db: [open, { scope: 'worker' }] })", 'it has a fixture that outlives its tests'],
])('the doubt about a test with %s', ([text, doubt]) => {
  const captured = { test: 'a.test.ts', pipeline: '', scripts: [{ path: 'a.test.ts', source: '', functions: [] }] };
  expect(new Doubts((path) => (path === 'a.test.ts' ? text : '')).about([captured], ['a.test.ts'], {})).toBe(doubt);
});

test('quick tests are recorded together, and a part that cannot be cut off from a hook says so', () => {
  let now = 0;
  const timeline = new Timeline(
    0,
    () => 10,
    () => now,
  );
  const run = (id, ms) => {
    timeline.beginTest(id);
    now += ms;
  };
  run(0, 1);
  run(1, 210);
  run(2, 1);
  timeline.beginHooks();
  run(3, 300);
  timeline.beginHooks();
  run(4, 1);
  timeline.end();
  expect(timeline.parts.map(({ tests, crossesSuites, ms }) => [tests, crossesSuites, ms])).toEqual([
    [[], undefined, 0],
    [[0, 1], undefined, 211],
    [[2, 3], true, 301],
    [[4], undefined, 1],
  ]);
});

test.for([
  ["module.exports = { presets: [['@babel/preset-env', { targets: { node: 'current' } }]] };", false],
  ["module.exports = { presets: ['@babel/preset-env'], plugins: ['macros'] };", true],
  ["module.exports = { presets: ['@babel/preset-env', './own'] };", true],
])("Babel's config %s may act on a body: %s", ([config, isUnknown]) => {
  expect(hasUnknownTransform({ transform: [['.', '/app/node_modules/babel-jest/index.js']] }, [config])).toBe(isUnknown);
});
