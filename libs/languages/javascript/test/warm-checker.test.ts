// The warm checker against the compiler's own command line, both in this process.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import ts from 'typescript';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Checker } from '../src/tools/tsc/warm/checker.ts';
import { Project } from '../src/tools/tsc/warm/project.ts';

vi.mock('../src/tools/tsc/warm/typescript.ts', async () => ({ ts: (await import('typescript')).default }));

/** The real library takes longer to parse than all of a test. */
const LIB = [
  'interface Array<T> { [index: number]: T }',
  ...'Boolean CallableFunction Function IArguments NewableFunction Number Object RegExp String'
    .split(' ')
    .map((name) => `interface ${name} {}`),
].join('\n');
const OPTIONS = { strict: true, noLib: true, types: [], module: 'nodenext', resolveJsonModule: true };
const config = (more = {}, rest = {}) => ({ compilerOptions: { ...OPTIONS, noEmit: true, ...more }, include: ['src'], ...rest });

function projectOf(files, flags = ['-p']) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'og-checker-')));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const args = [...flags, dir];
  const checker = new Checker(args);
  const write = (changed) => {
    for (const [path, content] of Object.entries(changed)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      if (content === null) rmSync(join(dir, path), { force: true });
      else writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content));
    }
  };
  const baseline = { 'tsconfig.json': config(), 'src/lib.d.ts': LIB, ...files };
  write(baseline);
  const at = (path) => join(dir, path);
  return {
    dir,
    write,
    warm: (request = {}) => checker.run({ files: [], decisive: [], ...request }, new AbortController().signal),
    cold() {
      let output = '';
      ts.executeCommandLine({ ...ts.sys, write: (text) => (output += text), exit() {} }, () => {}, [
        ...args,
        '--pretty',
        'false',
      ]);
      return output;
    },
    /** What the planner would say of edits to these files. */
    since: (paths, { hidden = [], narrows = true } = {}) => ({
      since: {
        baseline: 'baseline',
        files: paths.map((path) => ({ path: at(path), isHidden: hidden.includes(path) })),
        startsFrom: narrows ? paths.map(at) : undefined,
        compare: paths.map(at),
        texts: Object.fromEntries(paths.filter((path) => baseline[path]).map((path) => [at(path), baseline[path]])),
      },
    }),
  };
}

const filesIn = ({ output }) => [...new Set(output.match(/[\w.-]+(?=\(\d+,\d+\))/g) ?? [])];

/** The names of the files whose types are checked during a run. */
async function checkedBy(run) {
  const checked = [];
  const original = Reflect.get(Project.prototype, 'errorsIn');
  const watch = vi.spyOn(Project.prototype, 'errorsIn').mockImplementation(function (path) {
    if (!this.known.get(path)?.errors) checked.push(path.split('/').at(-1));
    return original.call(this, path);
  });
  await run();
  watch.mockRestore();
  return checked;
}

/** Each place takes one of its versions. The first is the start, and `null` is no file. */
const PLACES = {
  'src/core.ts': [
    'export function made() { return 1; }',
    'export function made() { const one = 1 + 1; return one; }',
    "export function made() { return 'text'; }",
    'export function made(): number { return missing; }',
    'export function made( {',
    null,
  ],
  'src/core/index.ts': [null, 'export const made = () => true;'],
  'src/barrel.ts': ["export * from './core';", "export * from './core';\nimport '../extra/more';", 'export {};'],
  'src/globals.d.ts': ['declare const LIMIT: number;', 'declare const LIMIT: string;', null],
  'src/augment.ts': [null, "export {};\ndeclare module './box' { interface Box { size: number } }"],
  'src/box.ts': [
    'export class Box { private inner() { return 1; } }',
    "export class Box { private inner() { return 'text'; } }",
    'export class Box { private inner() { return 2; } size = true; }',
  ],
  'src/data.json': [{ rate: 1 }, { rate: 'none' }],
  'extra/more.ts': ['export {};\ndeclare global { const MORE: number; }', 'export const wrong: string = 1;'],
  'node_modules/dep/index.d.ts': ['export declare const given: number;', 'export declare const given: string;', null],
  'node_modules/dep/package.json': [{ types: 'index.d.ts' }, { types: 'other.d.ts' }],
  'package.json': [{}, { type: 'module' }],
  'tsconfig.json': [
    config(),
    config({ strict: false }),
    config({ noUnusedLocals: true }),
    config({}, { include: ['src', 'extra'] }),
  ],
};
const USERS = {
  'node_modules/dep/other.d.ts': 'export declare const given: boolean;',
  'src/middle.ts': "import { made } from './barrel';\nexport const passed = () => made();",
  'src/far.ts': "import { passed } from './middle';\nexport const far: number = passed();",
  'src/limit.ts': 'const unused = (a) => a;\nexport const limit: number = LIMIT;',
  'src/more.ts': 'export const more: number = MORE;',
  'src/peek.ts': "import { Box } from './box';\nexport const inner: number = new Box()['inner']();",
  'src/size.ts': "import { Box } from './box';\nexport const size: number = new Box().size;",
  'src/rate.ts': "import data from './data.json';\nexport const rate: number = data.rate;",
  'src/given.ts': "import { given } from 'dep';\nexport const own: number = given;",
};

