import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, until } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, SINGLE, vitestFile } from '../support/sources.ts';
import { allEnded } from '../support/wreckage.ts';

const modeOf = (...path) => statSync(join(...path)).mode & 0o777;
/** Node keeps installed packages' compiled code there, for every program that uses them. */
const temporary = (repo) => readdirSync(repo.env.TMPDIR).filter((name) => !/^(node|v8)-compile-cache/.test(name));
const openToOthers = (repo) => temporary(repo).filter((name) => modeOf(repo.env.TMPDIR, name) & 0o077);

/** Its typecheck fails here, and hangs in the baseline's copy. */
async function hangingInCopy() {
  const typecheck = 'test "$PWD" != "$REPO" && touch "$REPO/../waiting" && sleep 600';
  const repo = Repo.of({ ...SINGLE, 'package.json': manifest('single', { scripts: { typecheck } }) }).edit(...HARMLESS);
  const verdict = repo.final({ env: { REPO: repo.dir } });
  await until(() => repo.has('../waiting'));
  return { repo, verdict };
}

test("only its owner can enter the state, also one that was made wider, and a command's own files keep their modes", async () => {
  const scripts = { typecheck: 'mkdir -p dist && touch dist/made' };
  const repo = SteadyRepo.of({ ...SINGLE, 'package.json': manifest('single', { scripts }) }).edit(...HARMLESS);
  await repo.final();
  expect(modeOf(repo.dir, '.oguard/state')).toBe(0o700);
  expect(['.oguard', 'dist', 'dist/made'].map((path) => modeOf(repo.dir, path))).toEqual(
    ['src', 'src', 'src/add.js'].map((path) => modeOf(repo.dir, path)),
  );
  chmodSync(join(repo.dir, '.oguard/state'), 0o755);
  await repo.run('status');
  expect(modeOf(repo.dir, '.oguard/state')).toBe(0o700);
});

test('a purge during a check leaves no copy and no state, and neither comes back', async () => {
  const { repo, verdict } = await hangingInCopy();
  expect([temporary(repo).length > 0, openToOthers(repo)]).toEqual([true, []]);
  expect((await repo.run('uninstall', '--all', '--purge')).exit).toBe(0);
  expect([repo.has('.oguard'), temporary(repo), repo.workers()]).toEqual([false, [], []]);
  expect(await verdict).toMatchObject({ exit: 1, error: { code: 'cancelled' } });
  await allEnded(repo);
  expect([repo.has('.oguard'), temporary(repo)]).toEqual([false, []]);
});

test("a killed worker's copies go with it", async () => {
  const { repo, verdict } = await hangingInCopy();
  const left = temporary(repo);
  process.kill(repo.workers()[0]!, 'SIGKILL');
  await until(() => !temporary(repo).some((name) => left.includes(name)));
  await repo.run('cancel');
  expect([left.length > 0, (await verdict).status]).toEqual([true, 'error']);
});

test('a warm Vitest hides what its config loaded, keeps its temporary files to their owner, and a purge removes them', async () => {
  const repo = Repo.of(
    {
      'package.json': manifest('single', { scripts: { test: 'vitest' } }),
      'src/add.js': SINGLE['src/add.js'],
      '.gitignore': 'node_modules\nconfig\n',
      'config/local.conf': 'LOGIN=tr0ub4dor-and-a-much-longer-tail-than-a-runner-prints\n',
      'vitest.config.js': "process.loadEnvFile('config/local.conf');\nexport default {};\n",
      'src/add.test.js': vitestFile(
        "import { add } from './add.js';",
        "test('adds', () => expect(add(2, 3) === 5 ? 'ok' : process.env.LOGIN).toBe('ok'));",
      ),
      // So many that a runner stays warm.
      ...Object.fromEntries(
        Array.from({ length: 9 }, (_, n) => [`src/other${n}.test.js`, vitestFile('', "test('is', () => {});")]),
      ),
    },
    ['vitest'],
  );
  const { violations } = await repo.edit(...FAULT).fast();
  expect(violations).toMatchObject([{ rule_id: 'test.failed', evidence: expect.stringContaining('***') }]);
  // A run may still be winding down, but the runner stays.
  const leaks = async () => (await repo.sh('grep -rl tr0ub4dor . "$TMPDIR" --exclude-dir=config')).stdout;
  await expect.poll(leaks, { timeout: 30_000, interval: 300 }).toBe('');
  expect([temporary(repo).some((name) => !name.startsWith('oguard-')), openToOthers(repo)]).toEqual([true, []]);
  await repo.run('uninstall', '--all', '--purge');
  expect([repo.has('.oguard'), temporary(repo)]).toEqual([false, []]);
});

test('Jest gives the line that threw, and leaves no compiled code in the temporary folder, of the worktree or of a copy', async () => {
  const files = {
    'package.json': { name: 'single', scripts: { test: 'jest' } },
    'one.js': 'module.exports = 1;\n',
    'one.test.js': "test('is one', () => expect(require('./one')).toBe(1));\n",
  };
  const repo = SteadyRepo.of(files, ['newer:jest']).append('one.js', 'null.first;\n');
  expect((await repo.final()).violations).toMatchObject([
    { severity: 'block', rule_id: 'test.failed', thrown_at: { file: 'one.js', line: 2 } },
  ]);
  await repo.run('cancel');
  // Jest makes its usual folder even where it is given another.
  expect(temporary(repo).flatMap((name) => readdirSync(join(repo.env.TMPDIR, name)))).toEqual([]);
});
