// The protocol, with a stand-in for the process of each call.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { errorDocument, GuardError } from '@oguard/util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { McpClient } from '../../../../tests/support/mcp.ts';
import { createProgram } from '../../cli/src/program.ts';
import { hostCalled } from '../src/call/perform.ts';
import { createServer } from '../src/server.ts';

const NO_SESSION = { failure: errorDocument(new GuardError('no-session', 'No session is open.', 'Open one.')) };

/** `calls` holds each call that has begun, with `end` to answer it. Unless they are `held`, they fail at once. */
async function connect({ held = false, home = import.meta.dirname } = {}) {
  const calls = [];
  const server = createServer(
    home,
    (call, signal, say) =>
      new Promise((resolve) => {
        calls.push({ ...call, signal, say, end: () => resolve(NO_SESSION) });
        if (!held) resolve(NO_SESSION);
      }),
  );
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const client = new McpClient((message) => void ours.send(message));
  ours.onmessage = (message) => client.hear(message);
  await server.connect(theirs);
  onTestFinished(async () => {
    await server.close();
    for (const call of calls) call.end();
  });
  return { client: await client.open('claude-code'), calls };
}

test('each tool takes the flags of its command, but none that approves', async () => {
  const { client } = await connect();
  expect(client.tools.map(({ name }) => name)).toEqual(['start', 'check', 'prove', 'amend', 'finish', 'status', 'explain']);
  const leftOut = ['approved', 'shard', 'fail_on', 'staged_or_working_tree'];
  for (const { name, description, inputSchema, outputSchema } of client.tools) {
    const command = createProgram('1.0.0').commands.find((each) => each.name() === name);
    const flags = command.options.map(({ long }) => long.slice(2).replaceAll('-', '_'));
    const positional = command.registeredArguments.map((argument) => argument.name());
    const expected = [...positional, ...flags.filter((flag) => !leftOut.includes(flag)), 'cwd'];
    expect(new Set(Object.keys(inputSchema.properties))).toEqual(new Set(expected));
    expect([inputSchema.required ?? [], inputSchema.additionalProperties]).toEqual([positional, false]);
    expect(Object.values(inputSchema.properties).filter((each) => !each.type || !each.description)).toEqual([]);
    expect([outputSchema.type, description.length < 130]).toEqual(['object', true]);
  }
});

test.for([
  ['check', { approved: ['0123456789ab'] }, 'Unrecognized key: "approved"'],
  ['check', { mode: 'slow' }, /mode: .*"fast"\|"final"/],
  ['check', { budget: -1 }, 'budget'],
  ['check', { staged: true, commit: 'HEAD' }, 'commit cannot be given with staged'],
  ['start', { contract: 'task.yaml', scope: ['src/**'] }, 'contract cannot be given with scope'],
  ['start', { goal: 3 }, /goal: .*expected string/],
  ['amend', { withdraw: 'a', drop_scope: ['src/**'] }, 'withdraw cannot be given with drop_scope'],
  ['prove', {}, 'id: '],
])('%s with %j is refused by name, and nothing runs', async ([tool, given, cause]) => {
  const { client, calls } = await connect();
  expect((await client.call(tool, given)).error).toMatch(cause);
  expect(calls).toEqual([]);
});

test('arguments are read as a model means them', async () => {
  const { client, calls } = await connect();
  await client.call('amend', { kind: 'BugFix', 'drop-scope': 'src/**', hold: [], metric: null });
  await client.call('check', { staged: false, commit: 'HEAD' });
  expect(calls.map((call) => [call.client, call.arguments])).toEqual([
    ['claude-code', { kind: 'bugfix', drop_scope: ['src/**'] }],
    ['claude-code', { staged: false, commit: 'HEAD' }],
  ]);
});

test('an error gives its cause, its remedy and its code', async () => {
  const { client } = await connect();
  expect(await client.call('finish')).toEqual({ error: 'error: No session is open.\nnext: Open one.\ncode: no-session' });
});

test('outside a repository the model is told nothing', async () => {
  expect((await connect({ home: '/' })).client.instructions).toBeUndefined();
});

test('a call waits for earlier changes to the contract, and not for earlier checks', async () => {
  const { client, calls } = await connect({ held: true });
  const begun = () => nextTurn().then(() => calls.map(({ tool }) => tool));
  void client.call('check');
  void client.call('start', { goal: 'Sum' });
  void client.call('prove', { id: 'ac-1' });
  void client.call('status');
  expect(await begun()).toEqual(['check', 'start']);
  calls[1].end();
  expect(await begun()).toEqual(['check', 'start', 'prove']);
  calls[2].end();
  expect(await begun()).toEqual(['check', 'start', 'prove', 'status']);
});

test('a task that is sent behind a `finish` waits for it, and `status` does not', async () => {
  const { client, calls } = await connect({ held: true });
  const begun = () => nextTurn().then(() => calls.map(({ tool }) => tool));
  void client.call('finish');
  void client.call('status');
  void client.call('start', { goal: 'Next' });
  expect(await begun()).toEqual(['finish', 'status']);
  calls[0].end();
  expect(await begun()).toEqual(['finish', 'status', 'start']);
});

test('a flood of calls runs eight at a time, and one that is cancelled while it waits never begins', async () => {
  const { client, calls } = await connect({ held: true });
  for (let budget = 1; budget <= 10; budget++) void client.call('check', { budget });
  await nextTurn();
  expect(calls).toHaveLength(8);
  client.cancel(client.lastId - 1);
  client.cancel(client.lastId - 9);
  await nextTurn();
  expect(calls.map(({ signal }) => signal.aborted)).toEqual([true, ...Array(7).fill(false)]);
  calls[0].end();
  await nextTurn();
  expect(calls.slice(8).map((call) => call.arguments)).toEqual([{ budget: 10 }]);
});

test('progress rises, is repeated while a long test runs, and ends with the call', async () => {
  const { client, calls } = await connect({ held: true });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const answered = client.call('check');
  await nextTurn();
  for (const text of ['1 of 3', '1 of 3', '1 of 4']) calls[0].say(text);
  vi.advanceTimersByTime(5000);
  calls[0].end();
  await answered;
  expect(client.notices).toEqual(
    ['Reading the change', '1 of 3', '1 of 4', '1 of 4'].map((message, at) => ({
      progressToken: client.lastId,
      progress: at + 1,
      message,
    })),
  );
  expect(vi.getTimerCount()).toBe(0);
});

test('a client is known by its name, so that its sandbox can be followed', () => {
  const clients = [
    'claude-code',
    'codex-mcp-client',
    'opencode',
    'github-copilot-developer',
    'gemini-cli-mcp-client',
    'codexer',
    undefined,
  ];
  expect(clients.map((name) => hostCalled(name)?.label)).toEqual([
    'Claude',
    'Codex',
    'OpenCode',
    'Copilot',
    'Gemini',
    undefined,
    undefined,
  ]);
});
