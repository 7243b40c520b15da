// `oguard mcp` as a host starts it.
import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { HookedRepo } from '../support/in-process.ts';
import { inLongRun, LONG } from '../support/long.ts';
import { McpClient } from '../support/mcp.ts';
import { isRunning, Repo, rules, until } from '../support/repo.ts';
import { SHELL_TESTED, testedByShell } from '../support/shell-tested.ts';
import { FAULT, HARMLESS, manifest, SINGLE } from '../support/sources.ts';

const holding = (text) => expect.stringContaining(text);

test('a task goes from start to finish, as work of the conversation, and only a person can loosen it', async () => {
  const repo = HookedRepo.of(SHELL_TESTED);
  const agent = await begin(repo);
  const client = await McpClient.serving(repo);
  expect(client.instructions).toContain('Only the user can approve');

  const [started, bound] = await Promise.all([
    client.call('start', { goal: 'Swap', kind: 'refactor', acceptance: 'It sums', scope: ['src/add.js'] }),
    client.call('prove', { id: 'ac-1', check: ['test'] }),
  ]);
  expect(bound).toMatchObject({ session: started.session, acceptance: [{ require: [{ check: 'test' }] }] });

  repo.edit(...FAULT);
  expect(await client.call('check', { budget: 200 })).toMatchObject({ status: 'block', text: holding('block test.failed') });
  expect(client.notices.map(({ message }) => message)).toContainEqual(holding('Checking: 0 of'));
  const asked = await client.call('amend', { drop: ['ac-1'], reason: 'Too hard' });
  expect(asked).toMatchObject({ state: 'pending', acceptance: [{ id: 'ac-1' }], text: holding(`oguard approve ${asked.id}`) });
  await repo.run('amend', '--withdraw', asked.id);

  repo.edit('src/add.js', 'a - b', 'b + a');
  expect(await client.call('finish')).toMatchObject({ state: 'finished', acceptance: [{ state: 'proven' }] });
  expect(await agent.stop()).toEqual({ user: holding('The refactor is proven') });
});

test('a call names its cause where it cannot be served, and the server goes on', async () => {
  const repo = Repo.of({ 'notes.txt': 'one\n' });
  const [other, linked] = [Repo.of({}), join(repo.outside, 'linked')];
  repo.git('worktree', 'add', '--quiet', '-b', 'linked', linked);
  const client = await McpClient.serving(repo, { cwd: '..', args: ['my repo'] });
  expect(await Promise.all(['..', 'gone', other.dir].map((cwd) => client.call('check', { cwd })))).toEqual([
    { error: holding(`${repo.outside} is not in a git repository`) },
    { error: holding('There is no folder') },
    { error: holding('is another repository') },
  ]);
  expect(other.has('.oguard')).toBe(false);
  expect(await client.call('status', { cwd: linked })).toMatchObject({ worktree: linked, session: null });
});

test.for(['is cancelled', ...inLongRun('loses its host', 'loses its server')])(
  'a check that %s ends its commands',
  async (how) => {
    const repo = Repo.of(testedByShell({ test: 'echo $$ > ../pid; exec sleep 600' })).edit(...HARMLESS);
    const client = await McpClient.serving(repo);
    void client.call('check', { mode: 'final' });
    await until(() => repo.has('../pid') && repo.read('../pid') !== '');
    if (how === 'is cancelled') client.cancel();
    else if (how === 'loses its host') client.child.stdin.end();
    else client.child.kill('SIGKILL');
    await until(() => !isRunning(Number(repo.read('../pid'))));

    if (how === 'is cancelled') await client.request('ping');
    client.child.stdin.end();
    expect(await client.ended).toMatchObject({ exit: how === 'loses its server' ? null : 0, stderr: '' });
  },
);

