// What a hook with nothing to do costs, beside `node -e 0` and cc-safety-net.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../tools/scratch.mjs';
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
const env = { PATH: process.env.PATH, HOME: scratchHome, CLAUDE_PROJECT_DIR: dir };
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
const CASES = {
  'node -e 0': ['node -e 0', {}],
  [`${PEER}, before a harmless command`]: [theirs, shell('PreToolUse')],
  'before a harmless command': [installed, shell('PreToolUse')],
  'after it': [installed, shell('PostToolUse')],
  'before a read': [installed, read('PreToolUse')],
  'after a read': [installed, read('PostToolUse')],
  'a prompt': [installed, { hook_event_name: 'UserPromptSubmit', prompt: 'Hello' }],
  'a stop with no change': [installed, { hook_event_name: 'Stop', last_assistant_message: 'Hello' }],
};

// Both must be at work, and not failing quickly.
for (const command of [installed, theirs])
  assert.match(call(command, shell('PreToolUse', 'git push --force origin main')).stdout, /permissionDecision/);
call(installed, { hook_event_name: 'SessionStart', source: 'startup' });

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

const units = {
  ms: (time) => time.toFixed(0),
  'times node -e 0 (ours at most 2.2)': (time) => (time / median(times['node -e 0'])).toFixed(2),
};
await report(Object.keys(units), (unit) =>
  Object.fromEntries(Object.entries(times).map(([name, values]) => [name, units[unit](median(values))])),
);
