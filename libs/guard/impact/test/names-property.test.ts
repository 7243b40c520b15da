// Makes small programs at random, edits one number, and runs their tests. A test whose result moves must have a chain of names.
import { scanJavaScript } from '@oguard/javascript';
import { memoize } from '@oguard/util';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ChangedNames } from '../src/names/changed-names.ts';
import { NameTables } from '../src/names/tables.ts';

const PROGRAMS = process.env.OGUARD_TEST_LONG ? 1000 : 20;
const TESTS = ['t0', 't1', 't2', 't3'].map((name) => `${name}.js`);

const STATE = `export const registry = [];
export const settings = { level: 0 };
export let counter = 0;
export function bump(by) { counter += by; return counter; }
export function register(f) { registry.push(f); return f; }
export const wrap = (f) => () => f();
export const apply = (object, name) => object[name]();
export const observe = () => counter + settings.level + registry.reduce((sum, f) => sum + f(), 0);`;

/** Each gives a declaration called `name` that holds `value`, and an expression that reads it through `it`. */
const FORMS: ((name: string, value: string) => [code: string, read: (it: string) => string])[] = [
  (name, value) => [`function ${name}() { return ${value}; }`, (it) => `${it}()`],
  (name, value) => [`const ${name} = (a = ${value}) => a;`, (it) => `${it}()`],
  (name, value) => [`const ${name} = ${value};`, (it) => it],
  (name, value) => [`const { a: ${name} } = { a: ${value} };`, (it) => it],
  (name, value) => [`const ${name} = [1].map((a) => a + ${value});`, (it) => `${it}[0]`],
  (name, value) => [`const ${name} = { a: () => ${value}, b: #n };`, (it) => `${it}.a()`],
  (name, value) => [`const ${name} = { a() { return this.b(); }, b() { return ${value}; } };`, (it) => `${it}.a()`],
  (name, value) => [`const ${name} = {};\n${name}.a = ${value};`, (it) => `Object.values(${it})[0]`],
  (name, value) => [`const ${name} = state.wrap(() => ${value});`, (it) => `${it}()`],
  (name, value) => [`const ${name} = /*#__PURE__*/ state.wrap(() => ${value});`, (it) => `${it}()`],
  (name, value) => [`const ${name} = state.register(() => #n); state.bump(${value});`, (it) => `${it}()`],
  (name, value) => [`const ${name} = state.bump(${value});`, (it) => it],
  (name, value) => [`function ${name}() { state.settings.level = ${value}; return 0; }`, (it) => `${it}()`],
  (name, value) => [`const ${name} = (() => (state.settings.level += ${value}))();`, (it) => it],
  (name, value) => [`let ${name} = #n;\nif (${name}) ${name} = ${value};`, (it) => it],
  (name, value) => [
    `class ${name} { a() { return this.b(); } b() { return ${value}; } c() { return #n; } }`,
    (it) => `new ${it}().a()`,
  ],
  (name, value) => [`class ${name} { d() { return ${value}; } }`, (it) => `state.apply(new ${it}(), 'xd'.slice(1))`],
  (name, value) => [`class ${name} { valueOf() { return ${value}; } }`, (it) => `(+new ${it}())`],
  (name, value) => [`class ${name} { static a = ${value}; static { state.bump(#n); } }`, (it) => `${it}.a`],
  (name, value) => [
    `class B${name} { e() { return this.f; } }\nclass ${name} extends B${name} { f = ${value}; }`,
    (it) => `new ${it}().e()`,
  ],
  (name, value) => [
    `class C${name} { constructor() { this.a = ${value}; } }\nconst ${name} = new C${name}();`,
    (it) => `${it}.a`,
  ],
];

