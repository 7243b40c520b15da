import { expect, test } from 'vitest';
import { keepsToItself, mayKeepState } from '../src/syntax/tests/self-contained.ts';

test.each([
  "'use strict';\nconst assert = require('node:assert');\nconst { add } = require('../add');\nit('a', () => assert.equal(add(1), 1));",
  "import { expect, test } from 'bun:test';\nimport * as lib from './lib';\ntest('a', () => expect(lib.add(lib.ONE)).toBe(1));",
  "const { expect } = require('chai');\ndescribe('a', function () { let n; beforeEach(() => { n = 1; }); it('b', () => expect(n).to.be.ok); });",
  "const fs = require('fs');\nfs.appendFileSync(process.env.LOG, __filename);",
  "exports.add = (a, b) => { if (typeof a !== 'number') throw new TypeError('no'); return Math.max(a + b, -Infinity) * Math.PI; };",
  'export function sum(list: Item[], { from = 0 } = {}): Total { let all = from; for (const each of list) all += each.n; return all; }',
  'export class Fault extends Error {}\nexport const isList = (value) => value instanceof Array;',
])('keeps to itself: %s', (text) => expect(keepsToItself('a.ts', text)).toBe(true));

test.each([
  'global.rate = 2;',
  'total = 1;',
  'it("a", () => expect(rate).toBe(2));',
  'process.env.TZ = "UTC";',
  'delete process.env.TZ;',
  '[process.env.A] = ["1"];',
  '({ a: Math.random } = other());',
  'const { env } = process; env.A = "1";',
  'const set = (to) => (to.A = 1); set(process.env);',
  'Object.assign(Math, { random: () => 1 });',
  '(Date as any).now = () => 1;',
  'process.chdir("/");',
  '[].constructor.prototype.last = 1;',
  'setInterval(() => {}, 1);',
  'const sinon = require("sinon");',
  'const { inspect } = require("node:util");',
  'const fs = require("fs"); fs.readFileSync = () => "";',
  'require("fs").readFileSync = () => "";',
  'const chai = require("chai"); chai.use(() => {});',
  'import { use as add } from "chai"; add(() => {});',
  'import { mock } from "bun:test"; mock.module("./a", () => ({}));',
  'import { spyOn } from "bun:test"; spyOn({}, "a");',
  'import "./set-up";',
  'require("./set-up");',
  'const lib = require("./lib"); lib.add = () => 1;',
  'const lib = require("./lib"); const stub = (of) => (of.add = 1); stub(lib);',
  'const name = "./a"; const lib = require(name);',
  'await import("./a");',
  'delete require.cache.a;',
  'exports.next = () => exports.count++;',
  'export * from "express";',
  'const broken = (',
])('may meet other files: %s', (text) => expect(keepsToItself('a.ts', text)).toBe(false));

test.each([
  [
    "'use strict';\nconst { a } = require('./a');\nconst ONE = 1;\nfunction b(n) { return a(n) + ONE; }\nmodule.exports = { b, c: () => 2 };",
    false,
  ],
  ['import { a } from "./a";\nexport const b = (n: number) => a(n);\nexport class C { n = 0; up() { this.n++; } }', false],
  ['let n = 0;\nexport const next = () => ++n;', true],
  ['const items = [];\nexports.put = (item) => items.push(item);', true],
  ['module.exports = { items: [] };', true],
  ['module.exports = { n: 0, up() { this.n++; } };', true],
  ['export function f() { f.calls = 1; }', true],
  ['export class C { static all = []; }', true],
  ['export const WORD = /a/g;', true],
  ['export default new Map();', true],
])('%s may keep state: %s', (text, expected) => expect(mayKeepState('a.ts', text)).toBe(expected));
