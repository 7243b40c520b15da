import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE, vitestFile } from '../support/sources.ts';

const PASSWORD = 'tr0ub4dor-and-a-much-longer-tail-than-a-runner-prints';
const IGNORED = 'node_modules\n.nx\n.env*\nconfig\n';

/** The files, other than env files, that hold the start of the password. */
const leaks = async (repo) =>
  (await repo.sh(`grep -rl ${PASSWORD.slice(0, 12)} . "$TMPDIR" --exclude='.env*' --exclude-dir=config`)).stdout;

const withEnvFile = (tests, env, Kind = SteadyRepo) =>
  Kind.of({
    ...SINGLE,
    '.gitignore': IGNORED,
    'package.json': manifest('single', { scripts: { test: 'node --env-file=.env --test' } }),
    'src/add.test.js': nodeTest("import { add } from './add.js';", tests),
    '.env': env,
  });

test('a password that --env-file loaded reaches no verdict, log, store or report', async () => {
  const says = 'console.log(process.env.DB_LOGIN); assert.equal(add(2, 3), 5, `${process.env.DB_LOGIN} on ${process.env.PORT}`)';
  const repo = withEnvFile({ adds: says }, `\uFEFFLOG=debug\r\nPORT=3000\r\nexport DB_LOGIN="${PASSWORD}"\r\n`, Repo);
  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap the operands');
  expect((await repo.edit(...HARMLESS).final()).status).toBe('pass');
  const verdict = await repo.edit('src/add.js', 'b + a', 'b - a').final();
  expect(verdict.violations).toMatchObject([{ rule_id: 'test.failed', evidence: expect.stringContaining('*** on 3000') }]);
  expect(repo.read(verdict.checks[0].log)).toContain('*** on 3000');
  for (const format of ['json', 'markdown', 'sarif', 'github']) {
    expect((await repo.cli('report', '--format', format, '--output', `../tmp/report-${format}`)).exit).toBe(0);
  }
  expect(await leaks(repo)).toBe('');
});

test('masking changes no verdict: paths and titles stay, and failures that differ in a private value still differ', async () => {
  const repo = withEnvFile(
    {
      'adds up': 'assert.equal(add(2, 3), 5)',
      connects: 'assert.fail(process.env[add(1, 0) === 1 && add(0, 1) === 1 ? "ONE" : "OTHER"])',
    },
    'ONE=first-s3cret\nOTHER=second-s3cret\nPASSWORD=adds\nSECRET=add\nTOKEN=src\nKEY=passed\n',
  );
  await repo.run('start', '--kind', 'refactor', '--goal', 'Swap the operands', '--acceptance', 'adds up');
  await repo.run('prove', 'ac-1', '--test', 'src/add.test.js::adds up');
  const harmless = await repo.edit(...HARMLESS).final();
  expect([rules(harmless), harmless.acceptance[0].state]).toEqual([['warn test.inherited'], 'proven']);
  const other = await repo.edit('src/add.js', 'b + a', 'a && b + a').final();
  expect(other.violations).toMatchObject([{ rule_id: 'test.failed', severity: 'block', file: 'src/add.test.js' }]);
});

test('Vitest hides what a config loaded from a file of any name, also where it is cut short', async () => {
  const repo = SteadyRepo.of(
    {
      '.gitignore': IGNORED,
      'package.json': manifest('single', { scripts: { test: 'vitest' } }),
      'config/local.conf': `LOGIN=${PASSWORD}\n`,
      'vitest.config.js': "process.loadEnvFile('config/local.conf');\nexport default {};\n",
      'src/add.js': SINGLE['src/add.js'],
      'src/add.test.js': vitestFile(
        "import { add } from './add.js';",
        "test('adds', () => expect(add(2, 3) === 5 ? 'ok' : process.env.LOGIN).toBe('ok'));",
      ),
    },
    ['vitest'],
  ).edit(...FAULT);
  // A warm one is in private-files.test.ts.
  expect((await repo.final()).violations).toMatchObject([{ rule_id: 'test.failed', evidence: expect.stringContaining('***') }]);
  expect(await leaks(repo)).toBe('');
});

test('a config that cannot be loaded does not give a value away', async () => {
  const repo = SteadyRepo.of(
    {
      ...SINGLE,
      '.gitignore': IGNORED,
      'package.json': manifest('single', { scripts: { test: 'vitest' } }),
      '.env.test': `LOGIN=${PASSWORD}\n`,
      'vitest.config.js': "process.loadEnvFile('.env.test');\nthrow new Error(`No way in for ${process.env.LOGIN}`);\n",
    },
    ['vitest'],
  ).edit(...HARMLESS);
  expect(JSON.stringify(await repo.final('--full'))).toContain('No way in for ***');
  expect(await leaks(repo)).toBe('');
});

test("the repository's own Nx keeps no value of a target's envFile", async () => {
  const options = { command: 'echo "as $LOGIN" && grep -q good libs/a/page.txt', envFile: 'config/build' };
  const repo = SteadyRepo.of(
    {
      '.gitignore': IGNORED,
      'package.json': {},
      'nx.json': {},
      'libs/a/project.json': { name: 'a', targets: { build: { executor: 'nx:run-commands', cache: true, options } } },
      'libs/a/page.txt': 'good\n',
      'config/build': `LOGIN='${PASSWORD}'\n`,
    },
    ['nx'],
  );
  repo.env.HOME = repo.env.TMPDIR;
  expect((await repo.append('libs/a/page.txt', 'more\n').final()).status).toBe('pass');
  expect((await repo.sh('grep -rl "as \\*\\*\\*" . "$TMPDIR"')).stdout).toContain('terminalOutputs');
  const { violations } = await repo.write({ 'libs/a/page.txt': 'bad\n' }).final();
  expect(violations).toMatchObject([{ rule_id: 'build.failed', evidence: expect.stringContaining('as ***') }]);
  expect(await leaks(repo)).toBe('');
});
