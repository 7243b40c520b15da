// Whether the MCP server grows as it serves. It needs Linux. usage: [CALLS]
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, commitAll, git } from '../tools/scratch.mjs';

const CALLS = Number(process.argv[2] ?? 400);
const CALLS_IN_ROUND = 10;

const dir = mkdtempSync(join(tmpdir(), 'og-mcp-'));
const write = (value) => writeFileSync(join(dir, 'sum.js'), `export const sum = (a) => a + ${value};\n`);
writeFileSync(join(dir, 'package.json'), JSON.stringify({ name: 'sum', scripts: { test: 'grep -qF + sum.js' } }));
write(0);
git(dir, 'init', '--quiet');
commitAll(dir);

const WEIGH = "process.on('SIGUSR2', () => { gc(); console.error(JSON.stringify(process.memoryUsage())); })";
const { NODE_EXTRA_CA_CERTS: _certificates, CI: _ci, ...env } = process.env;
const server = spawn(process.execPath, ['--expose-gc', '--import', `data:text/javascript,${WEIGH}`, CLI, 'mcp'], {
  cwd: dir,
  env,
});
const waiting = new Map();
createInterface({ input: server.stdout }).on('line', (line) => {
  const { id, result } = JSON.parse(line);
  waiting.get(id)?.(result);
});
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const request = (method, params) =>
  new Promise((resolve) => send({ id: waiting.set(waiting.size + 1, resolve).size, method, params }));
const call = (name, given = {}) => request('tools/call', { name, arguments: given, _meta: { progressToken: waiting.size } });
const answered = async (name, given) => assert.ok((await call(name, given)).structuredContent, `${name} failed`);

/** A task with an edit, with calls that overlap, one that fails and one that is cancelled. */
async function round(number) {
  await answered('start', { goal: `Add ${number}`, kind: 'refactor', acceptance: ['It adds'] });
  await answered('prove', { id: 'ac-1', check: ['test'] });
  await answered('amend', { constraint: ['Keep it short'] });
  write(number);
  void call('check', { mode: 'final' });
  await sleep(25 * (number % 12));
  send({ method: 'notifications/cancelled', params: { requestId: waiting.size } });
  await Promise.all([answered('check'), answered('check'), answered('status')]);
  await answered('explain', { subject: 'sum.js:1' });
  assert.ok((await call('prove', { id: 'ac-9', check: ['test'] })).isError);
  await answered('finish', { abandon: number % 5 !== 0 });
}

async function weigh() {
  server.kill('SIGUSR2');
  const { rss, heapUsed } = JSON.parse((await once(server.stderr, 'data'))[0]);
  return {
    'resident MB': Math.round(rss / 2 ** 20),
    'live heap MB': Number((heapUsed / 2 ** 20).toFixed(1)),
    'open files': readdirSync(`/proc/${server.pid}/fd`).length,
    children: readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, 'utf8').split(' ').length - 1,
  };
}

await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'benchmark', version: '1' } });
send({ method: 'notifications/initialized' });
const table = {};
for (let number = 1; number * CALLS_IN_ROUND <= CALLS; number++) {
  await round(number);
  if (number === 1 || number % 10 === 0) table[`${number * CALLS_IN_ROUND} calls`] = await weigh();
}
server.stdin.end();
assert.deepEqual(await once(server, 'exit'), [0, null]);
console.table(table);
await once(spawn(process.execPath, [CLI, 'cancel'], { cwd: dir, stdio: 'ignore' }), 'exit');
rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
