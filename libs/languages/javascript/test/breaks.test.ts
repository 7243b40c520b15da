import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { addProbes } from '../src/breaks/add-probes.ts';
import { replacementFor, variantsFor, WAYS } from '../src/breaks/variants.ts';
import { typeOf } from '../src/experiments/probes.ts';

function probed(text, { path = 'a.js', lines = text.split('\n').map((_, index) => index + 1) } = {}) {
  let id = 0;
  return addProbes(path, text, new Set(lines), () => ++id);
}

/** What `main()` gives or throws, with a probe function as an experiment would set it. */
async function outcomeOf(text, probe) {
  try {
    const context = { process: { __oguardProbe: probe }, console: { log() {} }, module: {}, exports: {} };
    return JSON.stringify([await runInNewContext(`${text}\n;main()`, context, { timeout: 1000 })]);
  } catch (error) {
    return `throws ${error.name}`;
  }
}

function edited(text, { span }, replacement) {
  const offset = (line, column) => text.split('\n', line - 1).reduce((sum, each) => sum + each.length + 1, column);
  return text.slice(0, offset(span.line, span.column)) + replacement + text.slice(offset(span.endLine, span.endColumn));
}

const PROGRAMS = {
  branches: `function price(n, member = false) {
  if (n < 0) throw new RangeError('negative')
  else if (n === 0) return 0
  const rate = member ? 0.9 : n > 10 && n < 99 ? 0.95 : 1
  return n * rate
}
const main = () => [price(0), price(5, true), price(20)]`,
  'loops and labels': `function main() {
  'use strict'
  let out = []
  rows: for (const row of [[1, 2], [3, 4]])
    for (const cell of row) {
      if (cell === 2) continue rows
      out.push(\`\${cell}!\`)
    }
  switch (out.length) { case 3: out = out.concat('three'); break; default: out = [] }
  return out
}`,
  'objects, chains and classes': `class Base { constructor(size) { this.size = size } }
class Box extends Base {
  label = 'box'
  constructor(size) { super(size + 1); this.items = [] }
  get full() { return this.items.length >= this.size }
}
const wrap = (name) => ({ name, tags: name?.split('').map((each) => each.toUpperCase()), ...{ more: true } })
function main() {
  const words = ['a', '', 'bc']
    .filter((word) => word !== '')
    .map(wrap)
  return { words, full: new Box(0).full, label: new Box(1).label, named: wrap.name, none: wrap(undefined).tags ?? null }
}`,
  'promises and generators': `function* count(to) { for (let n = 1; n <= to; n++) yield n }
const later = async (value) => value
async function main() {
  const total = await later([...count(3)].length)
  try { JSON.parse('{') } catch (error) { console.log(error) ; return later({ total }) }
}`,
};
PROGRAMS['Windows line endings'] = PROGRAMS.branches.replaceAll('\n', '\r\n');

describe.each(Object.entries(PROGRAMS))('%s', (_name, text) => {
  const file = probed(text);

  test('probes change nothing, whether or not an experiment is on', async () => {
    const plain = await outcomeOf(text);
    expect(plain).not.toMatch(/^throws/);
    expect([await outcomeOf(file.text), await outcomeOf(file.text, (_id, value) => value)]).toEqual([plain, plain]);
  });

  test('each break, turned on, does what its text does', async () => {
    const seen = new Map();
    await outcomeOf(file.text, (id, value, isEntry) => {
      seen.set(id, new Set([...(seen.get(id) ?? []), ...(isEntry ? [] : [typeOf(value)])]));
      return value;
    });
    const breaks = file.sites.flatMap((site) =>
      (seen.has(site.id) ? variantsFor(site.kind, seen.get(site.id)) : []).map((variant) => [site, variant]),
    );
    expect(breaks.length).toBeGreaterThan(8);
    for (const [site, variant] of breaks) {
      const way = WAYS[variant];
      const probe = (id, value, isEntry) => (id !== site.id ? value : isEntry ? !way.keepsOriginal : way.value(value));
      const replacement = replacementFor(site, variant);
      expect(await outcomeOf(file.text, probe), `${site.original} -> ${replacement}`).toBe(
        await outcomeOf(edited(text, site, replacement)),
      );
    }
  });
});

const linesOf = (file) => file.lines.map(({ line, sites }) => (sites.length > 0 ? line : `${line} unbroken`));

