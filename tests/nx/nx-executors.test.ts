import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { SINGLE, vitestFile } from '../support/sources.ts';

const project = (name, target, executor, options = {}) => ({
  [`libs/${name}/project.json`]: { name, targets: { [target]: { executor, options } } },
});
const workspace = (files, ...tools) =>
  SteadyRepo.of({ 'package.json': { type: 'module' }, 'nx.json': {}, ...files }, ['nx', ...tools]);

test("an executor's options reach the tool's command", async () => {
  const repo = workspace({
    ...project('a', 'test', '@nx/vite:test', { reportsDirectory: 'out', passWithNoTests: true, watch: true }),
    'libs/a/vite.config.ts': '',
    'libs/a/vitest.config.ts': '',
    ...project('b', 'test', '@nx/vitest:test', {
      configFile: '{projectRoot}/unit.config.ts',
      testFiles: ['libs/b/src/unit', 'fast'],
      mode: 'staging',
      isolate: false,
      exclude: ['x', 'y'],
    }),
    ...project('c', 'test', '@nx/jest:jest', {
      jestConfig: 'libs/c/jest.config.js',
      testFile: 'unit',
      runInBand: true,
      testTimeout: 9000,
      codeCoverage: true,
      updateSnapshot: true,
    }),
    ...project('d', 'lint', '@nx/eslint:lint', { maxWarnings: 0, fix: true, lintFilePatterns: ['{projectRoot}/src'] }),
    ...project('e', 'lint', '@nx/eslint:lint', { maxWarnings: -1, quiet: true }),
    'libs/eslint.config.mts': '',
  });
  const { projects } = await repo.run('init');
  expect(projects.flatMap(({ commands }) => commands.map(({ command }) => command))).toEqual([
    'vitest run --config vite.config.ts',
    'vitest run --config unit.config.ts src/unit fast --mode=staging --no-isolate --exclude=x --exclude=y',
    'jest --config libs/c/jest.config.js unit --coverage --runInBand --testTimeout=9000',
    'eslint --config libs/eslint.config.mts --max-warnings 0 libs/d/src',
    'eslint --config libs/eslint.config.mts --quiet libs/e',
  ]);
});

test("a fault that shows only in the Vitest executor's mode and config is caught", async () => {
  const repo = workspace(
    {
      ...project('a', 'test', '@nx/vitest:test', { mode: 'staging' }),
      'libs/a/vite.config.js': "export default { test: { env: { FROM: 'vite' } } };\n",
      'libs/a/vitest.config.js': 'export default {};\n',
      'libs/a/add.js': SINGLE['src/add.js'],
      'libs/a/add.test.js': vitestFile(
        "import { add } from './add.js';",
        "test('adds', () => expect(add(2, import.meta.env.MODE + process.env.FROM === 'stagingvite' ? 3 : 0)).toBeGreaterThan(1));",
      ),
    },
    'vitest',
  );
  expect((await repo.edit('libs/a/add.js', 'a + b', 'a - b').fast()).violations).toMatchObject([
    { rule_id: 'test.failed', severity: 'block', file: 'libs/a/add.test.js' },
  ]);
});
