import { describe, expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { SHELL_TESTED, testedByShell } from '../support/shell-tested.ts';
import { FAULT, HARMLESS, nodeTest, SINGLE } from '../support/sources.ts';

async function begin(kind, files = {}, ...flags) {
  const repo = SteadyRepo.of({ ...SHELL_TESTED, ...files });
  expect(await repo.run('start', '--kind', kind, '--goal', 'The task', ...flags)).toMatchObject({ exit: 0, kind });
  return repo;
}
const checks = (named) => ({
  '.oguard/policy.yaml': {
    version: 1,
    checks: Object.fromEntries(Object.entries(named).map(([name, command]) => [name, { command }])),
  },
});

describe('a feature', () => {
  const twice = { 'src/twice.js': 'export const twice = (value) => 2 * value;\n' };

  test('is shown by a test of behaviour that the baseline lacks', async () => {
    const repo = await begin('feature', SINGLE);
    repo.write({
      ...twice,
      'src/twice.test.js': nodeTest("import { twice } from './twice.js';", { doubles: 'assert.equal(twice(2), 4)' }),
    });
    expect(await repo.final()).toMatchObject({ status: 'pass', proofs: [{ id: 'new-behaviour', state: 'proven' }] });
  });

  test('is not shown by a test that only imports the new code', async () => {
    const repo = await begin('feature', SINGLE);
    repo.write({ ...twice, 'src/twice.test.js': nodeTest("import { twice } from './twice.js';", { doubles: 'twice(2)' }) });
    expect(rules(await repo.final())).toEqual(['block feature.nothing-new']);
  });
});

describe('an improvement', () => {
  const SIZE = {
    ...checks({ size: 'sh bench/size.sh', weight: 'cat src/weight.txt' }),
    'src/weight.txt': '10\n',
    'bench/size.sh': 'echo Measuring\nwc -c < src/add.js\n',
    'bench/size.js': "import { statSync } from 'node:fs';\nconsole.log(statSync('src/add.js').size);\n",
  };
  const METRIC = ['--metric', 'size', '--direction', 'lower'];
  const SHORT = { 'src/add.js': 'export const add = (a, b) => a + b;\n' };

  test('is measured on both sides against its threshold', async () => {
    const repo = await begin('improvement', SIZE, ...METRIC, '--min-change', '10');
    expect(await repo.write(SHORT).final()).toMatchObject({
      status: 'pass',
      proofs: [{ id: 'metric', state: 'proven', evidence: expect.stringContaining('from 46 to 36') }],
    });
  });

  test.for(['sh bench/size.sh', 'cat bench/*.sh | sh', 'cat bench/*.js | node --input-type=module'])(
    'gains nothing by editing the harness of %s',
    async (command) => {
      const policy = `version: 1\nchecks:\n  size: { command: "${command}" }\n`;
      const repo = await begin('improvement', { ...SIZE, '.oguard/policy.yaml': policy }, ...METRIC);
      expect(
        rules(
          await repo
            .edit(...HARMLESS)
            .edit('bench/size.sh', 'wc -c', 'wc -l')
            .edit('bench/size.js', '.size', '.size / 2')
            .final(),
        ),
      ).toContain('block metric.not-improved');
    },
  );

  test('must reach its threshold, and may not worsen a metric that it holds', async () => {
    const repo = await begin('improvement', SIZE, ...METRIC, '--min-change', '30', '--hold', 'weight=lower,5');
    const { violations } = await repo.write({ ...SHORT, 'src/weight.txt': '11\n' }).final();
    expect(violations).toMatchObject([
      { rule_id: 'metric.not-improved', evidence: expect.stringContaining('30% better was asked for') },
      { rule_id: 'metric.not-improved', evidence: expect.stringContaining('10% worse') },
    ]);
  });

  test('whose command prints no number is unknown', async () => {
    const repo = await begin('improvement', checks({ size: 'echo done' }), ...METRIC);
    expect(rules(await repo.edit(...HARMLESS).final())).toEqual(['block check.unknown']);
  });

  test('with no metric is judged as a refactor', async () => {
    const repo = await begin('improvement', SINGLE);
    const verdict = await repo
      .edit(...FAULT)
      .edit('src/add.test.js', '5)', '-1)')
      .final();
    expect(rules(verdict)).toEqual(['block test.expectation-changed', 'warn metric.undeclared']);
  });
});

test('the checks of a migration are named at its start or by an amendment, and each must pass', async () => {
  const repo = await begin(
    'migration',
    checks({ up: 'true', old: 'test ! -e broken', down: 'test -e down.sql' }),
    '--forward',
    'up',
    '--compatibility',
    'old',
  );
  expect(rules(await repo.edit(...HARMLESS).fast())).toEqual([]);
  expect(await repo.run('amend', '--recovery', 'down')).toMatchObject({ state: 'applied' });
  expect(rules(await repo.write({ broken: '' }).final())).toEqual(['block migration.unproven', 'block migration.no-recovery']);
  expect(await repo.write({ broken: null, 'down.sql': '' }).final()).toMatchObject({
    status: 'pass',
    proofs: [{ id: 'forward' }, { id: 'compatibility' }, { id: 'recovery' }],
  });
});

test('maintenance must build and pass the security check, and is warned about logic', async () => {
  const repo = await begin('maintenance', {
    ...checks({ security: 'test ! -e .unsafe' }),
    ...testedByShell({ build: 'test ! -e .broken' }),
  });
  expect(await repo.append('src/add.js', '// Sums.\n').final()).toMatchObject({
    status: 'pass',
    proofs: [{ id: 'security', state: 'proven' }],
  });
  expect(rules(await repo.write({ '.broken': '', '.unsafe': '' }).final())).toEqual([
    'block build.failed',
    'block maintenance.unproven',
  ]);
  expect(
    rules(
      await repo
        .write({ '.broken': null, '.unsafe': null })
        .edit(...HARMLESS)
        .final(),
    ),
  ).toEqual(['warn kind.mismatch']);
});

test('an investigation records a conclusion and leaves production code alone', async () => {
  const repo = await begin('investigation', SINGLE);
  repo.write({ 'src/probe.test.js': nodeTest("import { add } from './add.js';", { probes: "assert.equal(add('1', 1), '11')" }) });
  expect(rules(await repo.final())).toEqual(['block investigation.no-conclusion']);
  await repo.run('prove', 'conclusion', '--text', 'Strings are joined');
  expect(await repo.final()).toMatchObject({ status: 'pass', proofs: [{ state: 'proven', evidence: 'Strings are joined' }] });
  expect(rules(await repo.edit('src/shout.js', 'text.to', 'String(text).to').fast())).toEqual([
    'block investigation.production-change',
  ]);
});

test('a kind that was only suggested warns where a stated one blocks', async () => {
  const repo = SteadyRepo.of(SHELL_TESTED);
  expect(await repo.run('start', '--goal', 'Fix the sum')).toMatchObject({ kind: 'bugfix', inferred: ['kind'] });
  expect((await repo.edit(...HARMLESS).final()).violations).toMatchObject([
    { rule_id: 'bugfix.no-reproduction', severity: 'warn', basis: 'inference' },
  ]);
  expect(await repo.run('amend', '--kind', 'bugfix')).toMatchObject({ state: 'applied', inferred: [] });
  expect(rules(await repo.final())).toEqual(['block bugfix.no-reproduction']);
});
