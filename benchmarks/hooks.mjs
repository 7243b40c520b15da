// What a hook with nothing to do costs on each host, beside `node -e 0` and cc-safety-net. usage: [--rounds N] [HOST]...
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI } from '../tools/scratch.mjs';
import { remember } from './faults/shelves.mjs';
import { HOSTS } from './hooks/payloads.mjs';
import { home, median, repository } from './measuring.mjs';

const [PEER, PEER_VERSION] = ['cc-safety-net', '2.4.5'];
const [HARMLESS, DANGEROUS] = ['ls -la src', 'git push --force origin main'];
const EVENTS = { 'before a command': 'before', 'after it': 'after', 'a prompt': 'prompt', 'a stop': 'stop' };

const { values, positionals } = parseArgs({ allowPositionals: true, options: { rounds: { type: 'string', default: '9' } } });
const names = positionals.length > 0 ? positionals : Object.keys(HOSTS);

const dir = repository('zod');
const [peerDir, scratchHome] = [join(home, PEER), join(home, 'home')];
const peer = join(peerDir, 'node_modules/.bin', PEER);
if (!existsSync(peer))
  execFileSync('npm', ['install', '--prefix', peerDir, '--ignore-scripts', '--no-audit', '--no-fund', `${PEER}@${PEER_VERSION}`]);
// These folders make `oguard install` find every agent.
rmSync(scratchHome, { recursive: true, force: true });
for (const { folder } of Object.values(HOSTS)) if (folder) mkdirSync(join(scratchHome, folder), { recursive: true });
const env = { PATH: [dirname(process.execPath), process.env.PATH].join(delimiter), HOME: scratchHome };
const guard = (...args) => execFileSync(process.execPath, [CLI, ...args], { cwd: dir, env });

/** Each goes through a shell, as a host runs it. */
function call(command, payload, variables) {
  const options = { cwd: dir, env: { ...env, ...variables }, input: JSON.stringify(payload), encoding: 'utf8' };
  const started = performance.now();
  const { stdout, status } = spawnSync('sh', ['-c', command], options);
  assert.equal(status, 0);
  return { milliseconds: performance.now() - started, stdout };
}

const node = (file, ...args) => ['node', JSON.stringify(file), ...args].join(' ');

/** OpenCode's plugin starts the hook without a line of shell, as any other program may. */
function installedLine(name, { file }) {
  if (!file) return node(join(dirname(CLI), 'hook.cjs'), name);
  const [[entry]] = Object.values(JSON.parse(readFileSync(join(dir, file), 'utf8')).hooks);
  return entry.hooks?.[0].command ?? entry.bash ?? entry.command;
}

guard('install');
const rows = names.flatMap((name) => {
  const host = HOSTS[name];
  const ways = { installed: installedLine(name, host), 'oguard hook': node(CLI, 'hook', name) };
  const [payloads, variables] = [host.payloads(dir), host.variables?.(dir)];
  return Object.entries(ways).map(([way, command]) => ({
    title: `${name}, ${way}`,
    send: (event, line = HARMLESS) => call(command, payloads[event](line), variables),
    times: Object.fromEntries(Object.keys(EVENTS).map((title) => [title, []])),
  }));
});
const sendToPeer = (line) => call(`${JSON.stringify(peer)} hook --claude-code`, HOSTS.claude.payloads(dir).before(line));

// Each must be at work, and not failing quickly. These calls also fill V8's cache of the hook's code.
assert.match(sendToPeer(DANGEROUS).stdout, /deny/);
for (const { title, send } of rows) {
  assert.match(send('before', DANGEROUS).stdout, /"(ask|deny)"/, title);
  if (title.endsWith('installed')) send('start');
}

const [bare, ofPeer] = [[], []];
for (let round = 0; round < Number(values.rounds); round++) {
  ofPeer.push(sendToPeer(HARMLESS).milliseconds);
  for (const { title, send, times } of rows) {
    if (title.endsWith('installed')) bare.push(call('node -e 0', {}).milliseconds);
    for (const [column, event] of Object.entries(EVENTS)) {
      const { milliseconds, stdout } = send(event);
      assert.equal(stdout, '', `${title}, ${column}`);
      times[column].push(milliseconds);
    }
  }
}
assert.equal(JSON.parse(guard('stats')).hooks.coverage, 'full');
guard('uninstall', '--all');

const ratio = (times) => Number((median(times) / median(bare)).toFixed(2));
const table = rows.map(({ title, times }) => [
  title,
  Object.fromEntries(Object.entries(times).map(([column, each]) => [column, ratio(each)])),
]);
const slowest = Math.max(...table.flatMap(([, ratios]) => Object.values(ratios)));
if (positionals.length === 0) remember('rows', 'hooks', slowest);

console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores. Times \`node -e 0\`, which took ${median(bare).toFixed(0)} ms:`,
);
console.table({ ...Object.fromEntries(table), [PEER]: { 'before a command': ratio(ofPeer) } });
console.log(`The slowest is ${slowest}, and the target is at most 2.`);
