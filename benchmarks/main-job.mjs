// The main job on real code, beside `vitest related`. usage: main-job.mjs [query|zod]...
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, git } from '../tools/scratch.mjs';
import { REPOSITORIES } from './real-code.mjs';

const home = process.env.BENCH_DIR ?? join(tmpdir(), 'oguard-benchmark');
const log = join(home, 'processes.jsonl');
// Extra certificates add 50 ms to every start of Node, and CI forbids a baseline of HEAD.
const { NODE_EXTRA_CA_CERTS: _certificates, CI: _ci, ...inherited } = process.env;
const env = { ...inherited, BENCH_LOG: log, NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'spy.cjs'))}` };
const WORKER_EXIT_MS = 4000;

function timed(cwd, ...args) {
  const started = performance.now();
  const { stdout, status } = spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
  return { seconds: (performance.now() - started) / 1000, stdout, status };
}

async function check(dir) {
  rmSync(log, { force: true });
  const { seconds, stdout } = timed(dir, CLI, 'check', '--budget', '900');
  await sleep(WORKER_EXIT_MS);
  const processes = readFileSync(log, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const own = processes.filter(({ script }) => script === 'cli.cjs' || script === 'worker.cjs');
  return {
    seconds,
    verdict: JSON.parse(stdout),
    nx: processes.some(({ nx }) => nx),
    megabytes: Math.max(...own.map((each) => each.megabytes)),
  };
}

async function measure(name) {
  const { make, suites, file, harmless, fault } = REPOSITORIES[name];
  const dir = join(home, name);
  if (!existsSync(join(dir, '.git'))) make(dir);
  const edit = ([before, after]) => {
    git(dir, 'checkout', '.');
    writeFileSync(join(dir, file), readFileSync(join(dir, file), 'utf8').replace(before, after));
  };
  const forget = () => rmSync(join(dir, '.oguard'), { recursive: true, force: true });

  forget();
  edit(harmless);
  const first = await check(dir);
  const second = await check(dir);
  for (const { verdict } of [first, second])
    assert.ok(verdict.complete && verdict.status !== 'block', JSON.stringify(verdict.violations));

  forget();
  edit(fault);
  const blocked = await check(dir);
  assert.equal(blocked.verdict.violations[0]?.rule_id, 'test.failed');
  assert.equal(blocked.verdict.status, 'block');
  const peers = suites.map((suite) =>
    timed(join(dir, suite), join(dir, 'node_modules/vitest/vitest.mjs'), 'related', '--run', join(dir, file)),
  );
  assert.ok(peers.some(({ status }) => status === 1));
  const related = peers.reduce((sum, { seconds }) => sum + seconds, 0);
  git(dir, 'checkout', '.');

  const [failure] = blocked.verdict.violations;
  console.log(
    `${name}: the harmless edit gives ${first.verdict.status}; the fault is blocked at ${failure.file}:${failure.line} (${failure.message})`,
  );
  return {
    'harmless edit, first run (s)': first.seconds.toFixed(1),
    'unchanged second run (s)': second.seconds.toFixed(2),
    'second / first (at most 0.30)': (second.seconds / first.seconds).toFixed(3),
    'Nx loaded in the second run': second.nx ? 'yes' : 'no',
    'fault blocked, no state (s)': blocked.seconds.toFixed(1),
    'vitest related, to its end (s)': related.toFixed(1),
    'blocked / related (under 1)': (blocked.seconds / related).toFixed(2),
    'our peak memory (MB, under 200)': Math.max(first.megabytes, second.megabytes, blocked.megabytes).toFixed(0),
  };
}

const table = {};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(REPOSITORIES)) {
  for (const [row, value] of Object.entries(await measure(name))) table[row] = { ...table[row], [name]: value };
}
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores`);
console.table(table);
