// Selection that depends on what a runner's own configuration says.
import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { LONG } from '../support/long.ts';
import { rules } from '../support/repo.ts';
import { manifest, TAX, TESTS, vitestFile, WORKSPACE } from '../support/sources.ts';

const { gross, ping, round, tax, title } = TESTS;
const scripts = { test: 'vitest' };

/** The workspace with these packages on Vitest, which is started once for each to list its tests. */
const withVitestIn = (...names) =>
  Object.fromEntries(
    Object.entries(WORKSPACE).map(([path, content]) => {
      if (!names.includes(path.split('/')[1])) return [path, content];
      if (typeof content !== 'string') return [path, { ...content, scripts }];
      return [path, content.replace("import test from 'node:test'", "import { test } from 'vitest'")];
    }),
  );
const config = (body) => `export default ${body};\n`;

test('a snapshot file belongs to its test, and an edit to a config runs every test under it, and no other', async () => {
  const repo = SteadyRepo.of({ ...withVitestIn('core'), 'packages/core/vitest.config.ts': config('{}') }, ['vitest']);
  repo.write({ 'packages/core/src/__snapshots__/tax.test.js.snap': '// Vitest Snapshot v1\n' });
  expect(await repo.planned('final')).toEqual([tax]);

  repo.commit().write({ 'packages/core/vitest.config.ts': config('{ test: { testTimeout: 9000 } }') });
  const { checks } = await repo.run('plan', '--mode', 'final');
  expect(checks.map(({ files, reason }) => [files[0], reason])).toEqual(
    [round, tax].map((file) => [
      file,
      'packages/core/vitest.config.ts changed, and its runner loads that for every test under this config',
    ]),
  );
});

test('a setup file in another project, and aliases that the config computes, lead to their tests', async () => {
  const [money, prompt] = ['money', 'prompt'].map((name) => `packages/web/src/${name}.test.js`);
  const repo = SteadyRepo.of(
    {
      ...withVitestIn('web'),
      'packages/web/vitest.config.ts': config(`{
        resolve: { alias: { '~money': [import.meta.dirname, '..', 'core', 'src'].join('/'), '@': import.meta.dirname } },
        test: { setupFiles: ['../../boot.js'] },
      }`),
      'boot.js': "import './packages/core/src/locale.js';\n",
      'packages/core/src/locale.js': "globalThis.locale = 'de';\n",
      'packages/web/prompt.md': 'Hi',
      [money]: vitestFile("import { tax } from '~money/tax.js';", "test('taxes', () => expect(tax(4)).toBe(1));"),
      [prompt]: "import '@/prompt.md?raw';\n",
    },
    ['vitest'],
  );
  expect(await repo.append('boot.js', 'globalThis.a = 1;\n').planned()).toEqual([money, prompt, title]);
  expect(await repo.commit().edit('packages/core/src/locale.js', "'de'", "'fr'").planned()).toEqual([money, prompt, title]);

  expect(await repo.commit().edit(TAX, '0.25', '0.2').planned()).toEqual([gross, tax, money]);
  expect((await repo.run('plan')).impact.confidence).toBe('high');
  expect(await repo.commit().edit('packages/core/src/round.js', 'Math.round', 'Math.floor').planned()).toEqual([round]);
  expect(await repo.commit().append('packages/web/prompt.md', '!').planned()).toEqual([prompt]);
});

test("the runner's own include and exclude decide what a test is", async () => {
  const files = {
    'packages/core/vitest.config.ts': config("{ test: { include: ['checks/*.js'] } }"),
    'packages/core/checks/money.js': WORKSPACE[tax].replace('./tax.js', '../src/tax.js'),
  };
  expect(
    await SteadyRepo.of({ ...withVitestIn('core'), ...files }, ['vitest'])
      .edit(TAX, '0.25', '0.2')
      .planned(),
  ).toEqual([gross, 'packages/core/checks/money.js']);
});

test('packages with no scripts run under one root config', async () => {
  const files = {
    'package.json': { ...WORKSPACE['package.json'], scripts },
    'vitest.config.js': config("{ test: { projects: ['packages/*'] } }"),
    'packages/core/package.json': manifest('core', { scripts: {} }),
    'packages/api/package.json': manifest('api', { scripts: {}, dependencies: { core: '1.0.0' } }),
  };
  const repo = SteadyRepo.of({ ...withVitestIn('core', 'api', 'web'), ...files }, ['vitest']).edit(TAX, '0.25', '0.2');
  expect(await repo.planned()).toEqual([gross, tax]);
  expect((await repo.fast()).violations.map(({ file }) => file).toSorted()).toEqual([gross, tax]);
  expect(await repo.commit().append('vitest.config.js', 'export const a = 1;\n').planned()).toEqual([
    gross,
    ping,
    round,
    tax,
    title,
  ]);
});

test('a config that the change breaks is a block', async () => {
  const repo = SteadyRepo.of(withVitestIn('web'), ['vitest']).write({
    'packages/web/vitest.config.ts': "throw new Error('no config today');\n",
  });
  const verdict = await repo.fast();
  expect(rules(verdict)).toEqual(['block test.failed']);
  expect(verdict.violations[0].evidence).toContain('no config today');
  expect(verdict.impact.uncertainty).toEqual([expect.stringContaining('could not be read')]);
});

