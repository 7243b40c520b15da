// What the benchmarks share: their repositories, and runs whose processes are watched.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commitAll, git } from '../tools/scratch.mjs';
import { REPOSITORIES } from './real-code.mjs';

export const home = process.env.BENCH_DIR ?? join(tmpdir(), 'oguard-benchmark');
const log = join(home, 'processes.jsonl');
// Extra certificates add 50 ms to every start of Node, and CI forbids a baseline of HEAD.
const { NODE_EXTRA_CA_CERTS: _certificates, CI: _ci, ...inherited } = process.env;
export const env = {
  ...inherited,
  BENCH_LOG: log,
  NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'spy.cjs'))}`,
};
const WORKER_EXIT_MS = 4000;

/** One of the real repositories, as it was made and with no guard state. With a policy, that is committed on top. */
export function repository(name, policy) {
  const dir = join(home, name);
  if (!existsSync(join(dir, '.git'))) REPOSITORIES[name].make(dir);
  git(dir, 'reset', '--quiet', '--hard', git(dir, 'rev-list', '--max-parents=0', 'HEAD'));
  git(dir, 'clean', '--quiet', '--force', '-d');
  rmSync(join(dir, '.oguard'), { recursive: true, force: true });
  if (policy) {
    mkdirSync(join(dir, '.oguard'));
    writeFileSync(join(dir, '.oguard/policy.yaml'), policy);
    commitAll(dir, 'Add a policy');
  }
  return dir;
}

/** Makes this replacement the only change. */
export function edit(dir, file, [before, after]) {
  git(dir, 'checkout', '.');
  const text = readFileSync(join(dir, file), 'utf8');
  if (!text.includes(before)) throw new Error(`${file} does not hold ${before}`);
  writeFileSync(
    join(dir, file),
    text.replace(before, () => after),
  );
}

export function timed(cwd, ...args) {
  const started = performance.now();
  const { stdout, status } = spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', maxBuffer: 1 << 28 });
  return { seconds: (performance.now() - started) / 1000, stdout, status };
}

export const workerGone = () => sleep(WORKER_EXIT_MS);

/** Gives a function that lists the Node processes which have ended since. */
export function processesSince() {
  rmSync(log, { force: true });
  return () =>
    readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
}

/** A timed run, with every Node process that it started. */
export async function watched(cwd, ...args) {
  const processes = processesSince();
  const run = timed(cwd, ...args);
  await workerGone();
  return { ...run, processes: processes() };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Prints a column for each repository. */
export async function report(names, measure) {
  const table = {};
  for (const name of names)
    for (const [row, value] of Object.entries(await measure(name))) table[row] = { ...table[row], [name]: value };
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores`);
  console.table(table);
}
