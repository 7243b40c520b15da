import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { proposeDeletedTests } from '../src/checks/tests/propose.ts';
import { withUntestedToolsWhole } from '../src/discovery/tested-majors.ts';
import { outlineJavaScriptTests } from '../src/syntax/tests/outline.ts';
import { scanJavaScript } from '../src/syntax/imports.ts';
import { bunTestLayout } from '../src/tools/bun-test/layout.ts';
import { bunResults } from '../src/tools/bun-test/results.ts';
import { onlyLacksBrowser } from '../src/tools/playwright/browsers.ts';
import { importersOf } from '../src/tools/playwright/importers.ts';
import { layoutFrom } from '../src/tools/playwright/layout.ts';
import { resultOfFile } from '../src/tools/playwright/results.ts';
import { commandOf, folderWith, packageWith } from './builders.ts';

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));
const NO_BROWSER = "browserType.launch: Executable doesn't exist at /cache/chrome";

test.each([
  [{ test: 'bun test -r ./setup.ts --watch' }, ['bun-test: bun test -r ./setup.ts']],
  [{ test: 'bun unit', unit: 'bun --bun test src' }, ['bun-test: bun test --bun src']],
  [{ test: 'bun run unit', unit: 'bun run vitest run' }, ['vitest: vitest run']],
  [{ test: 'bun test --cwd=app' }, ['other: bun test --cwd=app']],
  [{ test: 'jest && pnpm playwright test --ui' }, ['jest: jest', 'playwright in final mode: playwright test']],
  [{ test: 'playwright test --shard=$PART' }, ['other in final mode: playwright test --shard=$PART']],
  [{ ci: 'playwright test' }, []],
])('%j runs %j', (scripts, expected) => {
  const { commands } = packageWith(scripts).model.projects[0];
  expect(commands.map(({ tool, when, line }) => `${tool}${when ? ` in ${when} mode` : ''}: ${line}`)).toEqual(expected);
});

test('a Playwright that is too old runs whole, as a second suite too', () => {
  const dir = folderWith({ 'node_modules/@playwright/test/package.json': { version: '1.49.1' } });
  const { otherSuites } = withUntestedToolsWhole(dir, packageWith({ 'test:e2e': 'playwright test' }).model).projects[0];
  expect(otherSuites[0].commands).toMatchObject([{ tool: 'other', untested: 'Playwright 1.49', when: 'final' }]);
});

test.each([
  ["test.skip();\ntest('a', () => {});", true],
  ["test.describe('g', () => { test.fixme(({ isMobile }) => isMobile, 'later'); test('a', () => {}); });", false],
  ["test('a', () => { test.fail(); });", true],
  ["test('a', ({}, testInfo) => { testInfo.skip(!process.env.KEY, 'no key'); });", false],
  ["test.fixme('a', () => {});", true],
  ["test.describe.fixme('g', () => { test('a', () => {}); });", true],
  ["test.failingIf(isLinux)('a', () => {});", false],
  ["test.todoIf(true)('a', () => {});", true],
  ["test.if(false)('a', () => {});", true],
  ["test.describe.configure({ mode: 'serial' }); test('a', () => { test.slow(); });", undefined],
])('in %s, the one test is kept from running: %s', (text, always) => {
  const { tests } = outlineJavaScriptTests('a.spec.ts', `import { test } from '@playwright/test';\n${text}`, () => false);
  expect(tests.map(({ hindrance }) => hindrance?.always)).toEqual([always]);
});

