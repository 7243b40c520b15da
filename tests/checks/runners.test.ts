import { describe, expect, test } from 'vitest';
import { InProcessRepo, SteadyRepo } from '../support/in-process.ts';
import { inLongRun, LONG } from '../support/long.ts';
import { rules } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';
import { manifest, nodeTest, QUICK_TSC, SINGLE, SMALL_TSCONFIG, vitestFile } from '../support/sources.ts';
import { CORE, PRICE, workspace } from '../support/typed-workspace.ts';

const CASES = `describe('add', () => {
  test('keeps zero', () => { equal(add(1, 0), 1); });
  test('adds two', () => {
    equal(add(2, 3), 5);
  });
  test.skip('waits', () => {});
});
`;
const esm = (header) => ({
  type: 'module',
  source: 'export const add = (a, b) => a + b;\n',
  test: `${header} import { add } from './add.js';\n${CASES}`,
});
const VITEST = {
  ...esm("import { describe, expect, test } from 'vitest'; const equal = (a, b) => expect(a).toBe(b);"),
  script: 'vitest --coverage -u',
};
const NODE = esm("import { equal } from 'node:assert'; import { describe, it as test } from 'node:test';");
const JEST = {
  type: 'commonjs',
  script: 'jest --watchAll --coverage',
  source: 'exports.add = (a, b) => a + b;\n',
  test: `const equal = (a, b) => expect(a).toBe(b); const { add } = require('./add');\n${CASES}`,
};

inRings.each([
  ['Vitest 1', VITEST, ['older:vitest']],
  ...inLongRun(['Vitest 2', VITEST, ['between:vitest']], ['Vitest 3', VITEST, ['middle:vitest']]),
  // The tests below run these two.
  ...inLongRun(['Vitest 4', VITEST, ['vitest']], ['Jest 29', JEST, ['older:jest']]),
  ['Vitest 5', VITEST, ['newest:vitest']],
  ['Jest 30', JEST, ['newer:jest']],
  ['node:test', { ...NODE, script: 'node --test --watch' }, []],
  ['node:test of Node 26', { ...NODE, script: 'node --test --watch', node: 26 }, []],
  ['node:test under tsx', { ...NODE, script: 'tsx --test src/*.test.js' }, ['middle:tsx']],
])('%s runs the chosen file alone, with a result for each test', async (_name, runner, tools) => {
  const files = {
    'package.json': manifest('one', { type: runner.type, scripts: { test: runner.script } }),
    'src/add.js': runner.source,
    'src/add.test.js': runner.test,
    'src/other.test.js': "throw new Error('ran');\n",
  };
  const repo = (LONG ? InProcessRepo : SteadyRepo).of(files, tools);
  if (runner.node) repo.onNode(runner.node);
  await repo.run(
    'start',
    '--goal',
    'Sums',
    '--acceptance',
    'Keeps zero',
    '--acceptance',
    'add adds two',
    '--acceptance',
    'Waits',
  );
  repo.edit('src/add.js', 'a + b', 'a - b');
  const verdict = await repo.final();
  expect(verdict.checks.map(({ id }) => id)).toEqual(['test:src/add.test.js']);
  expect(verdict.acceptance.map(({ state }) => state)).toEqual(['proven', 'violated', 'unknown']);
  expect(rules(verdict)).toEqual(['block test.failed', 'block acceptance.violated', 'block acceptance.unknown']);
  expect(verdict.violations[0]).toMatchObject({
    file: 'src/add.test.js',
    message: 'Test failed: add > adds two',
    line: runner === VITEST || runner === JEST ? 1 : 5,
  });
  expect((await repo.sh(verdict.violations[0].reproduce)).exit).toBe(1);
  expect(repo.git('status', '--short')).toBe('M src/add.js');
});