test('over a seeded run of edits of every kind, it prints what the compiler does', async () => {
  const paths = Object.keys(PLACES);
  const project = projectOf({ ...USERS, ...Object.fromEntries(paths.map((path) => [path, PLACES[path][0]])) });
  const outputs = new Set();
  const edit = fc
    .constantFrom(...paths)
    .chain((path) => fc.constantFrom(...PLACES[path]).map((content) => ({ [path]: content })));
  for (const changed of fc.sample(edit, { seed: 3, numRuns: 80 })) {
    project.write(changed);
    const cold = project.cold();
    const { output, failed } = await project.warm();
    expect({ changed, output, failed }).toEqual({ changed, output: cold, failed: cold !== '' });
    outputs.add(cold);
  }
  expect(outputs.size).toBeGreaterThan(25);
});

const CHAIN = {
  'src/core.ts': "export function made(a: boolean) { return a ? 'x' : 'y'; }",
  'src/barrel.ts': "export * from './core';",
  'src/user.ts': "import { made } from './barrel';\nexport const used: 'x' | 'y' = made(true);",
  'src/other.ts': 'export const other = 1;',
};
const SAME_TYPE = "/** Now with a comment. */\nexport function made(a: boolean) { if (!a) return 'y'; return 'x'; }";
const OTHER_TYPE = "export function made(a: boolean) { return a ? 'x' : 'z'; }";

test('an edit has its own file checked again, and its importers only if a declaration changed', async () => {
  const project = projectOf(CHAIN);
  await project.warm();
  project.write({ 'src/core.ts': SAME_TYPE });
  expect(await checkedBy(project.warm)).toEqual(['core.ts']);
  project.write({ 'src/core.ts': OTHER_TYPE });
  expect(await checkedBy(project.warm)).toEqual(['core.ts', 'barrel.ts', 'user.ts']);
});

test.for([
  ['a body', SAME_TYPE, ['core.ts'], [], true],
  ['an inferred type', OTHER_TYPE, ['core.ts', 'barrel.ts', 'user.ts'], ['user.ts'], false],
])('the first run compares %s with the baseline, and checks only what can differ', async ([, text, checked, failing, isSame]) => {
  const project = projectOf(CHAIN);
  project.write({ 'src/core.ts': text });
  let answer;
  expect(await checkedBy(async () => (answer = await project.warm(project.since(['src/core.ts']))))).toEqual(checked);
  expect([filesIn(answer), JSON.parse(answer.report)]).toEqual([
    failing,
    { sameDeclarations: isSame ? [join(project.dir, 'src/core.ts')] : [], wasClean: true },
  ]);
});

test('a new global declaration has every file checked, and an error of the baseline is not called new', async () => {
  const project = projectOf({ 'src/a.ts': 'export const a: string = 1;', 'src/b.ts': 'export const b: Object = {};' });
  project.write({ 'src/more.d.ts': 'interface Object { needed: 1 }' });
  const answer = await project.warm(project.since(['src/more.d.ts']));
  expect([answer.output, JSON.parse(answer.report).wasClean]).toEqual([project.cold(), false]);
  expect(filesIn(answer)).toContain('a.ts');
});

test.for([
  ['a mistake in the config', { 'tsconfig.json': config({ unknown: true }) }],
  ['missing types', { 'tsconfig.json': config({ types: ['absent'] }) }],
  [
    'an error in declarations',
    { 'tsconfig.json': config({ declaration: true }), 'src/a.ts': 'export const made = () => new (class { private a = 1 })();' },
  ],
])('%s is left to the program itself', async ([, files]) => {
  const project = projectOf(files);
  expect([(await project.warm()).report, project.cold()]).toEqual([undefined, expect.stringContaining('error TS')]);
});

test('with `--build`, a project reads the declarations of those that it refers to, and nothing is written', async () => {
  const built = (references) =>
    config(
      { noEmit: false, composite: true, outDir: 'dist', rootDir: 'src' },
      { references: references.map((path) => ({ path })) },
    );
  const project = projectOf(
    {
      'tsconfig.json': { files: [], references: [{ path: 'app' }] },
      'lib/package.json': { name: 'lib', exports: './dist/index.js' },
      'lib/tsconfig.json': built([]),
      'lib/src/lib.d.ts': LIB,
      'lib/src/index.ts': CHAIN['src/core.ts'],
      'app/tsconfig.json': built(['../lib']),
      'app/src/lib.d.ts': LIB,
      'app/src/by-name.ts': "import { made } from 'lib';\nexport const used: 'x' | 'y' = made(true);",
      'app/src/by-path.ts': "import { made } from '../../lib/src/index';\nexport const used: string = made(true);",
      'node_modules/.keep': '',
    },
    ['--build', '--force'],
  );
  symlinkSync('../lib', join(project.dir, 'node_modules/lib'));
  const everything = () => readdirSync(project.dir, { recursive: true });
  const before = everything();
  const since = project.since(['lib/src/index.ts']);
  project.write({ 'lib/src/index.ts': SAME_TYPE });
  expect(await project.warm(since)).toMatchObject({ failed: false, output: '' });
  expect(everything()).toEqual(before);
  expect(project.cold()).toBe('');

  // The declarations that the program has just written are now out of date.
  project.write({ 'lib/src/index.ts': OTHER_TYPE });
  expect([(await project.warm(since)).report, filesIn({ output: project.cold() })]).toEqual([undefined, ['by-name.ts']]);
});
