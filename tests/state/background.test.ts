// Work that outlives its check: what keeps it going, what drops it, and how it is shown and ended.
import { test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { isRunning, Repo, until } from '../support/repo.ts';
import { HARMLESS, manifest, SINGLE } from '../support/sources.ts';

// A check that notes its process and waits to be let go.
const WAITS =
  "const fs = require('fs');\nfs.appendFileSync(process.env.OUT + '/pids', process.pid + '\\n');\nsetInterval(() => fs.existsSync(process.env.OUT + '/go') && process.exit(0), 20);\n";

function slowRepo(whenDone) {
  const files = { 'package.json': manifest('single', { scripts: { typecheck: 'node waits.cjs' } }), 'waits.cjs': WAITS };
  const repo = Repo.of({ ...SINGLE, ...files }, [], whenDone);
  repo.env.OUT = repo.outside;
  return repo.edit(...HARMLESS);
}
const pids = (repo) => (repo.has('../pids') ? repo.read('../pids').trim().split('\n').map(Number) : []);
const started = (repo) => until(() => pids(repo).length > 0);
const NOTHING = { jobs: [], processes: [] };
const running = async (repo) => (await repo.run('status')).running;
const slowJobs = async (repo) => (await running(repo)).jobs.filter(({ id }) => id === 'typecheck:single');

// They mostly wait for the worker's next look at its queue, so they run together.
test.concurrent('status shows background work, and cancel has ended it when it answers', async ({ expect, onTestFinished }) => {
  const repo = slowRepo(onTestFinished);
  expect([(await repo.run('cancel')).cancelled, repo.has('.oguard')]).toEqual([NOTHING, false]);
  await repo.run('check', '--budget', '0');
  await started(repo);
  expect(await slowJobs(repo)).toEqual([{ id: 'typecheck:single', state: 'running', about: 'worktree', awaited: false }]);
  const { stdout } = await repo.sh(`node ${CLI} status --format text`);
  expect(stdout).toMatch(/running for the working tree: .*typecheck:single/);
  expect(stdout).toContain(`1 worker: process ${repo.workers()[0]}`);

  expect(await repo.run('cancel')).toMatchObject({ exit: 0, cancelled: { processes: [{ kind: 'worker' }] } });
  expect([pids(repo).filter(isRunning), repo.workers(), await running(repo)]).toEqual([[], [], NOTHING]);
  expect(await repo.write({ '../go': '' }).fast()).toMatchObject({ complete: true });
});

test.concurrent('cancel ends a check that waits, which neither starts its commands again nor brings removed state back', async ({
  expect,
  onTestFinished,
}) => {
  const repo = slowRepo(onTestFinished);
  const verdict = repo.final();
  await started(repo);
  expect(await slowJobs(repo)).toMatchObject([{ awaited: true }]);
  await repo.run('cancel');
  repo.write({ '.oguard': null });
  expect(await verdict).toMatchObject({ exit: 1, error: { code: 'cancelled' } });
  expect([pids(repo).map(isRunning), repo.workers(), repo.has('.oguard')]).toEqual([[false], [], false]);
});

test.concurrent('a check and its commands end when the state is removed by hand', async ({ expect, onTestFinished }) => {
  const repo = slowRepo(onTestFinished);
  const verdict = repo.final();
  await started(repo);
  await repo.sh('mv .oguard ../removed');
  expect(await verdict).toMatchObject({ exit: 1, status: 'error' });
  await until(() => repo.workers().length === 0);
  expect(pids(repo).map(isRunning)).toEqual([false]);
});

test.concurrent('of a series of commits only the last is worked on, and its next check reads the result', async ({
  expect,
  onTestFinished,
}) => {
  const repo = slowRepo(onTestFinished).commit();
  for (const step of [1, 2]) repo.append('src/add.js', `export const step${step} = ${step};\n`).commit();
  for (const commit of ['HEAD~2', 'HEAD~1', 'HEAD']) await repo.run('check', '--commit', commit, '--budget', '0');
  const about = new Set((await running(repo)).jobs.map((job) => job.about));
  expect([...about]).toEqual([`commit ${repo.git('rev-parse', 'HEAD').trim()}`]);

  repo.write({ '../go': '' });
  await until(async () => (await running(repo)).jobs.length === 0);
  expect(await repo.run('check', '--commit', 'HEAD', '--budget', '0')).toMatchObject({ complete: true });
});

test.concurrent('the work of a killed check is dropped', async ({ expect, onTestFinished }) => {
  const repo = slowRepo(onTestFinished);
  const { child } = repo.start(process.execPath, [CLI, 'check', '--mode', 'final']);
  await started(repo);
  child.kill('SIGKILL');
  await until(() => repo.workers().length === 0);
  expect([pids(repo).map(isRunning), await running(repo)]).toEqual([[false], NOTHING]);
});

test.concurrent('background work is dropped once the working tree has changed, though no check follows', async ({
  expect,
  onTestFinished,
}) => {
  const repo = slowRepo(onTestFinished);
  await repo.run('check', '--budget', '0');
  await started(repo);
  repo.git('checkout', '.');
  await until(() => repo.workers().length === 0);
  expect(pids(repo).map(isRunning)).toEqual([false]);
});