test.runIf(LONG)('a call that is cancelled while it reads the change ends what it started, and closes nothing', async () => {
  const repo = Repo.of(SHELL_TESTED);
  const { session } = await repo.run('start', '--goal', 'Swap', '--kind', 'refactor');
  const slowGit = '#!/bin/sh\n[ -e ../pid ] || { echo $$ > ../pid; exec sleep 600; }\nPATH=${PATH#*:} exec git "$@"\n';
  chmodSync(join(repo.write({ '../bin/git': slowGit }).outside, 'bin/git'), 0o755);
  const client = await McpClient.serving(repo, { env: { PATH: `${repo.outside}/bin:${repo.env.PATH}` } });
  void client.call('finish');
  await until(() => repo.has('../pid') && repo.read('../pid') !== '');
  client.cancel();
  await until(() => !isRunning(Number(repo.read('../pid'))));
  expect(await client.call('status')).toMatchObject({ session, last_verdict: null });
});

test.runIf(LONG)('each call sees the policy, the branch and the packages as they are now', async () => {
  const repo = Repo.of({
    ...SINGLE,
    'package.json': manifest('single', { dependencies: { sum: '1.0.0' } }),
    'node_modules/sum/package.json': { name: 'sum', version: '1.0.0' },
    'node_modules/sum/index.js': 'module.exports = (a, b) => a + b;\n',
  });
  const client = await McpClient.serving(repo);
  const check = async () => rules(await client.call('check', { budget: 200, full: true }));
  const { session } = await client.call('start', { goal: 'Use the package', kind: 'refactor', quiet: true });
  repo.write({ 'src/add.js': "import sum from 'sum';\nexport function add(a, b) {\n  return sum(a, b);\n}\n" });
  expect(await Promise.all([check(), check(), check()])).toEqual([[], [], []]);
  expect(await client.call('status')).toMatchObject({ session, last_verdict: { status: 'pass', stale: false } });

  repo.write({
    'node_modules/sum/package.json': { name: 'sum', version: '1.0.1' },
    'node_modules/sum/index.js': 'module.exports = (a, b) => a - b;\n',
  });
  const blocked = await client.call('finish');
  expect([blocked.state, rules(blocked)]).toEqual(['open', ['block test.failed']]);
  const subjects = [blocked.violations[0].id, 'test.failed', 'src/add.js:3', 'src/add.test.js'];
  const explained = await Promise.all(subjects.map((subject) => client.call('explain', { subject })));
  expect(explained.map(({ type }) => type)).toEqual(['finding', 'rule', 'file', 'test']);

  repo.write({ '.oguard/policy.yaml': 'no such: [' });
  expect(await client.call('check')).toEqual({ error: holding('policy.yaml') });
  repo.write({ '.oguard/policy.yaml': null });

  repo.git('stash', '--quiet');
  repo.git('switch', '--quiet', '--orphan', 'other');
  repo.write({ '.gitignore': 'node_modules\n' }).commit();
  expect(await client.call('status')).toMatchObject({ session: null, suspended: [{ session, branch: 'main' }] });
  repo.git('switch', '--quiet', 'main');
  expect(await client.call('finish', { abandon: true })).toMatchObject({ session, state: 'abandoned' });
});

test.runIf(LONG)("commands are held to the sandbox of the client's host", async () => {
  const repo = Repo.of({
    ...testedByShell({ test: 'echo ran > ../outside/note; true' }),
    '.claude/settings.json': { sandbox: { enabled: true } },
  });
  mkdirSync(join(repo.outside, 'outside'));
  const env = { HOME: join(repo.outside, 'home') };
  repo.edit(...HARMLESS);
  const wrote = async (name) => {
    const client = await McpClient.serving(repo, { name, env });
    expect(await client.call('check', { budget: 200, no_cache: true })).toMatchObject({ checks_run: 1 });
    return repo.has('../outside/note');
  };
  expect([await wrote('claude-code'), await wrote('another')]).toEqual([false, true]);
});

test.runIf(LONG)('the server keeps no file and no child from its calls', async () => {
  const repo = Repo.of(SHELL_TESTED);
  const client = await McpClient.serving(repo);
  const { pid } = client.child;
  const held = () => [readdirSync(`/proc/${pid}/fd`).length, readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')];
  await client.call('status');
  const before = held();
  await Promise.all(Array.from({ length: 24 }, (_, at) => client.call(['status', 'finish', 'check'][at % 3])));
  expect(held()).toEqual(before);
});
