import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { CLI } from '../../tools/scratch.mjs';
import { Agent, begin } from '../support/agent.ts';
import { RUNS_NOTHING } from '../support/cases.ts';
import { HookedRepo } from '../support/in-process.ts';
import { Repo } from '../support/repo.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const QUIET = { ...SINGLE, '.oguard/policy.yaml': RUNS_NOTHING };
const holding = (text) => expect.stringContaining(text);

test('a payload that cannot be handled stops nobody, is logged without its content, and reduces coverage', async () => {
  const agent = await begin(HookedRepo.of(QUIET));
  expect((await agent.repo.run('stats')).hooks).toMatchObject({ coverage: 'full' });
  const payloads = [
    '',
    'SECRET {',
    '[]',
    '{"hook_event_name":"Novel"}',
    '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":"SECRET"}',
    `"${'SECRET'.repeat(6_000_000)}"`,
  ];
  for (const payload of payloads) expect(await agent.raw(payload)).toEqual({ exit: 0, stdout: '', stderr: '' });
  expect((await agent.repo.run('status')).hooks).toMatchObject({ coverage: 'reduced', errors: payloads.length });
  expect(agent.repo.read('.oguard/state/hook-errors.log')).not.toContain('SECRET');
});

test('a locked or ruined database leaves the agent free, the gate on, and the user told at a stop', async () => {
  const agent = await begin(Repo.of(QUIET), 'claude', '--kind', 'bugfix');
  const db = openDatabase(join(agent.repo.dir, '.oguard/state/state.db'));
  db.exec('BEGIN EXCLUSIVE');
  // Each waits for the lock, so they wait together.
  expect(await Promise.all([agent.edit(...HARMLESS), agent.before('git reset --hard'), agent.stop()])).toEqual([
    {},
    { ask: holding('src/add.js') },
    { user: holding('not verified') },
  ]);
  db.close();
  expect((await agent.repo.run('status')).hooks).toMatchObject({ coverage: 'reduced', last_error: holding('locked') });
  agent.repo.write({ '.oguard/state/state.db': 'not a database, by any means' });
  expect(await new Agent(agent.repo, 'codex').before('git reset --hard')).toEqual({ deny: holding('ask the user to run it') });
  expect(await agent.prompt()).toEqual({});
  expect((await agent.repo.run('status')).state_problems).toEqual([holding('quarantine')]);
});

test('an invalid policy is told once, and is no pass', async () => {
  const agent = await begin(HookedRepo.of({ ...SINGLE, '.oguard/policy.yaml': 'version: 1\nforbids: []\n' }));
  expect(await agent.edit(...HARMLESS)).toEqual({ model: holding('Did you mean forbid?') });
  expect(await agent.edit('src/shout.js', 'Upper', 'Lower')).toEqual({});
  expect(await agent.stop()).toEqual({ user: holding('not verified') });
});

test('hooks that run side by side tell of a finding once', async () => {
  const agent = await begin(Repo.of(QUIET), 'claude', '--kind', 'refactor');
  agent.repo.edit('src/add.test.js', 'test("', 'test.skip("');
  const replies = await Promise.all([1, 2, 3, 4].map(() => agent.used('Edit')));
  expect(replies.filter(({ model }) => model)).toEqual([{ model: holding('test.weakened') }]);
});

test('OGUARD=off silences every hook, and outside a repository only the gate works', async () => {
  const repo = HookedRepo.of(QUIET).edit(...HARMLESS);
  const off = new Agent(repo, 'claude', 'one', { env: { OGUARD: 'off' } });
  expect([await off.start(), await off.before('git reset --hard'), await off.stop(), repo.has('.oguard/state')]).toEqual([
    {},
    {},
    {},
    false,
  ]);
  const outside = new Agent(repo, 'claude', 'one', { cwd: repo.outside });
  expect([await outside.start(), await outside.used('Edit'), await outside.stop()]).toEqual([{}, {}, {}]);
  expect(await outside.before('terraform destroy -auto-approve')).toEqual({ ask: expect.any(String) });
});

test('the generic hook speaks plain JSON, and a wrong call of the CLI never exits 2', async () => {
  const repo = HookedRepo.of(QUIET).edit(...HARMLESS);
  const call = (args, event) => repo.sh(`echo '${JSON.stringify(event)}' | node ${CLI} hook ${args}`);
  const { stdout } = await call('generic', { event: 'tool.before', tool: { kind: 'shell', command: 'git reset --hard' } });
  expect(JSON.parse(stdout)).toEqual({ decision: 'deny', reason: holding('oguard approve') });
  expect(JSON.parse((await call('generic', { event: 'session.start' })).stdout)).toEqual({ context: holding('start --goal') });
  for (const args of ['', 'nobody', 'claude --what']) expect(await call(args, {})).toMatchObject({ exit: 0, stdout: '' });
});
