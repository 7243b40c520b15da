// The guard as a user runs it, and control of its worker, whose background work must stay out of other timings.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { CLI } from '../tools/scratch.mjs';
import { family, node, processes, quiet, residentMegabytes, run, signal } from './processes.mjs';

/** A budget that never ends a check. */
export const PATIENT = ['--budget', '500'];

/** An error is thrown, so that it is never counted as a verdict. */
export async function oguard(dir, args, options) {
  const { seconds, megabytes, stdout, stderr, status } = await node(dir, [CLI, ...args], options);
  if (status === 1 || status === null) throw new Error(`oguard ${args.join(' ')} ended with ${status}: ${stdout}${stderr}`);
  return { seconds, megabytes, answer: JSON.parse(stdout) };
}

export const rulesOf = (verdict, severity) => [
  ...new Set(verdict.violations.filter((each) => !severity || each.severity === severity).map((each) => each.rule_id)),
];

/** Records what each test executes. Gives the seconds. */
export async function learn(dir) {
  const { seconds, stdout, stderr, status } = await node(dir, [CLI, 'learn']);
  if (status === 1 || status === null) throw new Error(`oguard learn ended with ${status}: ${stdout}${stderr}`);
  await idle(dir);
  return seconds;
}

const workersOf = (dir) =>
  processes()
    .filter(({ args }) => args.includes(dir) && args.some((arg) => arg.endsWith('/worker.cjs')))
    .map(({ pid }) => pid);

function hasJobs(dir) {
  const path = join(dir, '.oguard/state/state.db');
  if (!existsSync(path)) return false;
  const store = new DatabaseSync(path, { readOnly: true, timeout: 5000 });
  try {
    return store.prepare("SELECT 1 FROM jobs WHERE state != 'done'").get() !== undefined;
  } finally {
    store.close();
  }
}

/** Lets the worker finish what an answer left behind. It and its warm runner stay alive. */
export async function idle(dir) {
  while (workersOf(dir).length > 0 && hasJobs(dir)) await sleep(100);
  await quiet(() => family(workersOf(dir)));
}

/** The resident memory of the worker and of all that it keeps warm. */
export const warmMegabytes = (dir) => family(workersOf(dir)).reduce((sum, each) => sum + residentMegabytes(each), 0);

async function gone(members) {
  const pids = new Set(members.map(({ pid }) => pid));
  const left = () => processes().filter(({ pid }) => pids.has(pid));
  for (let waits = 0; waits < 100 && left().length > 0; waits++) await sleep(100);
  for (const { pid } of left()) signal(pid, 'SIGKILL');
}

/** Ends the worker and keeps the state, as after a long pause. */
export async function cool(dir) {
  const workers = workersOf(dir);
  const members = family(workers);
  for (const pid of workers) signal(pid, 'SIGTERM');
  await gone(members);
}

/** Ends the worker and removes the state. */
export async function forget(dir) {
  await cool(dir);
  rmSync(join(dir, '.oguard/state'), { recursive: true, force: true });
}

/** Checks with nothing changed, in turn with the least that any such check must do: start Node and ask git. */
export async function rechecks(dir, rounds, flags = []) {
  const results = [];
  for (let round = 0; round < rounds; round++) {
    const { seconds, answer } = await oguard(dir, ['check', ...flags]);
    if (!answer.complete || answer.checks_run > 0) throw new Error(`The re-check had work to do: ${JSON.stringify(answer)}`);
    const [start, status] = [await node(dir, ['-e', '0']), await run(dir, ['git', 'status', '--porcelain'])];
    results.push({ ours: seconds, floor: start.seconds + status.seconds });
  }
  return results;
}
