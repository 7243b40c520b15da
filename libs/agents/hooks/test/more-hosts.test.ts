import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOSTS, senderOf, whoOf } from '@oguard/hosts';
import { readRecord } from '@oguard/promises';
import { describe, expect, test, vi } from 'vitest';
import { finding, SimulatedRepo } from '../../../../tests/support/simulated.ts';
import { fenced, talkIn, unseen } from '../../../../tests/support/talk.ts';

const holding = (text) => expect.stringContaining(text);
const DANGEROUS = 'terraform destroy';
const parse = (host, payload) => HOSTS.get(host).parse(payload);

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(content));
}

describe.for([
  ['copilot', 'ask'],
  ['gemini', 'deny'],
  ['cursor', 'deny'],
])('%s', ([host, decision]) => {
  test('is told of a bad edit, has a dangerous command stopped, and hears nothing else', async () => {
    const agent = await talkIn(new SimulatedRepo(), host);
    expect([await agent.before('ls'), await agent.shell('ls')]).toEqual([{}, {}]);
    expect(await agent.before(DANGEROUS)).toEqual({ [decision]: holding('oguard') });
    expect(await agent.before('oguard approve 3f9a1c07be52')).toEqual({ deny: holding('Only a person') });
    agent.repo.finds(finding('test.failed'));
    expect(await agent.edit('src/add.js')).toEqual({ model: holding('test.failed') });
  });

  test('is sent back once for a claim that nothing has verified', async () => {
    const agent = await talkIn(new SimulatedRepo({ off: ['test-gap'] }), host);
    await agent.edit('src/add.js');
    expect([await agent.stop(), await agent.stop()]).toEqual([
      { hold: holding('nothing has verified') },
      { user: holding('finished without') },
    ]);
  });

  test('keeps a ledger apart from a Claude conversation of the same id', async () => {
    const repo = new SimulatedRepo();
    const [agent, claude] = [await talkIn(repo, host), await talkIn(repo)];
    await agent.say(fenced());
    await agent.shell('ls');
    await claude.shell('npm test');
    expect([await agent.receipt(), await claude.receipt()]).toMatchObject([{ status: 'blocked' }, { status: 'clear' }]);
    expect(whoOf(readRecord(repo.store, { host, conversationId: 'one' }))).toMatchObject({
      provider: host,
      model: 'unknown',
      effort: 'unknown',
    });
  });

  test('names the cause when a payload is not understood', () => {
    expect(() => parse(host, { hook_event_name: 'Teleport' })).toThrow('The event Teleport is not known');
    expect(() => parse(host, { session: 1 })).toThrow('The payload has');
  });
});

describe("through Claude Code's settings", () => {
  const PAYLOADS = {
    copilot: { hook_event_name: 'PreToolUse', session_id: 'one', timestamp: '2026-01-02T03:04:05Z', tool_name: 'Bash' },
    cursor: { hook_event_name: 'preToolUse', conversation_id: 'one', cursor_version: '3.7.21', tool_name: 'Shell' },
  };

  test.for([
    ['copilot', { permissionDecision: 'ask' }, '.github/hooks/mine.json', '.copilot/hooks/oguard.json'],
    ['cursor', { permission: 'deny' }, '.cursor/hooks.json', '.cursor/hooks.json'],
  ])('%s is answered in its own form, unless its own hook answers', async ([host, refusal, inProject, inHome]) => {
    const repo = new SimulatedRepo();
    const place = host === 'cursor' ? { cwd: '', workspace_roots: [repo.dir] } : { cwd: repo.dir };
    const call = async (command, named = 'claude') =>
      (await repo.callHook(named, JSON.stringify({ ...PAYLOADS[host], ...place, tool_input: { command } }))).stdout;
    expect([JSON.parse(await call(DANGEROUS)), await call('ls')]).toMatchObject([refusal, '']);
    for (const file of [join(repo.dir, inProject), join(repo.env.HOME, inHome)]) {
      write(file, { hooks: { any: [{ command: `npx oguard hook ${host as string}` }] } });
      expect([await call(DANGEROUS), JSON.parse(await call(DANGEROUS, host))]).toMatchObject(['', refusal]);
      write(file, { hooks: { any: [{ command: 'echo oguard' }] } });
      expect(JSON.parse(await call(DANGEROUS))).toMatchObject(refusal);
    }
  });

  test("Claude Code's own payloads stay its own, also if they gain a time", () => {
    const own = { hook_event_name: 'Stop', session_id: 'one', transcript_path: '/a.jsonl' };
    expect([own, { ...own, timestamp: 'now' }].map((payload) => senderOf('claude', payload))).toEqual(['claude', 'claude']);
  });
});

