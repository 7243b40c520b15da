// A tool of `oguard mcp` counts as the command of the same name.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOSTS } from '@oguard/hosts';
import { expect, test } from 'vitest';
import { begin } from '../../../../tests/support/agent.ts';
import { finding, SimulatedRepo } from '../../../../tests/support/simulated.ts';
import { commandOfOther } from '../../hosts/src/protocol/mcp-shells.ts';

const before = (agent, tool_name, tool_input = {}) => agent.send('PreToolUse', { tool_name, tool_input });

test("the guard's tools are known under each host's name for them", () => {
  const ours = ['mcp__oguard__check', 'mcp__plugin_oguard_oguard__check', 'mcp_oguard_check', 'oguard_check', 'oguard-check'];
  expect(ours.map((name) => commandOfOther(name, {}))).toEqual(ours.map(() => 'oguard check'));
  expect(commandOfOther('mcp__objective-guard__finish', { abandon: true })).toBe('oguard finish --abandon');
  const others = ['mcp__repoguard__check', 'mcp__oguard__checkout', 'mcp__lint__check'];
  expect(others.filter((name) => commandOfOther(name, {}))).toEqual([]);
});

test("they are known in Copilot's, Gemini's and Cursor's payloads", () => {
  const { dir } = new SimulatedRepo();
  const gemini = (fields) => ['gemini', { hook_event_name: 'BeforeTool', ...fields }];
  const cursor = (fields) => ['cursor', { hook_event_name: 'preToolUse', workspace_roots: [dir], ...fields }];
  const commandOf = ([host, payload]) => HOSTS.get(host).parse(payload).tool.command;
  const calls = [
    ['copilot', { toolName: 'oguard-check', toolArgs: {} }],
    gemini({ tool_name: 'mcp_oguard_check' }),
    gemini({ tool_name: 'check', mcp_context: { server_name: 'oguard', tool_name: 'check' } }),
    cursor({ hook_event_name: 'beforeMCPExecution', tool_name: 'check', mcp_server_name: 'oguard' }),
  ];
  expect(calls.map(commandOf)).toEqual(calls.map(() => 'oguard check'));

  // Before any tool, Cursor names no server.
  const bare = cursor({ tool_name: 'MCP:check' });
  expect(commandOf(bare)).toBeUndefined();
  mkdirSync(join(dir, '.cursor'));
  writeFileSync(join(dir, '.cursor/mcp.json'), JSON.stringify({ mcpServers: { oguard: { command: 'oguard' } } }));
  expect([bare, cursor({ tool_name: 'MCP:checkout' })].map(commandOf)).toEqual(['oguard check', undefined]);
});

test.for([
  ['mcp__oguard__prove', {}, true],
  ['mcp__oguard__status', {}, false],
  ['mcp__oguard__finish', { abandon: true }, false],
])('%s with %j takes up the task of an earlier prompt: %s', async ([tool, input, isTakenUp]) => {
  const agent = await begin(new SimulatedRepo());
  agent.repo.declare(agent);
  await agent.prompt();
  expect(await before(agent, tool, input)).toEqual({});
  agent.repo.finds(finding('acceptance.unproven'));
  await agent.edit('src/add.js');
  expect((await agent.stop()).hold?.includes('The objective is not met yet') ?? false).toBe(isTakenUp);
});

test.for([
  ['mcp__oguard__check', true],
  ['mcp__oguard__status', false],
])('%s verifies an edit: %s', async ([tool, verifies]) => {
  const agent = await begin(new SimulatedRepo());
  await agent.edit('src/add.js');
  await agent.used(tool);
  expect(agent.repo.store.conversations.get('claude:one').round.verifiedTree !== undefined).toBe(verifies);
});

test('an agent that has moved to another worktree is told once to name it', async () => {
  const agent = await begin(new SimulatedRepo());
  const { dir, outside } = agent.repo;
  const main = join(outside, 'main');
  mkdirSync(join(main, '.git/worktrees/repo'), { recursive: true });
  writeFileSync(join(main, '.git/HEAD'), 'ref: refs/heads/main\n');
  writeFileSync(join(main, '.git/worktrees/repo/gitdir'), join(dir, '.git'));
  agent.repo.begunIn = main;
  expect(await before(agent, 'mcp__oguard__start', { goal: 'Sum', cwd: '../repo/src' })).toEqual({});
  expect(await before(agent, 'mcp__oguard__start', { goal: 'Sum' })).toEqual({ deny: expect.stringContaining(`cwd: ${dir}`) });
  expect(await before(agent, 'mcp__oguard__status')).toEqual({});
});