test("a deleted spec is never handed to another runner's suite", () => {
  const suite = (script, tests) => ({ command: commandOf('test', script), tests });
  const [unit, e2e] = [suite('vitest', ['src/a.spec.ts']), suite('playwright test', ['e2e/a.spec.ts'])];
  const old = {
    'e2e/b.spec.ts': "import { test } from './fixtures.js';",
    'e2e/fixtures.ts': "export * from '@playwright/test';",
  };
  const context = { radius: { ownerOf: () => 'one', footprintOfProject: () => ({}) } };
  const toolsFor = (suites, file) =>
    proposeDeletedTests(context, suites, [file], (path) => old[path]).map(({ command }) => command.tool);
  expect(toolsFor([unit], 'e2e/b.spec.ts')).toEqual([]);
  expect(toolsFor([unit, e2e], 'e2e/b.spec.ts')).toEqual(['playwright']);
  expect(toolsFor([e2e, unit], 'src/b.spec.ts')).toEqual(['vitest']);
  const mocha = { command: { ...unit.command, tool: 'mocha' }, tests: ['test/app.js'] };
  expect(toolsFor([unit, mocha], 'test/res.send.js')).toEqual(['mocha']);
  expect(toolsFor([unit, mocha], 'src/shared-cases.ts')).toEqual([]);
});

describe('Bun', () => {
  const FILES = empty(
    'a.test.ts',
    'src/b_spec.js',
    'src/deep/c.test.tsx',
    'src/plain.ts',
    '.hidden/d.test.ts',
    'node_modules/e/e.test.js',
  );

  test.each([
    ['', '', ['a.test.ts', 'src/b_spec.js', 'src/deep/c.test.tsx']],
    ['rc/b', '', ['src/b_spec.js']],
    ['./src/plain.ts ./src/deep b_spec', '', ['src/deep/c.test.tsx', 'src/plain.ts']],
    ['src/**/*.tsx', '', ['src/deep/c.test.tsx']],
    ['--timeout 20 -t deep', '\uFEFF[test]\r\nroot = "src"\r\n', ['src/b_spec.js', 'src/deep/c.test.tsx']],
    ['', '[test]\npathIgnorePatterns = ["**/deep/**", "*.js"]', ['a.test.ts']],
  ])('`bun test %s` with the config %j finds %j', (args, bunfig, expected) => {
    const dir = folderWith({ ...FILES, 'bunfig.toml': bunfig });
    const { tests } = bunTestLayout({ dir }, commandOf('test', `bun test ${args}`));
    expect(tests.map((path) => relative(dir, path)).toSorted()).toEqual(expected);
  });

  test.each([
    ["await Bun.file('a.json').json();", 'the file system'],
    ['await Bun.$`ls`;', 'a child process'],
    ['await Bun.sleep(1);', undefined],
  ])('%s can reach files through %s', (text, how) => {
    expect(scanJavaScript('a.test.ts', text).opaque).toBe(how);
  });

  test.each([
    [{}, 'bun:test', ['bun test']],
    [{}, 'vitest', []],
    [{ test: 'jest' }, 'bun:test', ['jest']],
  ])('with the scripts %j and a test that imports %s, its repository runs %j', (scripts, runner, expected) => {
    const { model } = packageWith(scripts, { 'bun.lock': '{}', 'a.test.ts': `import { test } from '${runner}';` });
    expect(model.projects[0].commands.map(({ line }) => line)).toEqual(expected);
  });

  test('what the report of 1.3 lacks is read from the output', () => {
    const bare = { message: 'AssertionError', isBare: true };
    const cases = [
      { file: 'a.test.ts', line: 1, suites: ['a.test.ts', 'add'], name: 'adds', status: 'failed', errors: [bare], durationMs: 1 },
    ];
    const output = `a.test.ts:\n1 | test()\n    ^\nerror: one is not two\n      at /a.test.ts:1:1\n(fail) add > adds [1ms]\n
b.test.ts:\n\n# Unhandled error between tests\n------------\nerror: Cannot find module\n------------\n\nc.test.ts:\n`;
    expect(bunResults(cases, output, folderWith(empty('a.test.ts', 'b.test.ts', 'c.test.ts')))).toMatchObject([
      { file: 'a.test.ts', tests: [{ path: ['add', 'adds'], errors: [{ message: 'one is not two' }] }] },
      { file: 'b.test.ts', errors: [{ message: 'Cannot find module' }] },
      { file: 'c.test.ts', tests: [], errors: [] },
    ]);
  });
});