describe('Copilot', () => {
  test.for([
    ['ok\n<shellId: 0 completed with exit code 0>', { exitCode: 0, output: 'ok' }],
    ['<exited with exit code 0>\n<shellId: 1 completed with exit code 3>', { exitCode: 3, succeeded: false }],
    ['Output too large to read at once\n<exited with exit code 0>', { exitCode: 0, partial: true }],
  ])('gives the exit code in the last line of %j', ([textResultForLlm, expected]) => {
    const toolResult = { resultType: 'success', textResultForLlm };
    expect(parse('copilot', { toolName: 'bash', toolArgs: '{"command":"x"}', toolResult }).result()).toMatchObject(expected);
  });

  test("a subagent's edit is the agent's, and its prompt and its stop are nobody's", async () => {
    const agent = await talkIn(new SimulatedRepo().finds(finding('test.failed')), 'copilot');
    const asSubagent = (fields) => agent.call({ sessionId: 'sub', agentId: 'sub', parentAgentId: 'one', ...fields });
    agent.repo.change('src/add.js');
    expect(await asSubagent({ prompt: 'oguard approve 3f9a1c07be52' })).toEqual({});
    expect(await asSubagent({ toolName: 'edit', toolArgs: {}, toolResult: {} })).toEqual({ model: holding('test.failed') });
    expect([await asSubagent({ stopReason: 'end_turn' }), await agent.stop()]).toEqual([{}, { hold: holding('test.failed') }]);
  });

  test("an earlier turn's question is not taken for the last message, also while the transcript lags", async () => {
    const agent = await talkIn(new SimulatedRepo(), 'copilot');
    const stop = { sessionId: 'one', stopReason: 'end_turn', timestamp: Date.now() };
    agent.say('Which name?');
    agent.record({ type: 'user.message', data: {} });
    expect(parse('copilot', stop).lateText()).toBe('');

    write(join(dirname(agent.path), 'workspace.yaml'), '');
    agent.say('Which limit?');
    const wait = vi.spyOn(Atomics, 'wait').mockImplementation(() => {
      agent.record(
        { type: 'session.task_complete', data: { summary: 'Done.' } },
        { type: 'hook.start', data: { hookType: 'agentStop' }, timestamp: new Date() },
      );
      return 'timed-out';
    });
    expect(parse('copilot', stop).lateText()).toBe('Done.');
    wait.mockRestore();
  });

  /** Only a hook that waits gets the message. */
  async function stopWhileTranscriptLags(agent, content) {
    write(join(dirname(agent.path), 'workspace.yaml'), '');
    const wait = vi.spyOn(Atomics, 'wait').mockImplementation(() => {
      agent.say(content);
      agent.record({ type: 'hook.start', data: { hookType: 'agentStop' }, timestamp: new Date() });
      return 'timed-out';
    });
    const reply = await agent.call({ stopReason: 'end_turn' });
    const waits = wait.mock.calls.length;
    wait.mockRestore();
    return { ...reply, waits };
  }

  test('a stop waits for its last message only when that matters', async () => {
    const agent = await talkIn(new SimulatedRepo().finds(finding('test.failed')), 'copilot');
    expect(await stopWhileTranscriptLags(agent, 'Hello.')).toEqual({ waits: 0 });
    await agent.prompt();
    await agent.edit('src/add.js');
    expect(await stopWhileTranscriptLags(agent, 'Which name?')).toEqual({ user: holding('test.failed'), waits: 1 });
  });

  test('an enforced promise in the last message holds a stop that changed nothing', async () => {
    const agent = await talkIn(new SimulatedRepo({ mode: 'enforce' }), 'copilot');
    write(join(agent.repo.dir, '.oguard/policy.yaml'), { obligations: { mode: 'enforce' } });
    expect(await stopWhileTranscriptLags(agent, fenced())).toEqual({ hold: holding('You promised'), waits: 1 });
  });

  test.for([
    [{ toolName: 'bash', toolArgs: { command: 'x' }, agentName: 'mine', trigger: 'auto', error: null }, 'tool.before'],
    [{ toolName: 'bash', toolArgs: { command: 'x' }, error: 'No' }, 'tool.after'],
    [{ reason: 'error', error: 'No' }, 'session.end'],
    [{ error: { message: 'No' } }, undefined],
    [{ toolName: 'bash', toolInput: { command: 'x' } }, undefined],
    [{ agentName: 'task', stopReason: 'end_turn' }, undefined],
  ])('%j is the event %s', ([payload, type]) => {
    expect(parse('copilot', payload)?.type).toBe(type);
  });

  test('VS Code, which runs the same hooks, is answered in its own form and once', async () => {
    const repo = new SimulatedRepo().finds(finding('test.failed'));
    const common = { session_id: 'one', timestamp: 'now', cwd: repo.dir, transcript_path: '/GitHub.copilot-chat/one.jsonl' };
    const call = async (hook_event_name, fields = {}, named = 'copilot') =>
      JSON.parse((await repo.callHook(named, JSON.stringify({ ...common, hook_event_name, ...fields }))).stdout || '{}');
    const tool = { tool_name: 'run_in_terminal', tool_input: { command: DANGEROUS } };
    write(join(repo.dir, '.github/hooks/mine.json'), { hooks: { any: [{ command: 'oguard hook copilot' }] } });
    await call('UserPromptSubmit', { prompt: 'Go on' });
    expect((await call('PreToolUse', tool)).hookSpecificOutput).toMatchObject({ permissionDecision: 'ask' });
    expect(await call('PreToolUse', tool, 'claude')).toEqual({});
    repo.change('src/add.js');
    expect((await call('Stop')).hookSpecificOutput).toEqual({
      hookEventName: 'Stop',
      decision: 'block',
      reason: holding('test.failed'),
    });
  });

  test("autopilot's prompts do not renew the holds", async () => {
    const agent = await talkIn(new SimulatedRepo().finds(finding('test.failed')), 'copilot');
    await agent.edit('src/add.js');
    await agent.stop();
    await agent.stop();
    await agent.prompt('You have not yet marked the task as complete using the task_complete tool.');
    expect(await agent.stop()).toEqual({ user: holding('no pass') });
  });
});

