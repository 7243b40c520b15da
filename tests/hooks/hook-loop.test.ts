import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Agent, begin } from '../support/agent.ts';
import { RUNS_NOTHING } from '../support/cases.ts';
import { inLongRun } from '../support/long.ts';
import { HookedRepo } from '../support/in-process.ts';
import { Repo, until } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE, TAX, WORKSPACE } from '../support/sources.ts';

const REFACTOR = ['--kind', 'refactor', '--scope', 'src/**'];
const MEND = [FAULT[0], FAULT[2], HARMLESS[2]];
const holding = (text) => expect.stringContaining(text);
const words = (text) => text.split(/\s+/).length;
/** Each numbered `TODO` is a block of its own, found with no command run. */
const TODOS = { ...SINGLE, '.oguard/policy.yaml': `${RUNS_NOTHING}forbid:\n  - { id: no-todo, pattern: TODO }\n` };
const todo = (repo, number) => repo.write({ 'src/add.js': `${SINGLE['src/add.js']}// TODO ${number}\n` });

test.for(['claude', ...inLongRun('codex')])('%s hears of a bad edit, is held, mends it and finishes', async (host) => {
  const agent = await begin(Repo.of(SINGLE), host, ...REFACTOR);
  const { model } = await agent.edit(...FAULT);
  expect([model, words(model) <= 150]).toEqual([holding('test.failed src/add.test.js:5'), true]);
  expect(await agent.stop()).toEqual({ hold: holding('test.failed') });
  expect(await agent.edit(...MEND)).toEqual({});
  expect(await agent.stop('Done.', true)).toEqual({ user: holding('The refactor is proven') });
  expect(await agent.repo.run('status')).toMatchObject({
    session: null,
    last_verdict: { status: 'pass', mode: 'final' },
    hooks: { coverage: 'full' },
  });
});

test('an edit by a shell command is found in the tree, even once it is committed', async () => {
  const agent = await begin(HookedRepo.of(TODOS));
  expect(await agent.ran('ls')).toEqual({});
  agent.repo.edit('src/add.test.js', 'test("', 'test.skip("').commit();
  expect(await agent.ran('./script.sh')).toEqual({ model: holding('test.weakened') });
});

test('a slow result arrives with a later event, and a stop reports what is pending', async () => {
  const wait = "while (!existsSync(process.env.TMPDIR + '/go')) await new Promise((resolve) => setTimeout(resolve, 50))";
  const slow = nodeTest("import { existsSync } from 'node:fs';\nimport { add } from './add.js';", {
    adds: `${wait};\nassert.equal(add(2, 3), 5)`,
  });
  const agent = await begin(Repo.of({ ...SINGLE, 'src/add.test.js': slow }), 'claude', ...REFACTOR);
  agent.options.env = { OGUARD_EDIT_BUDGET: '0', OGUARD_STOP_BUDGET: '0' };
  expect(await agent.edit(...FAULT)).toEqual({});
  expect(await agent.stop('Stopping.')).toEqual({ user: holding('Not verified yet') });
  await agent.repo.sh('touch "$TMPDIR/go"');
  let reply;
  await until(async () => (reply = await agent.used('Read')).model);
  expect(reply).toEqual({ model: holding('test.failed') });
});

describe('a stop', () => {
  test('is held twice for one finding; then the user is told, and no pass is recorded', async () => {
    const agent = await begin(todo(HookedRepo.of(TODOS), 0), 'codex', ...REFACTOR);
    todo(agent.repo, 1);
    const replies = [];
    for (let count = 0; count < 5; count++) replies.push(await agent.stop('Done.', count > 0));
    const [held, told] = [{ hold: holding('no-todo') }, { user: expect.stringMatching(/unresolved[^]*no-todo/) }];
    expect(replies).toEqual([held, held, told, told, told]);
    expect((await agent.repo.run('status')).last_verdict.status).toBe('block');
  });

  test('is held for a manifest that the agent broke', async () => {
    const agent = await begin(HookedRepo.of(TODOS), 'claude', ...REFACTOR);
    // Node cannot preload a script beside a broken manifest.
    agent.repo.write({ 'package.json': '{' }).env.NODE_OPTIONS = '';
    expect(await agent.stop()).toEqual({ hold: holding('package.json') });
  });
});