describe('Playwright', () => {
  test.each([
    ['', ['e2e/a.spec.ts', 'e2e/api/b.test.js', 'e2e/login.setup.ts']],
    ['--project Chrom* other --retries 2', ['e2e/a.spec.ts', 'e2e/api/b.test.js']],
    ['API/ --project=chromium', ['e2e/api/b.test.js']],
  ])('`playwright test %s` finds %j', (args, expected) => {
    const dir = folderWith(
      empty('e2e/a.spec.ts', 'e2e/api/b.test.js', 'e2e/old/c.spec.ts', 'e2e/login.setup.ts', 'src/d.spec.ts'),
    );
    const shared = { testDir: join(dir, 'e2e'), testIgnore: ['old/**'], dependencies: [] };
    const projects = [
      { ...shared, name: 'setup', testMatch: [{ source: 'setup\\.ts', flags: '' }] },
      { ...shared, name: 'chromium', testMatch: ['**/*.@(spec|test).?(c|m)[jt]s?(x)'], dependencies: ['setup'] },
    ];
    const { tests, setup } = layoutFrom({ globalHooks: [], projects }, commandOf('test', `playwright test ${args}`));
    expect(tests.map((path) => relative(dir, path)).toSorted()).toEqual(expected);
    expect(setup.at(-1).files).toEqual([join(dir, 'e2e/login.setup.ts')]);
  });

  const tried = (project, ...tries) => ({
    file: project === 'setup' ? 'setup.ts' : 'a.spec.ts',
    project,
    path: ['opens'],
    expectedStatus: 'passed',
    results: tries.map((message) => ({
      status: message ? 'failed' : 'passed',
      duration: 1,
      errors: message ? [{ message }] : [],
    })),
  });

  test.each([
    ['one project fails', [tried('a', ''), tried('b', 'no')], ['failed', 1, 0, false]],
    ['a retry passes', [tried('a', 'no', '')], ['passed', 1, 0, false]],
    ['one project has no browser', [tried('a', ''), tried('b', NO_BROWSER)], ['passed', 0, 0, true]],
    ['its setup fails', [tried('a'), tried('setup', 'no')], ['skipped', 0, 1, false]],
    ['its setup has no browser', [tried('a'), tried('setup', NO_BROWSER)], ['skipped', 0, 0, true]],
    ['the run ends early', [tried('a')], ['skipped', 0, 1, false]],
  ])('a result where %s', (_name, all, expected) => {
    const own = all.filter(({ project }) => project !== 'setup');
    const { report, lacks } = resultOfFile(own, all, { supportersOf: () => ['setup'], failsIfFlaky: false });
    expect([report.tests[0].status, report.tests[0].errors.length, report.errors.length, lacks !== undefined]).toEqual(expected);
  });

  test('a whole run is put down to the browser only if every failure is', () => {
    expect(onlyLacksBrowser(`  1) a\n${NO_BROWSER}\n  2) b\n${NO_BROWSER}`).reason).toContain('not installed');
    expect(onlyLacksBrowser(`  1) a\n${NO_BROWSER}\n  2) b\nExpected: 5`)).toBeUndefined();
  });
});

test('a module that does not load is put down to the test files that import it', () => {
  const specs = {
    'direct.spec.ts': "import {\r\n  add,\r\n} from './src/add.js';",
    'through.spec.js': "const { add } = require('./src');",
    'typed.spec.ts': "import type { Sum } from './src/add';\n// import './src/add';",
    'apart.spec.ts': "import './apart.spec';",
  };
  const dir = folderWith({ ...specs, 'src/add.ts': '', 'src/index.ts': "export * from './add';" });
  const importers = importersOf(
    join(dir, 'src/add.ts'),
    Object.keys(specs).map((path) => join(dir, path)),
  );
  expect(importers.map((path) => relative(dir, path))).toEqual(['direct.spec.ts', 'through.spec.js']);
});
