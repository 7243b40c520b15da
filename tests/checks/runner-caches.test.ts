// A tool's own cache must never answer in place of the code.
import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { inRings, OUTER } from '../support/rings.ts';
import { manifest, vitestFile } from '../support/sources.ts';

const PARTS = Array.from({ length: 11 }, (_, index) => index);
const ON_IN_4 = 'experimental: { fsModuleCache: true }';

inRings.for([
  ['Vitest 5', 'newest:vitest', ''],
  ['Vitest 5 that is asked for its module cache', 'newest:vitest', 'maxWorkers: 2, fsModuleCache: true'],
  ['Vitest 4 that is asked for its module cache', 'vitest', `maxWorkers: 2, ${ON_IN_4}`],
])('a warm %s sees a fault that follows a harmless edit', async ([, tool, option]) => {
  const files = PARTS.flatMap((index) => [
    [`src/part${index}.js`, `export const part${index} = () => ${index};\n`],
    [
      `src/part${index}.test.js`,
      vitestFile(
        `import { part${index} } from './part${index}.js';`,
        `test('part', () => expect(part${index}()).toBe(${index}));`,
      ),
    ],
  ]);
  const repo = Repo.of(
    {
      'package.json': manifest('lib', { private: true, exports: undefined, scripts: { test: 'vitest' } }),
      'vitest.config.js': `export default { test: { ${option} } };\n`,
      ...Object.fromEntries(files),
    },
    [tool],
  );
  expect(await repo.edit('src/part1.js', '=> 1', '=> +1').fast()).toMatchObject({ status: 'pass', complete: true });
  expect(rules(await repo.edit('src/part1.js', '+1', '-1').fast())).toEqual(['block test.failed']);
  expect(await repo.edit('src/part1.js', '-1', '2 - 1').fast()).toMatchObject({ status: 'pass', complete: true });
  expect(repo.launches().filter((line) => line.includes('vitest-warm'))).toHaveLength(1);
});

inRings.for([
  ['Vitest 5', 'newest:vitest', ''],
  ['Vitest 5 on request', 'newest:vitest', 'fsModuleCache: true'],
  ['Vitest 4 on request', 'vitest', ON_IN_4],
])("what %s cached for a project does not hide a change in a plugin's input", async ([, tool, option]) => {
  const repo = SteadyRepo.of(
    {
      'package.json': manifest('lib', { private: true, exports: undefined, scripts: { test: 'vitest run' } }),
      'vitest.config.js': `import { readFileSync } from 'node:fs';
const inline = { name: 'inline', transform: (code) => code.replace('__RATE__', readFileSync('src/rate.txt', 'utf8')) };
export default { test: { projects: [{ plugins: [inline], test: { name: 'a', ${option} } }] } };\n`,
      'src/rate.txt': '25',
      'src/rate.js': 'export const rate = __RATE__;\n',
      'src/rate.test.js': vitestFile("import { rate } from './rate.js';", "test('rate', () => expect(rate).toBe(25));"),
    },
    [tool],
  );
  const ownRun = async () => (await repo.sh('node_modules/.bin/vitest run')).exit;
  expect(await ownRun()).toBe(0);
  repo.write({ 'src/rate.txt': '30' }).append('src/rate.test.js', "test('more', () => expect(rate).toBeDefined());\n");
  expect(await ownRun()).toBe(0);
  expect(rules(await repo.fast())).toEqual(['block test.failed']);
});

test('a script that runs only what changed or failed last time does not choose for the guard', OUTER, async () => {
  const repo = SteadyRepo.of(
    {
      'package.json': manifest('lib', { scripts: { test: 'vitest run --last-failed --since-last-run' } }),
      'vitest.config.js': 'export default { test: { changed: true } };\n',
      'src/add.js': 'export const add = (a, b) => a + b;\n',
      'src/add.test.js': vitestFile("import { add } from './add.js';", "test('adds', () => expect(add(2, 3)).toBe(5));"),
    },
    ['newest:vitest'],
  );
  repo.edit('src/add.js', 'a + b', 'a - b').commit();
  expect(rules(await repo.fast('--base', 'HEAD~1'))).toEqual(['block test.failed']);
});

test('`tsc -b` sees an edit in a file that its config does not list', async () => {
  const compilerOptions = { incremental: true, noEmit: true, module: 'preserve', lib: ['es5'], types: [] };
  const repo = SteadyRepo.of(
    {
      'package.json': { name: 'app', private: true, scripts: { typecheck: 'tsc -b' } },
      'tsconfig.json': { files: [], references: [{ path: './tsconfig.app.json' }] },
      'tsconfig.app.json': { compilerOptions: { ...compilerOptions, tsBuildInfoFile: 'dist/app.tsbuildinfo' }, include: ['src'] },
      'src/rates.json': { tax: 25 },
      'src/tax.ts': "import rates from './rates.json';\nexport const tax: number = rates.tax;\n",
    },
    ['typescript'],
  );
  const ownRun = async () => (await repo.sh('node_modules/.bin/tsc -b')).exit;
  expect(await ownRun()).toBe(0);
  repo.write({ 'src/rates.json': { tax: 'none' } });
  expect(await ownRun()).toBe(0);
  expect(rules(await repo.final())).toContain('block typecheck.failed');
});
