import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { BUILT, manifest, nodeTest, QUICK_TSC, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

// Only `api` can notice what `core` does.
const UNSEEN = { ...BUILT, [TESTS.tax]: nodeTest("import './tax.js';", { loads: 'assert.ok(true)' }) };
const build = (repo) => repo.sh(`cd packages/core && ${BUILT['packages/core/package.json'].scripts.build}`);

test('an import into a build output runs that build first, so a stale one cannot pass', async () => {
  const repo = SteadyRepo.of(UNSEEN);
  await build(repo);
  repo.edit(TAX, '0.25', '0.5');
  expect(await repo.planned('fast', 'build')).toEqual(['build:core']);
  const verdict = await repo.fast();
  expect(verdict.violations).toMatchObject([{ rule_id: 'test.failed', file: TESTS.gross }]);
  repo.write({ 'packages/core/dist': null });
  expect((await repo.sh(verdict.violations[0].reproduce)).stdout).toContain('150 !== 125');
});

test('a build is reused while its inputs and outputs are as it left them', async () => {
  const repo = SteadyRepo.of(UNSEEN);
  const builds = async (step) => {
    expect((await repo.append(TESTS.gross, `globalThis.step = ${step};\n`).final()).status).toBe('pass');
    return repo.launches().filter((line) => line.includes('dist/tax.js')).length;
  };
  // A run in a copy comes first, and shows that it writes no tracked file.
  expect([await builds(1), await builds(2)]).toEqual([2, 0]);
  repo.write({ 'packages/core/dist/tax.js': 'export const tax = () => 0;\n' });
  expect(await builds(3)).toBe(2);
});

test('with no build to run, the dependent check is unknown', async () => {
  const repo = SteadyRepo.of(UNSEEN);
  await build(repo);
  repo
    .write({
      'packages/core/package.json': manifest('core', {
        exports: './dist/index.js',
        scripts: { test: 'node --test src/*.test.js' },
      }),
    })
    .commit()
    .edit(TAX, '0.25', '0.5');
  const verdict = await repo.final();
  expect(verdict).toMatchObject({
    complete: false,
    violations: [{ rule_id: 'check.unknown', severity: 'block', file: 'packages/core/package.json' }],
  });
});

test('a failed build blocks, and leaves the dependent check unknown', async () => {
  const repo = SteadyRepo.of(UNSEEN)
    .edit('packages/core/package.json', 'mkdir -p dist', 'node guard.js && mkdir -p dist')
    .write({ 'packages/core/guard.js': '' })
    .commit();
  const verdict = await repo.write({ 'packages/core/guard.js': "throw new Error('cannot build');\n" }).final();
  expect(rules(verdict)).toEqual(['block build.failed', 'block check.unknown']);
  expect(verdict.violations[0]).toMatchObject({
    file: 'packages/core/guard.js',
    line: 1,
    evidence: expect.stringContaining('cannot build'),
  });
  expect((await repo.sh(verdict.violations[0].reproduce)).exit).toBe(1);
});

test('a build that Nx declares runs first, through its own executor', async () => {
  const files = {
    'nx.json': { targetDefaults: { test: { dependsOn: ['^build'] } } },
    'packages/core/project.json': { name: 'core', targets: { build: { executor: 'maker:touch' } } },
    'node_modules/maker/package.json': { name: 'maker', executors: './executors.json' },
    'node_modules/maker/executors.json': { executors: { touch: { implementation: './touch.js', schema: './schema.json' } } },
    'node_modules/maker/schema.json': { version: 2, type: 'object', properties: {} },
    'node_modules/maker/touch.js':
      "module.exports = async ({}, { root }) => (require('fs').mkdirSync(root + '/packages/core/dist'), { success: true });",
  };
  const repo = SteadyRepo.of({ ...WORKSPACE, ...files }, ['nx']).edit(
    'packages/api/src/index.js',
    'net + tax(net)',
    'tax(net) + net',
  );
  expect(await repo.final()).toMatchObject({ status: 'pass', checks_run: 2 });
  expect(repo.has('packages/core/dist')).toBe(true);
});

test('tests that exist only once compiled run whole, after the step that makes them', async () => {
  const repo = SteadyRepo.of({
    'package.json': manifest('compiled', {
      scripts: { pretest: 'mkdir -p dist && cp src/* dist/', test: 'node --test dist/*.test.js' },
    }),
    'src/one.js': 'export const one = 1;\n',
    'src/one.test.js': nodeTest("import { one } from './one.js';", { 'is one': 'assert.equal(one, 1)' }),
  });
  await repo.run('start', '--goal', 'One', '--acceptance', 'It counts');
  await repo.run('prove', 'ac-1', '--test', 'src/one.test.js::is one');
  expect((await repo.edit('src/one.js', '1', '2 - 1').final()).status).toBe('pass');
  expect((await repo.edit('src/one.js', '2 - 1', '2').fast()).violations).toMatchObject([
    { rule_id: 'test.failed', message: 'Test failed: is one' },
    { rule_id: 'acceptance.violated' },
  ]);
});

test('a test that starts its own build output gets a fresh one, on the baseline too', async () => {
  const repo = SteadyRepo.of({
    'package.json': manifest('tool', { scripts: { test: 'node --test', build: 'mkdir -p dist && cp src/cli.js dist/' } }),
    'src/cli.js': 'process.exit(0);\n',
    'cli.test.js': nodeTest("import { spawnSync } from 'node:child_process';", {
      exits: "assert.equal(spawnSync('node', ['dist/cli.js']).status, 0)",
    }),
  });
  await repo.sh('mkdir dist && cp src/cli.js dist/');
  expect(await repo.edit('src/cli.js', '0', '1').final()).toMatchObject({
    inherited: [],
    violations: [{ rule_id: 'test.failed' }],
  });
});

test('generated code that is imported is made again', async () => {
  const repo = SteadyRepo.of({
    '.gitignore': 'generated\n',
    'package.json': manifest('one', {
      scripts: { test: 'node --test', build: 'mkdir -p generated && cp schema.txt generated/schema.js' },
    }),
    'schema.txt': 'export const size = 1;\n',
    'size.test.js': nodeTest("import { size } from './generated/schema.js';", { 'is one': 'assert.equal(size, 1)' }),
  });
  await repo.sh('mkdir generated && cp schema.txt generated/schema.js');
  expect(rules(await repo.edit('schema.txt', '1', '2').fast())).toEqual(['block test.failed']);
});

test('a built package is a product, whatever its folder is called', async () => {
  const renamed = Object.entries(UNSEEN).map(([path, text]) => [path.replace('packages/core', 'packages/test-utils'), text]);
  const repo = SteadyRepo.of(Object.fromEntries(renamed)).edit('packages/test-utils/src/tax.js', '0.25', '0.5');
  expect(await repo.planned()).toContain(TESTS.gross);
});

test('with project references and no typecheck script, the compiler that builds is the check', async () => {
  const config = (extra) => ({ compilerOptions: { composite: true, outDir: 'dist', types: [], lib: ['es5'] }, ...extra });
  const files = {
    'package.json': { workspaces: ['packages/*'], scripts: { build: 'tsc -b packages/b' } },
    'packages/a/package.json': { name: 'a' },
    'packages/a/tsconfig.json': config(),
    'packages/a/a.ts': 'export type A = 1;\n',
    'packages/b/package.json': { name: 'b' },
    'packages/b/tsconfig.json': config({ references: [{ path: '../a' }] }),
    'packages/b/b.ts': 'export const b: number = 1;\n',
  };
  const verdict = await SteadyRepo.of(files, [QUICK_TSC]).edit('packages/b/b.ts', 'number', 'string').final();
  expect(verdict.violations).toMatchObject([{ rule_id: 'typecheck.failed', file: 'packages/b/b.ts' }]);
});

test("packages with no scripts are built by the root's tsc -b", async () => {
  const config = (extra) => ({
    compilerOptions: { composite: true, outDir: 'dist', module: 'nodenext', types: [], lib: ['es5'] },
    files: ['index.ts'],
    ...extra,
  });
  const repo = SteadyRepo.of(
    {
      'package.json': {
        type: 'module',
        workspaces: ['packages/*'],
        scripts: { build: 'tsc -b', typecheck: 'tsc -b', test: 'node --test' },
      },
      'tsconfig.json': { files: [], references: [{ path: 'packages/a' }] },
      'packages/a/package.json': { name: 'a', type: 'module', exports: './dist/index.js' },
      'packages/a/tsconfig.json': config(),
      'packages/a/index.ts': 'export const one = 1;\n',
      'packages/b/package.json': { name: 'b', type: 'module' },
      'packages/b/b.test.js': nodeTest("import { one } from 'a';", { 'is one': 'assert.equal(one, 1)' }),
    },
    [QUICK_TSC],
  );
  expect((await repo.edit('packages/a/index.ts', '1', '2 - 1').final()).status).toBe('pass');
  expect(rules(await repo.commit().edit('packages/a/index.ts', '2 - 1', '2').fast())).toEqual(['block test.failed']);
});

test("an import into a build output that the root's type check never reads is no obstacle", async () => {
  const repo = SteadyRepo.of(
    {
      'package.json': { type: 'module', workspaces: ['packages/*'], scripts: { check: 'tsc --noEmit' } },
      'tsconfig.json': {
        compilerOptions: {
          module: 'esnext',
          moduleResolution: 'bundler',
          types: [],
          lib: ['es5'],
          paths: { view: ['./packages/view/src'] },
        },
        include: ['packages/*/src'],
      },
      'packages/view/package.json': { name: 'view', main: 'index.js', types: 'dist/view.d.ts' },
      'packages/view/index.js': "module.exports = require('./dist/view.cjs.js');\n",
      'packages/view/src/index.ts': 'export const size: number = 1;\n',
      'packages/app/package.json': { name: 'app', dependencies: { view: '*' } },
      'packages/app/src/index.ts': "export { size } from 'view';\n",
    },
    [QUICK_TSC],
  );
  const blocks = async (before, after) =>
    rules(await repo.edit('packages/view/src/index.ts', before, after).final()).filter((rule) => rule.startsWith('block'));
  expect(await blocks('1', '2')).toEqual([]);
  repo.write({ 'packages/view/dist/view.cjs.js': 'exports.size = 2;\n' });
  expect(await blocks('2', '3')).toEqual([]);
  expect(await blocks('3', "'3'")).toEqual(['block typecheck.failed']);
});