test('what waits for a person is not held, and their prompt approves it', async () => {
  const agent = await begin(HookedRepo.of(TODOS), 'claude', ...REFACTOR, '--sensitive', 'src/add.js');
  await agent.edit(...HARMLESS);
  const { user } = await agent.stop('It waits for you.');
  const [command] = /oguard approve \w+/.exec(user);
  expect((await agent.repo.fast()).status).toBe('block');
  expect(await agent.prompt(` ${command}\n`)).toEqual({ model: holding('approved'), user: holding('approved') });
  expect((await agent.repo.fast()).status).toBe('pass');
});

test('a session belongs to the conversation that was about to start it', async () => {
  const first = await begin(HookedRepo.of(TODOS));
  await first.before('oguard start --goal Tidy');
  const second = new Agent(first.repo, 'codex', 'two');
  await second.prompt();
  await first.repo.run('start', '--goal', 'The task', ...REFACTOR);
  todo(first.repo, 1);
  expect([await second.stop(), await first.stop()]).toEqual([{ user: holding('no-todo') }, { hold: holding('no-todo') }]);
});

test.for([
  ['startup', ['src/add.js']],
  ['resume', ['src/add.js', 'src/shout.js']],
])("after a %s, the session's change is %j", async ([source, files]) => {
  const repo = HookedRepo.of(TODOS).append('src/shout.js', "// The user's own.\n");
  await new Agent(repo).start(source);
  await repo.edit(...HARMLESS).run('start', '--goal', 'The task');
  expect((await repo.fast()).impact.files).toEqual(files);
});

test('the hook judges the linked worktree that holds its folder', async () => {
  const repo = HookedRepo.of({
    ...WORKSPACE,
    '.gitignore': 'node_modules\n.wt\n',
    '.oguard/policy.yaml': TODOS['.oguard/policy.yaml'],
  });
  repo.git('worktree', 'add', '--quiet', '.wt/a');
  const agent = new Agent(repo, 'claude', 'one', {
    cwd: join(repo.dir, '.wt/a/packages/core'),
    env: { CLAUDE_PROJECT_DIR: repo.dir },
  });
  expect((await agent.edit(`.wt/a/${TAX}`, 'export', '// TODO\nexport')).model).toContain(`no-todo ${TAX}:1`);
  expect([repo.has('.wt/a/.oguard/state'), repo.has('.oguard/state')]).toEqual([true, false]);
});

test('an edit in another worktree is checked there, and holds a stop that is reported here', async () => {
  const agent = await begin(HookedRepo.of({ ...TODOS, '.gitignore': '.wt\n' }));
  const { repo } = agent;
  repo.git('worktree', 'add', '--quiet', '.wt/a');
  await repo.run('start', '--goal', 'The task', ...REFACTOR, { cwd: '.wt/a' });
  repo.append('.wt/a/src/add.js', '// TODO\n');
  const tool_input = { file_path: join(repo.dir, '.wt/a/src/add.js') };
  expect(await agent.send('PostToolUse', { tool_name: 'Write', tool_input })).toEqual({ model: holding('no-todo') });
  expect(await agent.stop()).toEqual({ hold: expect.stringMatching(/no-todo[^]*\.wt\/a/) });
  await agent.prompt('Why?');
  expect(await agent.stop()).toEqual({});
});

test('with --via nx, the check goes through the Nx executor', async () => {
  const repo = Repo.of({ ...TODOS, 'package.json': manifest('single'), 'nx.json': { plugins: ['oguard/plugin'] } }, [
    'nx',
    'oguard',
  ]);
  const agent = new Agent(repo, 'claude', 'one', { args: ['--via', 'nx'] });
  expect((await agent.edit('src/add.js', 'export', '// TODO\nexport')).model).toContain('no-todo');
  expect(repo.launches()).toContainEqual(holding('run oguard:check'));
});
