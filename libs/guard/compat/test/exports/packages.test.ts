import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { compare, compareSource } from './pairs.ts';

const told = ({ changes, unknowns }) => [
  ...changes.map(({ effect, name }) => `${effect} ${name}`),
  ...unknowns.map(({ reason }) => reason),
];
const TSCONFIG = { 'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }' };

test('a command counts by its name, wherever its file is', () => {
  const files = (bin, source = 'src/cli.ts') => ({
    'package.json': JSON.stringify({ name: '@x/tool', bin }),
    [source]: 'run();',
  });
  const before = files('dist/cli.js');
  expect(told(compare(before, files({ tool: 'dist/main.js' }, 'src/main.ts')))).toEqual([]);
  expect(told(compare(before, files({ other: 'dist/cli.js' })))).toEqual(['breaking tool', 'compatible other']);
  expect(told(compare(before, files('dist/cli.js', 'src/main.ts')))).toEqual(['breaking tool']);
});

test('a library with no manifest is known by its tsconfig paths', () => {
  const files = (paths, source) => ({
    'tsconfig.base.json': JSON.stringify({ compilerOptions: { lib: ['es2022'], paths } }),
    'libs/tax/project.json': '{}',
    'libs/tax/src/index.ts': source,
  });
  const paths = { '@shop/tax': ['libs/tax/src/index.ts'] };
  const before = files(paths, 'export const a = 1, b = 2;');
  expect(told(compare(before, files(paths, 'export const a = 1;'), 'libs/tax'))).toEqual(['breaking b']);
  expect(told(compare(before, files({}, 'export const a = 1, b = 2;'), 'libs/tax'))).toEqual(['breaking @shop/tax']);
});

test('a type from another package of the workspace is read from its source', () => {
  const files = (members) => ({
    ...TSCONFIG,
    'core/package.json': '{ "name": "core", "types": "dist/index.d.ts" }',
    'core/src/index.ts': `export interface Order { ${members} }`,
    'api/package.json': '{ "name": "api", "types": "dist/index.d.ts" }',
    'api/src/index.ts': "import type { Order } from 'core'; export declare function find(): Order;",
  });
  expect(told(compare(files('id: 1; total: 2'), files('id: 1'), 'api'))).toEqual(['breaking Order.total']);
});

test('a declaration that two entry points offer under different namespaces is told once', () => {
  const files = (parameters) => ({
    ...TSCONFIG,
    'package.json': '{ "name": "pkg", "exports": { ".": "./index.ts", "./core": "./core.ts" } }',
    'index.ts': "export * as core from './core';",
    'core.ts': `export function f(${parameters}): void {}`,
  });
  expect(told(compare(files(''), files('a: 1')))).toEqual(['breaking f']);
});

test('a re-export that is left dangling is gone, and one from a new path that is not tracked is unknown', () => {
  const files = (from, source) => ({
    ...TSCONFIG,
    'package.json': '{ "name": "pkg", "exports": "./index.ts" }',
    'index.ts': `export { a } from './${from}';`,
    'a.ts': source,
  });
  const before = files('a', 'export const a = 1;');
  expect(told(compare(before, files('a', 'export const b = 1;')))).toEqual(['breaking a']);
  expect(told(compare(before, files('generated', '')))).toEqual([
    'a could not be compared: it changed, and a from ./generated cannot be found.',
  ]);
});

test.each([
  ['index.d.ts', "import type { P } from 'peer';\nexport function a(p: P): void;", 'export default a;', '', 'default'],
  ['index.ts', "import { make } from 'peer';\nexport const a = make();", 'export default a;', '', 'default'],
  ['index.js', 'export const a = 1;', "export { default } from 'peer';", '', 'default'],
  ['index.ts', 'export const a = 1;', 'export default a;', "export * from 'peer';", 'default'],
  ['index.ts', 'export const a = 1;', "export { b } from './all';", '', 'b'],
])('a lost name is a break, though a peer dependency is not installed: %s %s %s', (entry, kept, lost, added, name) => {
  const files = (rest) => ({
    ...TSCONFIG,
    'package.json': JSON.stringify({ name: 'pkg', exports: `./${entry}`, peerDependencies: { peer: '*' } }),
    'all.ts': "export * from 'peer';",
    [entry]: `${kept}\n${rest}`,
  });
  expect(compare(files(lost), files(added)).changes).toMatchObject([{ effect: 'breaking', name }]);
});

test.each([
  [{ main: 'dist/index.js' }, ['suspected pkg']],
  [{ main: 'dist/index.js', private: true }, []],
  [{ exports: { import: './dist/index.mjs', require: './dist/index.cjs' } }, []],
  [{ exports: './src/index.ts' }, []],
])("a change of a package's type counts where it changes what is loaded: %j", (fields, expected) => {
  const files = (type) => ({
    ...TSCONFIG,
    'package.json': JSON.stringify({ name: 'pkg', type, ...fields }),
    'src/index.ts': 'export const a = 1;',
  });
  expect(told(compare(files(undefined), files('module')))).toEqual(expected);
  expect(told(compare(files('module'), files('commonjs')))).toEqual(expected);
});

test.each([
  ["export * from 'dep';", '^2.0.0', ['suspected the dependency dep']],
  [
    "import type { Shape } from 'dep';\ntype Own = Shape[];\nexport function f(all: Own): void {}",
    '^2.0.0',
    ['suspected the dependency dep'],
  ],
  ["import { size } from 'dep';\nexport function f(): number { return size; }", '^2.0.0', []],
  ["export * from 'dep';", '^1.5.0', []],
])('a major upgrade of a dependency counts where the exports lead to it: %s %s', (source, range, expected) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'og-api-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'node_modules/dep'), { recursive: true });
  writeFileSync(join(root, 'node_modules/dep/index.d.ts'), 'export interface Shape {}\nexport const size: number;');
  const files = (dep) => ({
    ...TSCONFIG,
    'package.json': JSON.stringify({ name: 'pkg', exports: './index.ts', dependencies: { dep } }),
    'index.ts': source,
  });
  expect(told(compare(files('^1.0.0'), files(range), '.', root))).toEqual(expected);
});

test('a file that does not parse is unknown at its line', () => {
  const { changes, unknowns } = compareSource('export const a = 1;', 'export const a = 1;\nexport const = ;');
  expect({ changes, unknowns }).toMatchObject({ changes: [], unknowns: [{ file: 'index.ts', line: 2 }] });
});

test('nothing that the entry of the library imports loads TypeScript', () => {
  const reached = new Set([join(import.meta.dirname, '../../src/index.ts')]);
  const packages = new Set();
  for (const path of reached) {
    for (const [, specifier] of readFileSync(path, 'utf8').matchAll(/^(?:import|export) (?!type )[^;]*? from '(.*)';/gm)) {
      if (specifier.startsWith('.')) reached.add(join(dirname(path), specifier));
      else packages.add(specifier);
    }
  }
  expect(packages).toEqual(new Set(['@oguard/os', '@oguard/util', 'node:path']));
});

test('a member that is gone is a removal, and a type that cannot be found asks for an install', () => {
  const files = (member) => ({
    ...TSCONFIG,
    'package.json': '{ "name": "pkg", "exports": "./index.ts" }',
    'index.ts': `export declare const order: { id: 1; ${member} };`,
  });
  const after = (member) => compare(files('total: number'), files(member));
  expect(after('').changes.map(({ removes }) => removes)).toEqual([true]);
  expect(after('total: string').changes.map(({ removes }) => removes)).toEqual([undefined]);
  expect(after('total: Money').unknowns).toMatchObject([{ nextAction: expect.stringContaining('Install or generate') }]);
});