test('types, imports, headers and brackets cannot run, and logging is never broken', () => {
  const text = `import { a } from './a';
const b = require('b');
interface Order { id: string }
export enum Kind { One = 1 }
export function total(order: Order): number {
  console.log(
    order.id,
  );
  return a(
    b,
  );
}
module.exports = { total };`;
  expect(linesOf(probed(text, { path: 'a.ts' }))).toEqual(['6 unbroken', 9, 10]);
});

test('a check for the test environment is never turned round', () => {
  const text = "const url = process.env.NODE_ENV === 'test' ? local : remote;\nif (!isTest)\n  send(url);";
  expect(linesOf(probed(text))).toEqual(['1 unbroken', '2 unbroken', 3]);
});

test('only the changed lines get probes, and only the functions around them', () => {
  const file = probed('function a() {\n  return 1;\n}\nfunction b() {\n  x();\n  return 2;\n}', { lines: [6] });
  expect(file.functions.map(({ name }) => name)).toEqual(['b']);
  expect(file.sites.map(({ kind, original }) => `${kind} ${original}`)).toEqual(['body {\n  x();\n  return 2;\n}', 'value 2']);
});

test('an element can be taken out of its parent', () => {
  const file = probed('const A = ({ n }) => (\n  <ul>\n    <li>{n}</li>\n    text\n  </ul>\n);', { path: 'a.tsx' });
  expect(linesOf(file)).toEqual([2, 3, '4 unbroken']);
  expect(
    replacementFor(
      file.sites.find(({ kind }) => kind === 'element'),
      'null',
    ),
  ).toBe('{null}');
});

test('a script keeps its first line, and a compiler is told not to check the probes', () => {
  expect(probed('#!/usr/bin/env node\nrun(1);', { path: 'cli.ts' }).text).toMatch(/^#!\/usr\/bin\/env node\n\/\/ @ts-nocheck\n/);
});

test.each([
  ['throw new Error(`bad ${n}`)', true],
  ['logger.warn(n)', true],
  ['return null', true],
  ['return reject(new Error())', true],
  ['return n * 2', false],
  ['return n', true],
  ['return MOST', false],
  ['return Math.log(n)', false],
  ['save(n)', false],
  ['return logs.filter(isOld)', false],
  ['const never = n;\n throw new Error(never)', true],
  ['error.code = n;\n throw error', true],
  ['state.code = n;\n throw error', false],
])('a branch with %s is minor: %s', (statement, isMinor) => {
  const file = probed(`function f(n) {\n  if (n) {\n    ${statement};\n  }\n}`, { lines: [3] });
  expect(file.blocks.map((block) => block.isMinor)).toEqual([isMinor]);
});

test('the work that is handed to a tracer counts, and so does an edit inside a template', () => {
  expect(linesOf(probed("tracer.span('a', () => {\n  save(1);\n});", { lines: [2] }))).toEqual([2]);
  for (const tag of ['', 'sql'])
    expect(linesOf(probed(`run(${tag}\`select\n  where paid\n\`);`, { lines: [2, 3] }))).toEqual(['2 unbroken']);
});

test('decorators may stand before an export', () => {
  const text = '@Part({ a: 1 })\nexport class A extends mix(B) {\n  accessor size = 1;\n}';
  expect(linesOf(probed(text, { path: 'a.ts' }))).toEqual([2, 3]);
});

test.each([
  ['/* c8 ignore next */\nif (a) {\n  b();\n}\nc();', [2, 3]],
  ['/* node:coverage ignore next 2 */\na();\nb();\nc();', [2, 3]],
  ['// istanbul ignore else\nif (a)\n  b();\nelse\n  c();', [5]],
  ['a();\n/* v8 ignore start */\nb();\n/* v8 ignore stop */\nc();', [3]],
  ["if (process.platform === 'win32')\n  a();\nb();", [2]],
  ['if (require.main === module)\n  main();', [2]],
  ['if (isWinner)\n  pay();', []],
])('in %j, no test is expected to run the lines %j', (text, lines) => {
  expect(probed(text).blocks.flatMap(({ line, isExcused }) => (isExcused ? line : []))).toEqual(lines);
});

test('a file that does not parse, and a component, take no probes', () => {
  expect([probed('const = 1'), probed('<script>let a = 1</script>', { path: 'A.vue' })]).toEqual([undefined, undefined]);
});