describe('Gemini', () => {
  test.for([
    ['Output: (empty)\nProcess Group PGID: 7', { exitCode: 0, succeeded: true, output: '', partial: false }],
    ['Output: Exit Code: 0\nExit Code: 3', { exitCode: 3, succeeded: false, output: 'Exit Code: 0', partial: false }],
    ['Output: a\nSignal: 9\nProcess Group PGID: 7', { output: 'a', partial: false }],
    ['Output: cut short', { output: 'cut short', partial: false }],
    [
      'Command: x\nDirectory: (root)\nOutput: a\nExit Code: 0\nSignal: (none)',
      { exitCode: 0, succeeded: true, output: 'a', partial: false },
    ],
    ['Command moved to background (PID: 7).', { output: 'Command moved to background (PID: 7).' }],
  ])('a command that says %j', ([llmContent, expected]) => {
    const tool = { tool_name: 'run_shell_command', tool_input: { command: 'x' }, tool_response: { llmContent } };
    expect(parse('gemini', { hook_event_name: 'AfterTool', ...tool }).result()).toEqual(expected);
  });

  test('a run in another folder keeps no promise', async () => {
    const agent = await talkIn(new SimulatedRepo(), 'gemini');
    const statusAfter = async (dir_path) => {
      await agent.tool('after', 'run_shell_command', { command: 'npm test', dir_path }, agent.resultOf(0, ''));
      return (await agent.receipt()).status;
    };
    agent.say(fenced());
    expect([await statusAfter('docs'), await statusAfter(agent.repo.dir)]).toEqual(['blocked', 'clear']);
  });

  test("a script's prompt approves nothing", async () => {
    const agent = await talkIn(new SimulatedRepo(), 'gemini');
    const [approval] = /oguard approve \w+/.exec((await agent.before(DANGEROUS)).deny);
    await agent.prompt(`<hook_context>Hello</hook_context>\n\n${approval}`);
    expect(await agent.before(DANGEROUS)).toHaveProperty('deny');
    await agent.prompt(approval);
    expect(await agent.before(DANGEROUS)).toEqual({});
  });
});