describe('Vitest', () => {
  const repoWith = (body, extra = {}) =>
    SteadyRepo.of(
      {
        'package.json': manifest('one', { scripts: { test: 'vitest run' } }),
        'src/add.js': SINGLE['src/add.js'],
        'src/add.test.js': vitestFile("import { add } from './add.js';", body),
        ...extra,
      },
      ['vitest'],
    );

  test('a failing exit with no failed test fails the run, and stores no row', async () => {
    const repo = repoWith("test('adds', async () => { add(1, 1); await new Promise((done) => setTimeout(done, 50)); });");
    repo.edit('src/add.js', 'return', "Promise.reject(new Error('stray'));\n  return");
    expect((await repo.fast()).violations).toMatchObject([
      { rule_id: 'test.failed', file: 'src/add.test.js', evidence: 'Thrown at src/add.js:2\nError: stray' },
    ]);
    expect(await repo.fast()).toMatchObject({ status: 'block', checks_run: 1, checks_cached: 0 });
  });

  test('no snapshot is written, a failing hook is a failure, and a test that is expected to fail proves nothing', async () => {
    const testFile = (body) => vitestFile("import { beforeAll } from 'vitest';\nimport { add } from './add.js';", body);
    const repo = repoWith("test('adds', () => expect(add(1, 1)).toMatchInlineSnapshot(`2`));", {
      'vitest.config.js': 'export default { test: { update: true } };\n',
      'src/fails.test.js': testFile("test.fails('adds five', () => expect(add(1, 1)).toBe(5));"),
      // The hook leaves every test of its file skipped.
      'src/hook.test.js': testFile(
        "describe('a', () => { beforeAll(() => { if (add(1, 1) !== 2) throw new Error('no set-up'); });\ntest('b', () => {}); });",
      ),
    });
    await repo.run('start', '--goal', 'Five', '--acceptance', 'Adds five');
    repo.edit('src/add.js', 'a + b', 'a - b').append('src/add.test.js', "test('new', () => expect(1).toMatchSnapshot());\n");
    const before = repo.git('diff');
    const { acceptance, violations } = await repo.fast();
    expect(violations.filter(({ rule_id }) => rule_id === 'test.failed')).toMatchObject([
      { severity: 'block', file: 'src/add.test.js' },
      { severity: 'block', file: 'src/add.test.js' },
      { severity: 'block', file: 'src/hook.test.js', evidence: 'Error: no set-up' },
    ]);
    expect(acceptance).toMatchObject([{ state: 'unknown' }]);
    expect([repo.git('diff'), repo.has('src/__snapshots__')]).toEqual([before, false]);
  });
});

describe('Jest', () => {
  const jestRepo = (jest, files, tools = []) =>
    SteadyRepo.of({ 'package.json': { name: 'one', scripts: { test: 'jest' }, jest }, ...files }, ['older:jest', ...tools]);
  const FILES = {
    'src/add.js': 'exports.add = (a, b) => a + b;\nexports.unused = () => 1;\n',
    'src/add.test.js': "test('adds', () => expect(require('@/add').add(1, 1)).toBe(2));\n",
  };
  const moduleNameMapper = { '^@/(.*)$': '<rootDir>/src/$1' };

  test('a subset runs without coverage thresholds, through mapped names', async () => {
    const repo = jestRepo({ moduleNameMapper, collectCoverage: true, coverageThreshold: { global: { functions: 100 } } }, FILES);
    expect(await repo.edit('src/add.js', 'a + b', 'b + a').fast()).toMatchObject({
      status: 'pass',
      checks_run: 1,
      impact: { confidence: 'high' },
    });
  });

  test("ts-jest's type error is a failure at its line", async () => {
    const files = {
      'src/add.ts': 'export const add = (a: number, b: number): number => a + b;\n',
    };
    const transform = { '\\.ts$': ['ts-jest', { tsconfig: { lib: ['es5'], types: [], skipLibCheck: true } }] };
    const repo = jestRepo({ transform }, files, ['older:ts-jest', 'older:typescript']);
    // A new file needs no run on the baseline.
    const verdict = await repo.write({ 'src/add.test.ts': "import { add } from './add';\nadd(1);\n" }).fast();
    expect(verdict.violations).toMatchObject([
      { rule_id: 'test.failed', file: 'src/add.test.ts', line: 2, evidence: expect.stringContaining('TS2554') },
    ]);
  });
});

