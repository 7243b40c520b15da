import { expect, test } from 'vitest';
import { outlineFile } from '../src/symbols/outline.ts';

const differing = (before, after, path = 'a.ts') =>
  ['code', 'runtime', 'declarations']
    .filter((view) => outlineFile(path, before)[view] !== outlineFile(path, after)[view])
    .join(' ');

test.each([
  ['export const a = "x"', "// Why.\nexport const a = ('x');", ''],
  ['f(1)', '/* @__PURE__ */ f(1)', 'code'],
  ['// @ts-ignore\na();\nb();', 'a();\n// @ts-ignore\nb();', 'code'],
  ['const s = `a b`', 'const s = `a  b`', 'code runtime declarations'],
  ['const r = /a/', 'const r = /b/', 'code runtime declarations'],
  ['const n = 1n', 'const n = 2n', 'code runtime declarations'],
  ['a?.b', 'a.b', 'code runtime declarations'],
  ['function f(): number { return 1 }', 'function f(): number { return 2 }', 'code runtime'],
  ['function f() { return 1 }', "function f() { return '1' }", 'code runtime declarations'],
  ['const f = () => { a() }', 'const f = () => { b() }', 'code runtime'],
  ['const f = () => { a() }', 'const f = () => { throw a() }', 'code runtime declarations'],
  ['function* f() { yield 1 }', "function* f() { yield '1' }", 'code runtime declarations'],
  ['class A { x; constructor() { this.x = 1 } }', "class A { x; constructor() { this.x = '' } }", 'code runtime declarations'],
  ['class A { x = 0; constructor() { this.x = 1 } }', 'class A { x = 0; constructor() { this.x = 2 } }', 'code runtime'],
  ['class A { constructor(x: 1) {} }', 'class A { constructor(private x: 1) {} }', 'code runtime declarations'],
  ['export const f = (a: string) => a', 'export const f = <T>(a?: T) => a! as T', 'code declarations'],
  ['export const a = 1', "import type { B } from 'b';\nexport interface C {}\nexport const a = 1", 'code declarations'],
  ['enum E { A }', 'enum E { A = 1 }', 'code runtime declarations'],
])('%j against %j differs in: %s', (before, after, views) => {
  expect(differing(before, after)).toBe(views);
});

test("JavaScript's comments are part of its declarations", () => {
  expect(differing('/** @type {1} */ export let a', '/** @type {2} */ export let a', 'a.js')).toBe('declarations');
});

test('symbols and exports are named, in both module systems', () => {
  const { symbols, exports } = outlineFile(
    'a.js',
    'export class A { m() {} }\nconst b = 1;\nexport { b as c };\nexports.d = 1;\nmodule.exports = { e };',
  );
  expect([Object.keys(symbols), Object.keys(exports)]).toEqual([
    ['A', 'A.m', 'b', 'exports.d', 'module.exports'],
    ['A', 'c', 'd', 'e'],
  ]);
});

test.each([
  ['only a typed body uses it', 'export function f(): number { return own() }', false],
  ['only another such function uses it', 'const next = () => own(); export const f = (): number => next();', false],
  ['a type is inferred from it', 'const next = () => own(); export const f = () => next();', true],
  ['a type names it', 'export type T = ReturnType<typeof own>;', true],
  ['it is exported by its name', 'export { own };', true],
  ['a pattern takes from it', 'const { length } = own; export const n = length;', true],
  ['the file is a script', 'function f(): number { return own() }', true],
])("a module's own function, where %s, is a declaration or not", (_where, rest, counts) => {
  const [before, after] = ['1', "'1'"].map((value) => outlineFile('a.ts', `function own() { return ${value} }\n${rest}`));
  expect(before.declarations !== after.declarations).toBe(counts);
});

test.each([
  ['export class A {}', '@Module({ providers: [B] })\n', '@Module({ providers: [] })\n'],
  ['export default class A {}', "@Controller('a') ", "@Controller('b') "],
  ['export class A {}', '@Injectable()\n', ''],
  ['class A {}', '@first @second ', '@second @first '],
])('an earlier outline hides no edit to the decorators before `%s`', (declaration, before, after) => {
  const earlier = outlineFile('a.ts', before + declaration);
  const outline = outlineFile('a.ts', after + declaration, earlier);
  expect(outline).toEqual(outlineFile('a.ts', after + declaration));
  expect(outline.runtime).not.toBe(earlier.runtime);
});
