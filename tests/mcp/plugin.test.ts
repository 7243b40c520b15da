// The Claude Code plugin, from a copy such as Claude Code makes. `npm run test:hosts` installs it in the real program.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linkPackage, ROOT } from '../../tools/scratch.mjs';
import { InProcessRepo } from '../support/in-process.ts';
import { McpClient } from '../support/mcp.ts';
import { Repo } from '../support/repo.ts';

const json = (...path) => JSON.parse(readFileSync(join(ROOT, ...path), 'utf8'));
const [{ source }] = json('.claude-plugin/marketplace.json').plugins;
const { hooks } = json(source, 'hooks/hooks.json');
const GREETING = 'Objective Guard (oguard) checks each edit';

function withPlugin(repo) {
  const plugin = join(repo.outside, 'home/.claude/plugins/cache/oguard/oguard/1');
  cpSync(join(ROOT, source), plugin, { recursive: true });
  Object.assign(repo.env, { HOME: join(repo.outside, 'home'), CLAUDE_PLUGIN_ROOT: plugin });
  return {
    /** What the first hook of a conversation prints. */
    async start(cwd = '.') {
      const folder = join(repo.dir, cwd);
      const options = { cwd, input: true, env: { CLAUDE_PROJECT_DIR: folder } };
      const { child, ended } = repo.start('sh', ['-c', hooks.SessionStart[0].hooks[0].command], options);
      child.stdin.end(JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one', cwd: folder }));
      const { exit, stdout, stderr } = await ended;
      expect({ exit, stderr }).toEqual({ exit: 0, stderr: '' });
      return stdout;
    },
    async tools() {
      const { command, args } = json(source, '.mcp.json').mcpServers.oguard;
      const words = args.map((word) => word.replace('${CLAUDE_PLUGIN_ROOT}', plugin));
      return (await McpClient.of(repo.start(command, words, { input: true })).open()).tools.length;
    },
    /** As after `claude plugin marketplace add` with the package's folder. */
    addMarketplace() {
      const known = { other: { installLocation: '/gone' }, oguard: { source: { path: ROOT }, installLocation: ROOT, at: 1 } };
      repo.write({ '../home/.claude/plugins/known_marketplaces.json': known });
    },
  };
}

test('it is packed with the package, in its version', () => {
  const { files, version } = json('package.json');
  expect(files).toEqual(expect.arrayContaining(['.claude-plugin', join(source)]));
  expect(json(source, '.claude-plugin/plugin.json').version).toBe(version);
});

test('with no package it tells the user in a repository, and it finds the one that its marketplace is', async () => {
  const repo = Repo.of({});
  const plugin = withPlugin(repo);
  expect(JSON.parse(await plugin.start())).toEqual({ systemMessage: expect.stringContaining('finds no oguard package') });
  expect([await plugin.start('..'), await plugin.tools()]).toEqual(['', 0]);
  plugin.addMarketplace();
  expect([await plugin.start(), await plugin.start('..'), await plugin.tools()]).toEqual([
    expect.stringContaining(GREETING),
    '',
    7,
  ]);
  // `sh` exits 2 for a script that is gone, which Claude Code takes for a refusal.
  repo.write({ '../home/.claude/plugins': null });
  expect(await plugin.start()).toBe('');
});

test('its hooks are those that `install` writes, and give way to those while they can run', async () => {
  const repo = InProcessRepo.of({ 'deep/notes.txt': '' });
  const plugin = withPlugin(repo);
  plugin.addMarketplace();
  linkPackage(repo.dir, ROOT);
  repo.git('worktree', 'add', '--quiet', '../linked');
  await repo.run('install', 'claude');
  const timeouts = (events) => Object.entries(events).map(([event, [group]]) => [event, group.hooks[0].timeout]);
  expect(timeouts(hooks)).toEqual(timeouts(JSON.parse(repo.read('.claude/settings.local.json')).hooks));
  expect([await plugin.start(), await plugin.start('deep'), await plugin.start('../linked')]).toEqual(['', '', '']);

  repo.write({ node_modules: null });
  expect(await plugin.start()).toContain(GREETING);
  linkPackage(repo.dir, ROOT);
  await repo.run('install', 'claude', '--shared');
  // Claude Code reads shared settings only from the folder that it starts in.
  expect([await plugin.start(), await plugin.start('deep')]).toEqual(['', expect.stringContaining(GREETING)]);
  repo.write({ node_modules: null });
  expect(await plugin.start()).toContain(GREETING);

  repo.write({ '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ command: 'npx oguard hook claude' }] }] } } });
  expect(await plugin.start()).toBe('');
});

test('`doctor` counts it as the hooks once it is installed and on, and `uninstall` says that it stays', async () => {
  const repo = InProcessRepo.of({});
  const plugin = withPlugin(repo);
  const codes = async () => (await repo.run('doctor')).problems.map(({ code }) => code);
  repo.write({ '../home/.claude/settings.json': { enabledPlugins: { 'oguard@oguard': true } } });
  expect(await codes()).toEqual(['not-installed']);
  repo.write({ '../home/.claude/plugins/installed_plugins.json': { plugins: { 'oguard@oguard': [{ scope: 'user' }] } } });
  expect(await codes()).toEqual(['binary-missing']);
  plugin.addMarketplace();
  expect(await repo.run('doctor')).toMatchObject({ exit: 0, hooks: [{ host: 'claude', scope: 'plugin' }] });
  expect((await repo.run('uninstall', 'claude')).notes).toEqual([expect.stringContaining('claude plugin uninstall')]);
  repo.write({ '.claude/settings.local.json': { enabledPlugins: { 'oguard@oguard': false } } });
  expect(await codes()).toEqual(['not-installed']);
});
