import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { isRunning, Repo, rules, until } from '../support/repo.ts';
import { testedByShell } from '../support/shell-tested.ts';
import { FAULT, HARMLESS, manifest, nodeTest } from '../support/sources.ts';

// A check that notes its process and waits to be let go.
const WAITS =
  "const fs = require('fs');\nfs.appendFileSync(process.env.OUT + '/pids', process.pid + '\\n');\nsetInterval(() => fs.existsSync(process.env.OUT + '/go') && process.exit(0), 20);\n";

function slowRepo(extra = {}) {
  const repo = Repo.of({
    ...testedByShell({ typecheck: 'node waits.cjs' }),
    'waits.cjs': WAITS,
    ...extra,
  });
  repo.env.OUT = repo.outside;
  return repo;
}
const pids = (repo) => (repo.has('../pids') ? repo.read('../pids').trim().split('\n').map(Number) : []);
const allEnd = (repo) => until(() => !pids(repo).some(isRunning));

test('fast mode answers with what it has, and the rest goes on and is run once', async () => {
  const repo = slowRepo().edit(...HARMLESS);
  const instant = await repo.run('check', '--budget', '0');
  expect(instant).toMatchObject({
    status: 'warn',
    exit: 3,
    complete: false,
    checks_run: 0,
    pending: ['test:single', 'typecheck:single'],
  });

  let partial;
  await until(async () => (partial = await repo.run('check', '--budget', '1')).pending.length === 1);
  expect(partial).toMatchObject({
    status: 'warn',
    complete: false,
    pending: ['typecheck:single'],
    checks: [{ status: 'passed' }, { status: 'pending' }],
  });
  expect(rules(await repo.final('--budget', '0'))).toEqual(['block check.unknown']);

  repo.write({ '../go': '' });
  expect(await repo.fast()).toMatchObject({ status: 'pass', complete: true });
  expect(pids(repo)).toHaveLength(1);
});

test('fast mode cancels the rest on a conclusive block', async () => {
  const repo = slowRepo().edit(...FAULT);
  const verdict = await repo.fast();
  expect(verdict).toMatchObject({ complete: false, pending: ['typecheck:single'] });
  expect(rules(verdict)).toEqual(['block test.failed']);
  await allEnd(repo);
});

test('a new edit cancels the work for the old one', async () => {
  const repo = slowRepo().edit(...HARMLESS);
  await repo.run('check', '--budget', '0');
  await until(() => pids(repo).length === 1);
  await repo.edit('src/add.js', 'b + a', 'b + a + 0').run('check', '--budget', '0');
  await until(() => pids(repo).length === 2 && !isRunning(pids(repo)[0]));
  expect((await repo.write({ '../go': '' }).fast()).status).toBe('pass');
});

test('a time limit ends the whole process tree, and is never remembered', async () => {
  const escapes =
    "require('child_process').spawn(process.execPath, ['waits.cjs'], { detached: true, stdio: 'ignore' }).unref();\nprocess.on('SIGTERM', () => {});\nrequire('./waits.cjs');\n";
  const repo = slowRepo({
    'escapes.cjs': escapes,
    '.oguard/policy.yaml': 'version: 1\nchecks:\n  typecheck: { command: node escapes.cjs, timeout: 3 }\n',
  }).edit(...HARMLESS);
  expect(await repo.fast()).toMatchObject({
    status: 'warn',
    complete: false,
    violations: [{ rule_id: 'check.unknown', message: expect.stringContaining('time limit of 3 s') }],
  });
  expect(pids(repo).map(isRunning)).toEqual([false, false]);
  expect((await repo.write({ '../go': '' }).fast()).status).toBe('pass');
});

test('checks run side by side, but no more of them than there are cores', async () => {
  const names = Array.from({ length: availableParallelism() + 1 }, (_, index) => `c${index}`);
  const policy = `version: 1\nchecks:\n${names.map((name) => `  ${name}: { command: node waits.cjs ${name} }\n`).join('')}`;
  const contract = `version: 1\nsession: { goal: Wait }\ninvariants:\n${names.map((name) => `  - { id: ${name}, check: ${name} }\n`).join('')}`;
  const repo = slowRepo({ '.oguard/policy.yaml': policy, 'task.yaml': contract });
  const verdict = repo.final('--contract', 'task.yaml');
  await until(() => pids(repo).length >= names.length - 1);
  await repo.run('check', '--contract', 'task.yaml', '--budget', '1');
  expect(pids(repo)).toHaveLength(names.length - 1);
  repo.write({ '../go': '' });
  expect(await verdict).toMatchObject({ status: 'pass', checks_run: names.length });
});

test('callers that ask at once share one run', async () => {
  const repo = slowRepo()
    .edit(...HARMLESS)
    .write({ '../go': '' });
  const verdicts = await Promise.all([repo.final(), repo.final(), repo.fast({ env: { OTHER: '1' } })]);
  expect([verdicts.map(({ status }) => status), pids(repo).length]).toEqual([['pass', 'pass', 'pass'], 1]);
});

test('a killed worker is replaced, and leaves nothing running', async () => {
  const repo = slowRepo().edit(...HARMLESS);
  const verdict = repo.final();
  await until(() => pids(repo).length === 1);
  process.kill(repo.workers()[0], 'SIGKILL');
  await until(() => pids(repo).length === 2 && !isRunning(pids(repo)[0]));
  repo.write({ '../go': '' });
  expect((await verdict).status).toBe('pass');
});

test.each(['SIGINT', 'SIGKILL'])(
  '%s during the "before" run leaves the work tree, index and stash as they were',
  async (signal) => {
    const repo = slowRepo({ 'package.json': manifest('single') });
    await repo.run('start', '--kind', 'bugfix', '--goal', 'Round');
    repo.append('src/shout.js', '// Stashed.\n').git('stash');
    repo.edit('src/add.js', 'a + b', 'Math.round(a + b)').git('add', '-A');
    repo.write({
      'src/round.test.js': nodeTest("import { add } from './add.js';", {
        rounds: "if (add(0.4, 0) !== 0) await import('../waits.cjs')",
      }),
    });
    const state = async () => (await repo.sh('find . -path ./.oguard -prune -o -type f -exec cksum {} + | sort')).stdout;
    const before = await state();

    const { child, ended } = repo.start(process.execPath, [CLI, 'check', '--mode', 'final']);
    await until(() => pids(repo).length === 1);
    child.kill(signal);
    expect((await ended).exit).toBe(signal === 'SIGINT' ? 1 : null);
    if (signal === 'SIGKILL') repo.write({ '../go': '' });
    await allEnd(repo);
    await until(() => !readdirSync(repo.env.TMPDIR).some((name) => name.startsWith('oguard-')));
    expect(await state()).toBe(before);
  },
);
