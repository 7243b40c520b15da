// What full ledgers add to a hook, and what a backfill of a 200 MB history needs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, makeShop, ROOT } from '../tools/scratch.mjs';
import { home, median, report } from './measuring.mjs';

const ROUNDS = 41;
const [CONVERSATIONS, OPEN] = [50, 64];
const HISTORY_BYTES = 200e6;

const base = join(home, 'ledgers');
const env = { PATH: process.env.PATH, HOME: base };
const directive = (index) => ({
  version: 1,
  kind: 'test',
  claim: `The tests of part ${index} pass`.padEnd(300, '.'),
  evidence: { tool: 'shell', command: `npx vitest run part-${index}` },
  accept: [{ predicate: 'exit_code', equals: 0 }],
  blocking: 'completion',
});
const fenced = (index) => `\`\`\`oguard-evidence\n${JSON.stringify(directive(index))}\n\`\`\`\n`;

function shop(name) {
  const dir = join(base, name);
  mkdirSync(dir, { recursive: true });
  makeShop(dir);
  return dir;
}

function hook(cwd, host, session_id, event) {
  const input = JSON.stringify({ session_id, cwd, ...event });
  const started = performance.now();
  const { status } = spawnSync(process.execPath, [join(ROOT, 'dist/hook.cjs'), host], { cwd, env, input });
  assert.equal(status, 0);
  return performance.now() - started;
}

const guard = (cwd, ...args) => JSON.parse(spawnSync(process.execPath, [CLI, ...args], { cwd, env }).stdout);
const shell = (hook_event_name, command) => (round) => ({
  hook_event_name,
  tool_name: 'Bash',
  tool_use_id: `${command} ${round}`,
  tool_input: { command },
  tool_response: { stdout: '' },
});
const EVENTS = {
  'before a command': shell('PreToolUse', 'ls src'),
  'after it': shell('PostToolUse', 'ls src'),
  'after a run of other tests': shell('PostToolUse', 'npx vitest run other'),
  'a prompt': () => ({ hook_event_name: 'UserPromptSubmit', prompt: 'Hello' }),
  'a stop': () => ({ hook_event_name: 'Stop', last_assistant_message: 'Hello' }),
};

function hookCosts() {
  const [empty, full] = [shop('empty'), shop('full')];
  const promises = {
    hook_event_name: 'Stop',
    last_assistant_message: Array.from({ length: OPEN }, (_, index) => fenced(index)).join(''),
  };
  for (const host of ['claude', 'codex']) for (let id = 1; id < CONVERSATIONS; id++) hook(full, host, `${id}`, promises);
  for (const dir of [empty, full]) hook(dir, 'claude', 'own', { hook_event_name: 'SessionStart', source: 'startup' });
  hook(full, 'claude', 'own', promises);
  const times = Object.entries(EVENTS).map(([name, event]) => ({ name, event, empty: [], full: [] }));
  for (let round = 0; round < ROUNDS; round++)
    for (const each of times)
      for (const [side, dir] of Object.entries({ empty, full })) each[side].push(hook(dir, 'claude', 'own', each.event(round)));
  const { blockers, coverage } = guard(full, 'receipt', '--session', 'own');
  assert.deepEqual([blockers.length, coverage], [OPEN, 'full']);
  return times.map((each) => [`${each.name}: full / empty (at most 1.2)`, (median(each.full) / median(each.empty)).toFixed(2)]);
}

function backfillCost() {
  const dir = shop('history');
  const folder = join(base, '.claude/projects', dir.replace(/[^a-zA-Z0-9]/g, '-'));
  mkdirSync(folder, { recursive: true });
  const path = join(folder, 'long.jsonl');
  const said = (text) => ({ type: 'assistant', sessionId: 'long', cwd: dir, message: { content: [{ type: 'text', text }] } });
  const result = { type: 'user', message: { content: [{ type: 'tool_result', content: 'A line of output.\n'.repeat(400) }] } };
  let messages = 0;
  do {
    const turn = [said("I'll run the tests. ".repeat(20)), result, said(fenced(messages % OPEN)), result];
    appendFileSync(path, turn.map((record) => `${JSON.stringify(record)}\n`).join(''));
    messages += 2;
  } while (statSync(path).size < HISTORY_BYTES);
  const [log, started] = [join(base, 'process.json'), performance.now()];
  const args = ['--require', join(import.meta.dirname, 'spy.cjs'), CLI, 'backfill', '--full'];
  const { stdout } = spawnSync(process.execPath, args, { cwd: dir, env: { ...env, BENCH_LOG: log } });
  assert.equal(JSON.parse(stdout).messages, messages);
  return [
    ['backfill of 200 MB (s)', ((performance.now() - started) / 1000).toFixed(1)],
    ['its peak memory (MB, under 200)', JSON.parse(readFileSync(log, 'utf8')).megabytes.toFixed(0)],
  ];
}

rmSync(base, { recursive: true, force: true });
await report(['ledgers'], () => Object.fromEntries([...hookCosts(), ...backfillCost()]));
rmSync(base, { recursive: true });