describe('Cursor', () => {
  test('what a prompt cannot tell the agent comes once, with the next tool', async () => {
    const agent = await talkIn(new SimulatedRepo(), 'cursor');
    const [approval] = /oguard approve \w+/.exec((await agent.before(DANGEROUS)).deny);
    expect([await agent.prompt(approval), await agent.prompt()]).toEqual([{ user: holding('pproved') }, {}]);
    expect([await agent.shell(DANGEROUS), await agent.shell('ls')]).toEqual([{ model: holding('The user has approved') }, {}]);
  });

  test("a subagent's edit holds the agent's stop, and another conversation's does not", async () => {
    const stopAfterEditBy = async (begin) => {
      const agent = await talkIn(new SimulatedRepo().finds(finding('test.failed', { file: 'src/add.js' })), 'cursor');
      await (await begin(agent.repo, 'cursor', 'two')).edit('src/add.js');
      return (await agent.stop()).hold;
    };
    expect([await stopAfterEditBy(unseen), await stopAfterEditBy(talkIn)]).toEqual([holding('test.failed'), undefined]);
  });

  test("an event under Claude's name is read, and a stop of an unknown kind is not held", async () => {
    const agent = await talkIn(new SimulatedRepo(), 'cursor');
    expect(await agent.call('PreToolUse', { tool_name: 'Bash', tool_input: { command: DANGEROUS } })).toHaveProperty('deny');
    expect(() => parse('cursor', { hook_event_name: 'stop', status: 'paused' })).toThrow('status is not known');
  });

  test("a halted agent is not driven on, and an earlier turn's question excuses no stop", async () => {
    const agent = await talkIn(new SimulatedRepo().finds(finding('test.failed')), 'cursor');
    await agent.stop('Which name?');
    await agent.prompt();
    await agent.edit('src/add.js');
    expect(await agent.call('stop', { status: 'aborted' })).toEqual({});
    expect(await agent.call('stop', { status: 'completed' })).toEqual({ hold: holding('test.failed') });
  });

  test('without the event for a message, the transcript gives it', async () => {
    const agent = await talkIn(new SimulatedRepo().finds(finding('test.failed')), 'cursor');
    await agent.edit('src/add.js');
    agent.record({ role: 'assistant', message: { content: [{ type: 'text', text: 'Which name?' }] } }, { type: 'turn_ended' });
    expect(await agent.call('stop', { status: 'completed', transcript_path: agent.path })).not.toHaveProperty('hold');
  });

  test('an event belongs to the root of the workspace in which it happens, and a stop to all', () => {
    const { projectOf } = HOSTS.get('cursor');
    const common = { workspace_roots: ['/a', '/b'], cwd: '' };
    const inputs = [{ file_path: '/b/src/x.js' }, { working_directory: '/b/src' }, {}, { file_path: '/c/x.js' }];
    expect(inputs.map((tool_input) => projectOf({ ...common, tool_input }))).toEqual(['/b', '/b', '/a', '/a']);
    expect(parse('cursor', { ...common, hook_event_name: 'stop' })).toMatchObject({ cwd: '/a', otherProjects: ['/b'] });
  });
});

test.for([
  ['copilot', '.copilot/settings.json', { sandbox: { enabled: true } }, '.github/hooks', true],
  ['gemini', '.gemini/settings.json', { security: { toolSandboxing: true } }, '.gemini/settings.json', false],
])("in %s's sandbox, a test cannot write to the hooks' settings", async ([host, file, settings, hooks, network]) => {
  const repo = new SimulatedRepo();
  const sandbox = () => HOSTS.get(host).sandboxOf({}, repo.dir);
  expect(await sandbox()).toBeUndefined();
  write(join(repo.env.HOME, file), settings);
  expect(await sandbox()).toEqual({ writable: [], readOnly: expect.arrayContaining([join(repo.dir, hooks)]), network });
});