describe('any other runner', () => {
  const OTHER = {
    'package.json': manifest('one', { scripts: { test: 'node run.js' } }),
    'src/add.js': SINGLE['src/add.js'],
    'run.js': "import { add } from './src/add.js';\nif (add(2, 3) !== 5) throw new Error('bad sum');\n",
  };

  test('is one check, judged by its exit status', async () => {
    const repo = SteadyRepo.of(OTHER).edit('src/add.js', 'a + b', 'b + a');
    expect(await repo.final()).toMatchObject({ status: 'pass', checks: [{ id: 'test:one', status: 'passed' }] });
    const { violations } = await repo.edit('src/add.js', 'b + a', 'b - a').fast();
    expect(violations).toMatchObject([
      { rule_id: 'test.failed', file: 'run.js', line: 2, evidence: expect.stringContaining('bad sum') },
    ]);
    expect((await repo.sh(violations[0].reproduce)).exit).toBe(1);
  });

  test('is unknown when it fails on the baseline too, since it may have stopped there', async () => {
    const repo = SteadyRepo.of({
      ...OTHER,
      'package.json': manifest('one', { scripts: { test: 'test -f src/add.js && false', posttest: 'node run.js' } }),
    });
    expect(rules(await repo.edit('src/add.js', 'a + b', 'b + a').final())).toEqual(['block check.unknown']);
  });

  test('gives advice for a criterion that can be followed', async () => {
    const repo = SteadyRepo.of(OTHER).edit('src/add.js', 'a + b', 'b + a');
    await repo.run('start', '--goal', 'Sums', '--acceptance', 'It adds');
    const [advice] = /prove .*/.exec((await repo.final()).violations[0].next_action);
    await repo.run(...advice.split(' '));
    expect((await repo.final()).status).toBe('pass');
  });
});

describe('typecheck', () => {
  const TYPED = {
    'package.json': manifest('one', { scripts: { 'test:types': 'tsc' } }),
    'tsconfig.json': SMALL_TSCONFIG,
    'src/types.ts': 'export type Id = string;\n',
    'src/use.ts': "import type { Id } from './types';\nexport const id: Id = 'a';\n",
  };

  test.each([...inLongRun('older:typescript'), 'typescript', 'newer:typescript'])(
    '%s blocks on an error in a file that did not change',
    async (compiler) => {
      const repo = SteadyRepo.of(TYPED, [compiler]).edit('src/types.ts', 'string', 'number');
      const { violations } = await repo.fast();
      expect(violations).toMatchObject([
        {
          rule_id: 'typecheck.failed',
          severity: 'block',
          file: 'src/use.ts',
          line: 2,
          message: expect.stringContaining('TS2322'),
        },
      ]);
      expect((await repo.sh(violations[0].reproduce)).stdout).toContain('TS2322');
    },
  );

  test('old diagnostics are inherited by count, across a rename', async () => {
    const bad = (name) => `export type ${name} = Missing;\n`;
    const repo = SteadyRepo.of({ ...TYPED, 'src/old.ts': `${'// A line that stays.\n'.repeat(9)}${bad('A')}` }, [QUICK_TSC]);
    repo.git('mv', 'src/old.ts', 'src/moved.ts');
    expect(await repo.final()).toMatchObject({
      status: 'pass',
      inherited: [{ rule_id: 'typecheck.failed', file: 'src/moved.ts', line: 10 }],
    });
    expect((await repo.append('src/moved.ts', bad('B')).final()).violations).toMatchObject([
      { rule_id: 'typecheck.failed', line: 11 },
    ]);
  });

  test('with no script it is inferred, and only warns where the baseline is not clean', async () => {
    const repo = SteadyRepo.of({ ...TYPED, 'package.json': manifest('one', { scripts: {} }) }, [QUICK_TSC]).edit(
      'src/types.ts',
      'string',
      'number',
    );
    expect(rules(await repo.final())).toEqual(['block typecheck.failed']);
    expect((await repo.commit().append('src/types.ts', 'export type B = Missing;\n').final()).violations).toMatchObject([
      { severity: 'warn', basis: 'inference' },
    ]);
    expect(repo.git('status', '--short')).toBe('M src/types.ts');
  });

  test('in fast mode consumers are checked only when what they can see changed, inferred types included', async () => {
    const repo = SteadyRepo.of(
      {
        ...workspace(),
        'packages/core/tsconfig.json': SMALL_TSCONFIG,
        'packages/app/tsconfig.json': SMALL_TSCONFIG,
        [CORE]: `${PRICE}export function rate() {\n  return 1;\n}\n`,
        'packages/app/src/index.ts': "import { rate } from 'core';\nexport const r: number = rate();\n",
      },
      [QUICK_TSC],
    );
    expect(await repo.edit(CORE, '* 1.25', '/ 0.8').planned('fast', 'typecheck')).toEqual(['typecheck:core']);
    expect(await repo.planned('final', 'typecheck')).toContain('typecheck:app');
    expect(await repo.edit(CORE, 'return 1', "return '1'").planned('fast', 'typecheck')).toEqual([
      'typecheck:app',
      'typecheck:core',
    ]);
    expect((await repo.final()).violations.filter(({ severity }) => severity === 'block')).toMatchObject([
      { rule_id: 'typecheck.failed', file: 'packages/app/src/index.ts' },
      { rule_id: 'api.breaking', file: CORE },
    ]);
  });
});

