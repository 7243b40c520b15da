// What a hook with nothing to do costs, beside `node -e 0` and cc-safety-net.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { CLI } from '../tools/scratch.mjs';
import { remember } from './faults/shelves.mjs';
import { home, median, report, repository } from './measuring.mjs';

const ROUNDS = 41;
const [PEER, PEER_VERSION] = ['cc-safety-net', '2.4.5'];

const dir = repository('zod');
const scratchHome = join(home, 'home');
mkdirSync(scratchHome, { recursive: true });
execFileSync('npm', [
  'install',
  '--prefix',
  scratchHome,
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  `${PEER}@${PEER_VERSION}`,
]);
const env = { PATH: [dirname(process.execPath), process.env.PATH].join(delimiter), HOME: scratchHome, CLAUDE_PROJECT_DIR: dir };
const guard = (...args) => execFileSync(process.execPath, [CLI, ...args], { cwd: dir, env });

guard('install', 'claude');
const installed = JSON.parse(readFileSync(join(dir, '.claude/settings.local.json'), 'utf8')).hooks.PreToolUse[0].hooks[0].command;
const peer = `node_modules/.bin/${PEER}`;

/** Each goes through a shell, as a host runs it. */
function call(command, event) {
  const input = JSON.stringify({ session_id: 'one', cwd: dir, ...event });
  const started = performance.now();
  const { stdout, status } = spawnSync('sh', ['-c', command], { cwd: dir, env, input, encoding: 'utf8' });
  assert.equal(status, 0);
  return { milliseconds: performance.now() - started, stdout };
}

const shell = (hook_event_name, command = 'ls -la src') => ({ hook_event_name, tool_name: 'Bash', tool_input: { command } });
const read = (hook_event_name) => ({ hook_event_name, tool_name: 'Read', tool_input: { file_path: join(dir, 'LICENSE') } });
const theirs = `"$HOME/${peer}" hook --claude-code`;
const generic = `node ${JSON.stringify(CLI)} hook generic`;
const told = (event, more) => ({ event, conversation: 'two', ...more });
const toolCall = (event, command = 'ls -la src') => told(event, { tool: { kind: 'shell', command } });
const GENERIC_CASES = {
  'oguard hook, before a harmless command': [generic, toolCall('tool.before')],
  'oguard hook, after it': [generic, toolCall('tool.after')],
  'oguard hook, a stop with no change': [generic, told('stop', { text: 'Hello' })],
};
const CASES = {
  'node -e 0': ['node -e 0', {}],
  [`${PEER}, before a harmless command`]: [theirs, shell('PreToolUse')],
  'before a harmless command': [installed, shell('PreToolUse')],
  'after it': [installed, shell('PostToolUse')],
  'before a read': [installed, read('PreToolUse')],
  'after a read': [installed, read('PostToolUse')],
  'a prompt': [installed, { hook_event_name: 'UserPromptSubmit', prompt: 'Hello' }],
  'a stop with no change': [installed, { hook_event_name: 'Stop', last_assistant_message: 'Hello' }],
  ...GENERIC_CASES,
};

// Each must be at work, and not failing quickly.
for (const command of [installed, theirs])
  assert.match(call(command, shell('PreToolUse', 'git push --force origin main')).stdout, /permissionDecision/);
assert.match(call(generic, toolCall('tool.before', 'git push --force origin main')).stdout, /decision/);
call(installed, { hook_event_name: 'SessionStart', source: 'startup' });
call(generic, told('session.start'));

const times = Object.fromEntries(Object.keys(CASES).map((name) => [name, []]));
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, [command, event]] of Object.entries(CASES)) {
    const { milliseconds, stdout } = call(command, event);
    assert.equal(stdout.trim(), '');
    times[name].push(milliseconds);
  }
}
assert.equal(JSON.parse(guard('stats')).hooks.coverage, 'full');
guard('uninstall', 'claude');

const slowest = Math.max(...Object.keys(GENERIC_CASES).map((name) => median(times[name])));
remember('rows', 'hooks', slowest / median(times['node -e 0']));

const units = {
  ms: (time) => time.toFixed(0),
  'times node -e 0 (installed at most 2.2, oguard hook 2)': (time) => (time / median(times['node -e 0'])).toFixed(2),
};
await report(Object.keys(units), (unit) =>
  Object.fromEntries(Object.entries(times).map(([name, values]) => [name, units[unit](median(values))])),
);