function programOf(seed: number): Record<string, string> {
  let state = seed;
  const below = (limit: number): number => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * limit);
  const pick = <T>(items: T[]): T => items[below(items.length)];
  const files: Record<string, string> = { 'state.js': STATE };
  const exported: { file: string; path: string[]; read: (it: string) => string }[] = [];
  let count = 0;

  /** Adds an import to `lines`, and gives an expression that reads some export through it. */
  const readSome = (lines: string[], isCommon: boolean): string => {
    if (exported.length === 0) return '0';
    const { file, path, read } = pick(exported);
    const [local, [first, ...rest]] = [`i${count++}`, path];
    const [line, head] = pick(
      isCommon
        ? [
            [`const ${local} = require('${file}');`, `${local}.${first}`],
            [`const { ${first}: ${local} } = require('${file}');`, local],
          ]
        : [
            [`import { ${first} as ${local} } from '${file}';`, local],
            [`import * as ${local} from '${file}';`, pick([`${local}.${first}`, `({ ...${local} }).${first}`])],
          ],
    );
    lines.unshift(line);
    return read(`(${[head, ...rest].join('.')})`);
  };

  for (const file of ['m0.js', 'm1.js', 'm2.js', 'm3.js']) {
    const isCommon = below(4) === 0;
    const lines: string[] = [];
    const own = Array.from({ length: 3 }, () => {
      const name = `d${count++}`;
      const [code, read] = pick(FORMS)(name, below(2) ? `#n + ${readSome(lines, isCommon)}` : '#n');
      lines.push(code, isCommon ? `exports.${name} = ${name};` : `export { ${name} };`);
      return { file, path: [name], read };
    });
    files[file] = [isCommon ? "const state = require('state.js');" : "import * as state from 'state.js';", ...lines].join('\n');
    const [barrel, [name]] = [`b${file}`, own[0].path];
    const [text, paths] = pick<[string, string[][]]>([
      [`export * from '${file}';`, own.map(({ path }) => path)],
      [`export * as space from '${file}';`, own.map(({ path }) => ['space', ...path])],
      [`export { ${name} as default } from '${file}';`, [['default']]],
      [`module.exports = { ...require('${file}') };`, own.map(({ path }) => path)],
    ]);
    files[barrel] = text;
    exported.push(...own, ...paths.map((path, index) => ({ file: barrel, path, read: own[index].read })));
  }
  for (const file of TESTS) {
    const lines = ["import * as state from 'state.js';", "import * as unused from 'bm3.js';"];
    const value = readSome(lines, false);
    files[file] = `${lines.join('\n')}\nreport(() => [${value}, ${below(2) ? 'state.observe()' : 0}]);`;
  }
  let number = 1000;
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll('#n', () => String(++number))]));
}

const compile = memoize((text: string) => {
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  return ts.transpileModule(text, { compilerOptions, fileName: 'any.js' }).outputText;
});

/** Runs a test with modules of its own. `edit` is made after compiling, which is slow. */
function resultOf(files: Record<string, string>, file: string, edit = (code: string) => code): string {
  const modules = new Map<string, { exports: object }>();
  let result;
  const load = (path: string): object => {
    if (!modules.has(path)) {
      const module = { exports: {} };
      modules.set(path, module);
      // oxlint-disable-next-line typescript/no-implied-eval
      const run = new Function('module', 'exports', 'require', 'report', edit(compile(files[path])));
      run(module, module.exports, load, (observe) => (result = observe()));
    }
    return modules.get(path)!.exports;
  };
  load(file);
  return String(result);
}

/** A file's text stands for its blob, and each specifier is a path. */
const tables = new NameTables({ readBlobs: (blobs) => blobs }, { get() {}, putAll() {} } as never);
const importsIn = memoize((text: string) => scanJavaScript('any.js', text).imports);

function namesOf(before: Record<string, string>, after: Record<string, string>, path: string): ChangedNames {
  const treeOf = (files) => ({ files: new Map(Object.entries(files)) });
  const walker = {
    from: () => treeOf(after),
    importsOf: (file) => importsIn(after[file]).map((each) => ({ ...each, files: [each.specifier], isLoose: false })),
  };
  const changes = [{ path, status: 'modified', runtime: true }];
  return new ChangedNames({ baseline: treeOf(before), subject: treeOf(after), changes, tables } as never, walker as never, TESTS);
}

test('a test whose result an edit moves has a chain of names to it', () => {
  const misses: object[] = [];
  const counts = { moved: 0, leftOut: 0 };
  for (let seed = 1; seed <= PROGRAMS; seed++) {
    const files = programOf(seed * 7919);
    const results = TESTS.map((file) => resultOf(files, file));
    expect(results.join()).not.toMatch(/NaN|undefined/);
    for (const [path, text] of Object.entries(files))
      for (const number of text.match(/\b1\d{3}\b/g) ?? []) {
        const edit = (code: string): string => code.replace(number, '7');
        const names = namesOf(files, { ...files, [path]: edit(text) }, path);
        TESTS.forEach((file, index) => {
          const { chain, reached } = names.walk([file], false);
          const moved = resultOf(files, file, edit) !== results[index];
          if (moved && !chain) misses.push({ file, number, files });
          counts.moved += Number(moved);
          counts.leftOut += Number(!chain && reached.has(names.graph.file(path).loading));
        });
      }
  }
  expect(misses.slice(0, 1)).toEqual([]);
  expect(counts.moved).toBeGreaterThan(5 * PROGRAMS);
  expect(counts.leftOut).toBeGreaterThan(5 * PROGRAMS);
});
