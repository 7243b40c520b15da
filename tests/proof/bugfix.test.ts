import { describe, expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { LONG } from '../support/long.ts';
import { rules, toolPath } from '../support/repo.ts';
import { SHELL_TESTED } from '../support/shell-tested.ts';
import { manifest, nodeTest, QUICK_TSC, SINGLE, TAX, TESTS, TSCONFIG, vitestFile, WORKSPACE } from '../support/sources.ts';

const FIX = ['src/add.js', 'a + b', 'Number(a) + Number(b)'];
const regression = (imports, body) => ({
  'src/bug.test.js': nodeTest(`import { add } from './add.js';\n${imports}`, { 'adds text': body }),
});
/** With no other test of `add`, which would only pass on both sides. */
const UNTESTED = { ...SINGLE, 'src/add.test.js': null };

async function bugfix(repo, ...flags) {
  await repo.run('start', '--kind', 'bugfix', '--goal', 'Mend it', ...flags);
  return repo;
}

async function outcome(repo) {
  const verdict = await repo.final();
  return [rules(verdict), verdict.reproduction.evidence];
}
const proven = [[], expect.stringContaining('fails on the baseline and passes now')];
const refused = (why) => [['block bugfix.no-reproduction'], expect.stringContaining(why)];

// The same through the baseline's own build of core is in checks/workspace-below.test.ts.
describe('with the fix in core and the test in api', () => {
  const REFUND = 'packages/api/src/refund.test.js';
  const IMPORT = "import { gross } from './index.js';";
  const ALONE = { [REFUND]: nodeTest(IMPORT, { 'leaves a refund untaxed': 'assert.equal(gross(-100), -100)' }) };
  const across = async (repo, tests = ALONE) => {
    await bugfix(repo.write({ [TESTS.tax]: null, [TESTS.gross]: null }).commit());
    return outcome(repo.edit(TAX, 'net * 0.25', 'Math.max(0, net) * 0.25').write(tests));
  };

  test("the before run uses the baseline's core, with the test's new helpers and fixtures laid over it", async () => {
    const tests = {
      'packages/api/src/make-fake.js': 'export const refund = -100;\n',
      'packages/api/fixtures/gross.txt': '-100',
      [REFUND]: nodeTest(`${IMPORT}\nimport { refund } from './make-fake.js';\nimport fs from 'node:fs';`, {
        'leaves a refund untaxed': "assert.equal(gross(refund), Number(fs.readFileSync('fixtures/gross.txt')))",
      }),
    };
    expect(await across(SteadyRepo.of(WORKSPACE), tests)).toEqual(proven);
  });

  test("also through pnpm's links", async () => {
    const repo = SteadyRepo.of({
      ...WORKSPACE,
      'pnpm-workspace.yaml': 'packages: [packages/*]\n',
      'packages/api/package.json': manifest('api', { dependencies: { core: 'workspace:*' } }),
    }).write({ node_modules: null });
    expect((await repo.sh(`node ${toolPath('middle:pnpm')}/bin/pnpm.cjs install --offline --store-dir ../store`)).exit).toBe(0);
    expect(await across(repo.commit())).toEqual(proven);
  });

  test('also through an installed package that depends on core', async () => {
    const bridge = {
      'node_modules/bridge/package.json': { name: 'bridge', type: 'module', main: 'index.js', dependencies: { core: '*' } },
      'node_modules/bridge/index.js': "export * from 'core';\n",
      'packages/api/src/index.js':
        "import 'core';\nimport { tax } from 'bridge';\nexport const gross = (net) => net + tax(net);\n",
    };
    expect(await across(SteadyRepo.of({ ...WORKSPACE, ...bridge }))).toEqual(proven);
  });
});

test('failing on a new export does not count', async () => {
  const repo = (await bugfix(SteadyRepo.of({ ...UNTESTED, 'src/shout.test.js': null })))
    .edit(...FIX)
    .append('src/shout.js', 'export const LIMIT = 3;\n')
    .write(regression("import * as words from './shout.js';", 'const limit = words.LIMIT;\n  assert.equal(limit, 3)'));
  expect(await outcome(repo)).toEqual(refused('something that the baseline lacks'));
});

test('a test may import the helpers that the fix brings', async () => {
  const repo = (await bugfix(SteadyRepo.of({ ...UNTESTED, 'src/shout.test.js': null })))
    .edit('src/add.js', 'a + b', 'operand(a) + operand(b)')
    .append('src/add.js', "import { toNumber } from './number.js';\nexport const operand = (value) => toNumber(value);\n")
    .write({ 'src/number.js': 'export const toNumber = (text) => Number(text);\n' })
    .write(regression("import { operand } from './add.js';", "assert.equal(operand('1'), 1);\n  assert.equal(add('1', '2'), 3)"));
  expect(await outcome(repo)).toEqual(proven);
});

describe('without a test', () => {
  test('a named command that fails before and passes after will do', async () => {
    const repo = (await bugfix(SteadyRepo.of(SHELL_TESTED))).edit(...FIX);
    repo.write({
      '.oguard/policy.yaml': 'version: 1\nchecks:\n  repro: { command: node repro.js }\n',
      'repro.js': "import { add } from './src/add.js';\nprocess.exit(add('1', '2') === 3 ? 0 : 1);\n",
    });
    await repo.run('prove', 'reproduction', '--check', 'repro');
    expect((await repo.final()).reproduction).toEqual({
      state: 'proven',
      evidence: 'repro fails on the baseline and passes now',
    });
    expect((await repo.write({ 'repro.js': '' }).final()).reproduction.state).toBe('unknown');
  });

  test('calling it untestable is a question for a person', async () => {
    const repo = (await bugfix(SteadyRepo.of(SHELL_TESTED))).edit(...FIX);
    await repo.run('prove', 'reproduction', '--untestable', 'It takes a real card reader');
    const verdict = await repo.final();
    expect(verdict).toMatchObject({ status: 'block', next: 'ask_human', violations: [{ rule_id: 'bugfix.no-reproduction' }] });
    expect((await repo.final('--approved', verdict.violations[0].id)).status).toBe('pass');
  });
});

describe('a fix to a type', () => {
  const typed = (scripts) => ({
    'package.json': manifest('typed', { scripts }),
    'tsconfig.json': TSCONFIG,
    'src/first.ts': 'export function first<T>(items: T[]): T {\n  return items[0]!;\n}\n',
    'src/first.test.ts': vitestFile(
      "import { first } from './first';",
      "test('takes the first', () => expect(first([1])).toBe(1));",
    ),
  });
  const TYPE_FIX = ['src/first.ts', '): T {\n  return items[0]!', '): T | undefined {\n  return items[0]'];
  const TYPE_TEST = vitestFile(
    "import { first } from './first';",
    "test('may be undefined', () => {\n  expectTypeOf(first([1])).toEqualTypeOf<number | undefined>();\n});",
  );

  test.each([
    ["Vitest's type checker", { test: 'vitest --typecheck' }, 'src/first.test-d.ts'],
    ['the typecheck command', { test: 'vitest', typecheck: 'tsc' }, 'src/maybe.test.ts'],
  ])('is reproduced by a type test under %s', async (_how, scripts, file) => {
    const repo = await bugfix(SteadyRepo.of(typed(scripts), ['vitest', LONG ? 'typescript' : QUICK_TSC]));
    expect(await outcome(repo.edit(...TYPE_FIX).write({ [file]: TYPE_TEST }))).toEqual(proven);
  });

  test('only warns without one, since the emitted JavaScript is the same', async () => {
    const repo = await bugfix(SteadyRepo.of(typed({ test: 'test -f src/first.ts' }), [QUICK_TSC]));
    expect((await outcome(repo.edit(...TYPE_FIX)))[0]).toEqual(['warn bugfix.no-reproduction']);
  });
});

test('a new option of a helper shows no bug', async () => {
  const repo = (await bugfix(SteadyRepo.of({ ...UNTESTED, 'src/testing/make.js': 'export const make = () => 1;\n' }))).edit(
    'src/add.js',
    'a + b',
    'b + a',
  );
  repo
    .edit('src/testing/make.js', '() => 1', '(n = 1) => n')
    .write(regression("import { make } from './testing/make.js';", 'assert.equal(make(2), 2)'));
  expect(await outcome(repo)).toEqual(refused('passes on the baseline too'));
});
