// Seeded faults and harmless edits on real code, beside `nx affected -t test` and `vitest related`. See --help.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../tools/scratch.mjs';
import { measureFaults, measureHarmless } from './faults/edits.mjs';
import { Peers } from './faults/peers.mjs';
import { ROWS } from './faults/rows.mjs';
import { cool, forget, idle, learn, oguard, PATIENT, rechecks } from './guard.mjs';
import { edit, home, repository } from './measuring.mjs';
import { withDaemon } from './nx.mjs';
import { options } from './options.mjs';
import { REPOSITORIES } from './real-code.mjs';
import { printTable, seconds, withPooled } from './table.mjs';

const CASES = JSON.parse(readFileSync(join(import.meta.dirname, 'faults/cases.json'), 'utf8'));
const RECHECKS = 21;
const flags = options({
  prepare: [false, 'Only make the repositories, which is the one step that needs the network'],
  repo: [Object.keys(REPOSITORIES), 'The repositories'],
  section: [['inspection', 'faults', 'harmless', 'recheck', 'recording'], 'The sections'],
  faults: [20, 'The first N faults of each repository'],
  final: [1, 'In each repository, how many faults that fast mode blocked on a failing test are run in final mode too'],
  edits: [3, 'The first N of the six harmless edits of each repository'],
  rounds: [1, 'Pairs of runs for the cost of recording'],
  'fresh-truth': [false, 'Run the full suite again where an earlier run kept its answer'],
});
const wants = (section) => flags.section.includes(section);

async function inspection(name, dir) {
  edit(dir, REPOSITORIES[name].file, REPOSITORIES[name].harmless);
  const first = await oguard(dir, ['check', '--budget', '0']);
  await forget(dir);
  git(dir, 'checkout', '.');
  console.log(`${name} first inspection: ${seconds(first.seconds)}`);
  return [first.seconds];
}

async function recheck(name, dir) {
  edit(dir, REPOSITORIES[name].file, REPOSITORIES[name].harmless);
  await oguard(dir, ['check', ...PATIENT]);
  await idle(dir);
  return rechecks(dir, RECHECKS);
}

async function recording(name, dir) {
  edit(dir, REPOSITORIES[name].file, REPOSITORIES[name].harmless);
  // Neither side should pay for the index.
  await oguard(dir, ['plan', '--mode', 'final']);
  const pairs = [];
  for (let round = 0; round < flags.rounds; round++) {
    const pair = {};
    for (const side of round % 2 ? ['off', 'on'] : ['on', 'off']) {
      await cool(dir);
      const env = { OGUARD_RECORD: side === 'off' ? 'off' : undefined };
      const { seconds: time, answer } = await oguard(dir, ['check', '--mode', 'final', '--no-cache'], { env });
      await idle(dir);
      pair[side] = time;
      console.log(`${name} recording ${side}: ${answer.status} in ${seconds(time)}, ${answer.checks_run} checks run`);
    }
    pairs.push(pair);
  }
  return pairs;
}

async function besidePeers(name, dir, peers) {
  const faults = wants('faults') ? CASES[name].faults.slice(0, flags.faults) : [];
  const edits = wants('harmless') ? CASES[name].harmless.slice(0, flags.edits) : [];
  if (!(await peers.warm())) console.log(`${name}: the untouched suite failed, so a peer's failure may be a flaky test`);
  const counts = await peers.count([...faults, ...edits].map(({ file }) => file));
  const bench = { name, dir, peers, counts, freshTruth: flags['fresh-truth'] };
  return { faults: await measureFaults(bench, faults, flags.final), harmless: await measureHarmless(bench, edits) };
}

async function measure(name) {
  await forget(join(home, name));
  const dir = repository(name);
  const results = { inspection: [], learning: [], faults: [], harmless: [], recheck: [], recording: [] };
  const peers = wants('faults') || wants('harmless') ? new Peers(name, dir) : undefined;
  try {
    if (wants('inspection')) results.inspection = await inspection(name, dir);
    if (peers || wants('recheck')) {
      const time = await learn(dir);
      console.log(`${name} oguard learn: ${seconds(time)}`);
      results.learning = [time];
    }
    if (peers) Object.assign(results, await withDaemon(peers.dir, () => besidePeers(name, dir, peers)));
    if (wants('recheck')) results.recheck = await recheck(name, dir);
    if (wants('recording')) results.recording = await recording(name, dir);
  } finally {
    await forget(dir);
  }
  return results;
}

if (flags.prepare) for (const name of flags.repo) console.log(repository(name));
else {
  const results = {};
  for (const name of flags.repo) {
    results[name] = await measure(name);
    writeFileSync(join(home, 'faults.json'), JSON.stringify(results, null, 2));
  }
  printTable(withPooled(results), ROWS);
}
