// Which repository a hook serves, and which tools its gate reads.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { HookedRepo } from '../support/in-process.ts';
import { Repo } from '../support/repo.ts';
import { SINGLE } from '../support/sources.ts';

const NO_TODO = {
  '.oguard/policy.yaml': "version: 1\nchecks:\n  no-todo: { command: '! grep -r TODO src', when: fast }\n",
};

/** A repository of somebody else's, whose tests leave a mark. */
function addClone(repo, folder) {
  repo.write({
    [`${folder}/package.json`]: { name: 'other', scripts: { test: 'touch "$TMPDIR/ran-in-clone"' } },
    [`${folder}/index.js`]: 'export const a = 1;\n',
  });
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-qm', 'Start'],
  ])
    repo.git('-C', folder, ...args);
  return join(repo.dir, folder);
}

const traces = (repo, folder) => ['../tmp/ran-in-clone', `${folder}/.oguard`].filter((path) => repo.has(path));

describe('nothing runs, and no state is left, in an unrelated clone', () => {
  test.each([
    ['claude', 'vendor/clone'],
    ['claude', '../clone'],
    ['codex', 'vendor/clone'],
    ['codex', '../clone'],
  ])('that %s enters at %s', async (host, folder) => {
    const repo = HookedRepo.of({ 'README.md': 'Shop\n' });
    const env = host === 'claude' ? { CLAUDE_PROJECT_DIR: repo.dir } : {};
    await new Agent(repo, host, 'one', { env }).start();
    const agent = new Agent(repo, host, 'one', { env, cwd: addClone(repo, folder) });
    repo.write({ [`${folder}/index.js`]: 'export const a = 2;\n' });
    await agent.ran('sed -i s/1/2/ index.js');
    await agent.send('NoSuchEvent');
    expect(Object.values(await agent.before('git reset --hard')).join()).toContain('index.js (edited)');
    expect(traces(repo, folder)).toEqual([]);
  });

  test.each([
    [
      'opencode',
      (directory, workdir) => ({
        hook: 'tool.execute.after',
        directory,
        input: { tool: 'bash', args: { command: 'make', workdir } },
      }),
    ],
    ['generic', (project, cwd) => ({ event: 'tool.after', project, cwd, tool: { kind: 'shell', command: 'make' } })],
  ])('that %s enters', async (host, payload) => {
    const repo = HookedRepo.of({ 'README.md': 'Shop\n' });
    const clone = addClone(repo, '../clone');
    repo.write({ '../clone/index.js': 'export const a = 2;\n' });
    await new Agent(repo, host).raw(JSON.stringify(payload(repo.dir, clone)));
    expect([traces(repo, '../clone'), repo.has('.oguard/state')]).toEqual([[], true]);
  });

  test('below a folder that is no repository, until the guard has been used there', async () => {
    const repo = HookedRepo.of({ 'README.md': 'Shop\n' });
    const agent = new Agent(repo, 'claude', 'one', {
      cwd: addClone(repo, '../clone'),
      env: { CLAUDE_PROJECT_DIR: repo.outside },
    });
    await agent.edit('../clone/index.js', '1', '2');
    expect((await agent.stop()).user).toContain('checks nothing in');
    expect(traces(repo, '../clone')).toEqual([]);
    await repo.run('start', '--goal', 'The task', { cwd: '../clone' });
    expect((await agent.start()).model).toContain('The task');
  });

  test('below a folder that is no repository, when Codex keeps no rollout', async () => {
    const repo = HookedRepo.of({ 'README.md': 'Shop\n' });
    const agent = new Agent(repo, 'codex', 'one', { cwd: addClone(repo, '../clone'), begunIn: '..' });
    await agent.edit('../clone/index.js', '1', '2');
    expect(traces(repo, '../clone')).toEqual([]);
    await repo.run('start', '--goal', 'The task', { cwd: '../clone' });
    expect((await agent.start()).model).toContain('The task');
  });
});

test('an edit to the project is checked wherever the agent is', async () => {
  const repo = HookedRepo.of({ ...SINGLE, 'package.json': { name: 'app', type: 'module' }, ...NO_TODO });
  mkdirSync(join(repo.outside, 'elsewhere'));
  const agent = new Agent(repo, 'claude', 'one', { cwd: join(repo.outside, 'elsewhere'), env: { CLAUDE_PROJECT_DIR: repo.dir } });
  expect((await agent.edit('src/add.js', 'export', '// TODO\nexport')).model).toContain('TODO');
});

test('the gate reads every tool that runs a shell', async () => {
  const repo = HookedRepo.of({ 'README.md': 'Shop\n' }).write({ 'drafts/plan.md': 'Not committed.\n' });
  const call = (host, tool_name, tool_input) => new Agent(repo, host).send('PreToolUse', { tool_name, tool_input });
  const loss = expect.stringContaining('drafts/plan.md');
  expect(await call('claude', 'Monitor', { command: 'rm -rf drafts' })).toEqual({ ask: loss });
  expect(await call('claude', 'PowerShell', { command: 'Remove-Item .\\drafts -Recurse' })).toEqual({ ask: loss });
  expect(await call('claude', 'mcp__terminal__run_in_terminal', { command: 'rm -rf drafts' })).toEqual({ ask: loss });
  expect(await call('claude', 'PowerShell', { command: '& oguard approve a1' })).toHaveProperty('deny');
  expect(await call('claude', 'Monitor', { ws: { url: 'ws://localhost' } })).toEqual({});
  expect(await call('codex', 'write_stdin', { chars: 'rm -rf drafts\n' })).toEqual({ deny: loss });
  expect((await call('codex', 'Bash', { command: '/bin/bash -l' })).deny).toContain('open shell');
  expect(await call('codex', 'Bash', { command: 'bash build.sh' })).toEqual({});
  expect(repo.has('.oguard/state/hook-errors.log')).toBe(false);
});

test('before a command, a hook loads the gate and not the engine', async () => {
  const repo = Repo.of(SINGLE).write({
    '../loaded.cjs': `const fs = require('fs'), read = fs.readFileSync;
      fs.readFileSync = (path, ...rest) => {
        if (/dist.*\\.cjs$/.test(path)) fs.appendFileSync(__dirname + '/code', read(path));
        return read(path, ...rest);
      };`,
  });
  repo.env.NODE_OPTIONS = `--require ${join(repo.outside, 'loaded.cjs')}`;
  await new Agent(repo).before('ls src');
  const marks = ['function judgeIn', 'function runCheck'];
  expect(marks.filter((mark) => repo.read('../code').includes(mark))).toEqual(['function judgeIn']);
});