test('imports are followed through tsconfig paths, an export condition, CommonJS, a component, a mock and a glob', async () => {
  const tests = {
    'packages/web/src/commonjs.test.js': "require('../../core/src/tax');\n",
    'packages/web/src/component.test.js': "import './A.vue';\n",
    'packages/web/src/condition.test.js': "import 'core/by-condition';\n",
    'packages/web/src/glob.test.js': "import.meta.glob('../../core/src/t*.js');\n",
    'packages/web/src/mock.test.js': "vi.mock('x', () => vi.importActual('core'));\n",
    'packages/web/src/paths.test.js': "import '@money/tax';\n",
  };
  const exports = { '.': './src/index.js', './by-condition': { source: './src/index.js', default: './dist/index.js' } };
  const files = {
    'packages/core/package.json': manifest('core', { exports }),
    'packages/web/tsconfig.json': { compilerOptions: { paths: { '@money/*': ['../core/src/*'] } } },
    'packages/web/src/A.vue': '<script setup lang="ts">\nimport { tax } from "core";\n</script>',
  };
  const repo = SteadyRepo.of({ ...withVitestIn('web'), ...files, ...tests }, ['vitest']).edit(TAX, '0.25', '0.2');
  expect(await repo.planned()).toEqual([gross, tax, ...Object.keys(tests)]);
  expect((await repo.run('plan')).impact.uncertainty).toEqual([]);
});

const SUM = { 'src/sum.js': 'exports.sum = 5;\n', 'src/real.js': 'exports.sum = 0;\n' };
const FROM_SUM = (path) => `exports.sum = require('${path}').sum;\n`;
const PLATFORM = { 'src/real.ios.js': FROM_SUM('./sum.js') };
const BABEL = {
  'babel.config.js': "module.exports = { plugins: ['./inline'] };\n",
  'inline.js': `const { sum } = require('./src/sum.js');
module.exports = () => ({ visitor: { Identifier(path) { if (path.node.name === 'SUM') path.replaceWithSourceString(String(sum)); } } });\n`,
};
const onJest = (settings, files, value) => ({
  'package.json': { name: 'a', scripts: { test: 'jest' }, jest: settings },
  'src/a.test.js': `test('sums', () => expect(${value}).toBe(5));\n`,
  ...files,
});
const onVitest = (settings, files) => ({
  'package.json': { name: 'a', scripts },
  'vitest.config.mjs': config(JSON.stringify(settings)),
  'src/a.test.js': vitestFile("import { sum } from './real';", "test('sums', () => expect(sum).toBe(5));"),
  ...files,
});

test.for([
  [
    "Vitest's mock of a module, or an extension that Vite prefers",
    'vitest',
    {
      ...onVitest({ resolve: { extensions: ['.ios.js', '.js'] } }, PLATFORM),
      'src/other.js': SUM['src/real.js'],
      'src/__mocks__/other.js': "export { sum } from '../sum.js';\n",
      'src/mock.test.js': vitestFile(
        "import { sum } from './other';\nvi.mock('./other');",
        "test('sums', () => expect(sum).toBe(5));",
      ),
    },
    ['src/a.test.js', 'src/mock.test.js'],
  ],
  [
    "Jest's platform, or its mock of a package",
    'newer:jest',
    {
      ...onJest({ haste: { defaultPlatform: 'ios', platforms: ['ios'] } }, PLATFORM, "require('./real').sum"),
      '__mocks__/pad.js': FROM_SUM('../src/sum.js'),
      'node_modules/pad/index.js': '',
      'src/mock.test.js': "test('sums', () => expect(require('pad').sum).toBe(5));\n",
    },
    ['src/a.test.js', 'src/mock.test.js'],
  ],
  ['a plug-in of Babel', 'newer:jest', onJest({ cache: false }, BABEL, 'SUM'), ['src/a.test.js']],
])('a change that is reached only through %s selects the tests that it fails', async ([, tool, files, failing]) => {
  const repo = SteadyRepo.of({ ...SUM, ...files }, [tool]).edit('src/sum.js', '5', '6');
  expect(await repo.planned()).toEqual(failing);
  if (!LONG) return;
  // That they fail is the runner's doing.
  const { violations } = await repo.fast();
  expect(violations.map(({ rule_id, file }) => `${rule_id} ${file}`).toSorted()).toEqual(
    failing.map((file) => `test.failed ${file}`),
  );
});

test("a config that lets the runner into the installed packages' tests is blocked", async () => {
  const settings = { include: ['src/*.test.js'], exclude: [] };
  const repo = SteadyRepo.of(
    {
      ...SUM,
      ...onVitest({ test: settings }, { 'src/real.js': 'export const sum = 5;\n' }),
      'node_modules/pad/pad.test.js': "throw new Error('not for you');\n",
    },
    ['vitest'],
  );
  repo.edit('vitest.config.mjs', '"src/*.test.js"', '"src/*.test.js","node_modules/pad/*.test.js"');
  const verdict = await repo.final();
  expect(verdict.status).toBe('block');
  expect(verdict.violations.find(({ rule_id }) => rule_id === 'test.failed').evidence).toContain('not for you');
});

test('generated tests that git ignores are run beside the others, and those of an old build are not', async () => {
  const sums = (path) => `require('node:test')('sums', () => require('node:assert').equal(require('${path}').sum, 5));\n`;
  const repo = SteadyRepo.of({
    '.gitignore': 'dist\ngenerated\n',
    'package.json': { name: 'a', scripts: { test: 'node --test' } },
    ...SUM,
    'src/a.test.js': "require('node:test')('loads', () => require('./sum.js'));\n",
    'generated/sum.test.js': sums('../src/sum.js'),
    'dist/sum.test.js': sums('./gone.js'),
  });
  expect((await repo.append('src/sum.js', 'exports.more = 1;\n').final()).status).not.toBe('block');
  expect(rules(await repo.edit('src/sum.js', '5', '6').final())).toContain('block test.failed');
});
