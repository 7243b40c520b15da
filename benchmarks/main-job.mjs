// The main job on real code, beside `vitest related`. usage: main-job.mjs [query|zod]...
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { CLI } from '../tools/scratch.mjs';
import { edit, report, repository, timed, watched } from './measuring.mjs';
import { REPOSITORIES } from './real-code.mjs';

async function check(dir) {
  const { seconds, stdout, processes } = await watched(dir, CLI, 'check', '--budget', '900');
  const own = processes.filter(({ script }) => script === 'cli.cjs' || script === 'worker.cjs');
  return {
    seconds,
    verdict: JSON.parse(stdout),
    nx: processes.some(({ nx }) => nx),
    megabytes: Math.max(...own.map((each) => each.megabytes)),
  };
}

async function measure(name) {
  const { suites, file, harmless, fault } = REPOSITORIES[name];
  const dir = repository(name);
  edit(dir, file, harmless);
  const first = await check(dir);
  const second = await check(dir);
  for (const { verdict } of [first, second])
    assert.ok(verdict.complete && verdict.status !== 'block', JSON.stringify(verdict.violations));

  edit(repository(name), file, fault);
  const blocked = await check(dir);
  assert.equal(blocked.verdict.violations[0]?.rule_id, 'test.failed');
  assert.equal(blocked.verdict.status, 'block');
  const peers = suites.map((suite) =>
    timed(join(dir, suite), join(dir, 'node_modules/vitest/vitest.mjs'), 'related', '--run', join(dir, file)),
  );
  assert.ok(peers.some(({ status }) => status === 1));
  const related = peers.reduce((sum, { seconds }) => sum + seconds, 0);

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

await report(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(REPOSITORIES), measure);
