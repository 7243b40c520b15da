import { expect, test } from 'vitest';
import { scanFile } from '../src/imports/scan.ts';

test.each([
  ["import a from './a'; export * from './b'; export {} from './c'", ['./a', './b', './c']],
  ["const a = require('./a'), b = await import(`./b`)", ['./a', './b']],
  ["const load = createRequire(import.meta.url); load('./a')", ['./a']],
  ["import a = require('./a'); type B = import('./b').B", ['./a', './b']],
  ["new Worker(new URL('./a.js', import.meta.url)); jest.requireActual('./b')", ['./a.js', './b']],
  ["// import './a'\nconst text = \"require('./b')\"", []],
  ["import a from './a';\nconst = ;", ['./a']],
])('%j imports %j', (source, specifiers) => {
  expect(scanFile('a.ts', source).imports.map(({ specifier }) => specifier)).toEqual(specifiers);
});

test('a computed import keeps its fixed start, and a type from fs is not the file system', () => {
  expect(scanFile('a.ts', 'import(`./locales/${name}.js`)')).toEqual({
    opaque: 'a computed import',
    imports: [{ specifier: './locales/', line: 1, kind: 'prefix' }],
  });
  expect(scanFile('a.ts', "import type { Stats } from 'node:fs'")).toEqual({ imports: [] });
});

test.each([
  ['a.js', "const { A } = process.env; process.env.B; process.env['C']; getenv('D');"],
  ['a.py', "os.environ['A']; os.environ.get('B'); os.getenv(\"C\"); env['D']"],
  ['a.rs', 'fn f() { env::var("A"); env::var_os("B"); env!("C"); option_env!("D"); }'],
  ['A.java', 'class A { String[] all = { getenv("A"), System.getenv("B"), getenv("C"), getenv("D") }; }'],
])('the variables that %s names are found', (path, text) => {
  expect(scanFile(path, text).variables?.toSorted()).toEqual(['A', 'B', 'C', 'D']);
});