describe('lint', () => {
  const BIOME = { linter: { rules: { recommended: false, suspicious: { noDebugger: 'error' } } } };

  inRings.each([
    [
      'older:eslint',
      'eslint --fix --ext .js src',
      {
        '.eslintrc.json': {
          root: true,
          parserOptions: { ecmaVersion: 2022, sourceType: 'module' },
          rules: { 'no-debugger': 'error' },
        },
      },
    ],
    [
      'newer:eslint',
      'eslint src --max-warnings 0',
      { 'eslint.config.js': "export default [{ rules: { 'no-debugger': 'warn' } }];\n" },
    ],
    [
      'newest:eslint',
      'eslint --cache --fix src',
      { 'eslint.config.js': "export default [{ rules: { 'no-debugger': 'error' } }];\n" },
    ],
    ['oxlint', 'oxlint --fix -D no-debugger src', {}],
    ['newer:@biomejs/biome', 'biome lint --write src', { 'biome.json': BIOME }],
  ])('%s is run on the changed files, without fixing, and blames only what is new', async (tool, lint, config) => {
    const inPackage = Object.entries({
      ...SINGLE,
      ...config,
      'package.json': manifest('one', { scripts: { lint, test: 'test -f src/add.js' } }),
    }).map(([path, text]) => [`packages/one/${path}`, text]);
    const repo = SteadyRepo.of({ 'package.json': { workspaces: ['packages/*'] }, ...Object.fromEntries(inPackage) }, [tool]);
    const file = 'packages/one/src/add.js';
    repo.append(file, 'debugger;\n').append('packages/one/src/shout.js', 'debugger;\n').commit();
    const { violations, checks, inherited } = await repo.append(file, '// A comment.\ndebugger;\n').fast();
    expect(checks).toContainEqual(expect.objectContaining({ id: 'lint:one' }));
    expect(inherited).toMatchObject([{ rule_id: 'lint.failed', file, line: 4 }]);
    expect(violations).toMatchObject([{ rule_id: 'lint.failed', severity: 'block', file, line: 6 }]);
    expect((await repo.sh(violations[0].reproduce)).exit).toBe(1);
    expect(repo.read(file).match(/debugger/g)).toHaveLength(2);
  });

  test('a problem that the baseline has too leaves the change a pass', async () => {
    const files = {
      ...SINGLE,
      'package.json': manifest('one', { scripts: { lint: 'oxlint -D no-debugger src', test: 'node --test' } }),
    };
    const repo = SteadyRepo.of(files, ['oxlint']).append('src/add.js', 'debugger;\n').commit();
    expect(await repo.append('src/add.js', '// A comment.\n').fast()).toMatchObject({
      status: 'pass',
      checks: [{ id: 'lint:one' }],
      inherited: [{ rule_id: 'lint.failed', line: 4 }],
    });
  });
});

test('a test file with no tests is no evidence', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, 'src/add.test.js': nodeTest("import './add.js';", {}) }).edit(
    'src/add.js',
    'a + b',
    'a - b',
  );
  expect(await repo.final()).toMatchObject({
    complete: false,
    violations: [{ rule_id: 'check.unknown', file: 'src/add.js', line: 2 }],
  });
});

test('a process that exits in the middle of its tests is no pass', async () => {
  const tests = { first: 'assert.ok(add)', second: 'await new Promise((done) => setTimeout(done, 200)); add(1, 1)' };
  const repo = SteadyRepo.of({ ...SINGLE, 'src/add.test.js': nodeTest("import { add } from './add.js';", tests) });
  expect((await repo.edit('src/add.js', 'return', 'process.exit(0);\n  return').fast()).status).toBe('block');
});
