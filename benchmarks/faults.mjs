// Seeded faults and harmless edits on real code, beside the test runners' own selection and `nx affected`. See --help.
import { casesOf } from './faults/cases.mjs';
import { Guarded } from './faults/guarded.mjs';
import { Peers } from './faults/peers.mjs';
import { OTHER_ROWS, resultsOf, TARGET_ROWS } from './faults/rows.mjs';
import { SECTIONS } from './faults/sections.mjs';
import { SUBJECTS } from './faults/subjects.mjs';
import { options } from './options.mjs';
import { printTable, withPooled } from './table.mjs';
import { goOffline } from './truth/offline.mjs';

const flags = options({
  prepare: [false, 'Only make the repositories, which is the one step that needs the network'],
  table: [false, 'Only print the tables, from what is kept for this build'],
  repo: [Object.keys(SUBJECTS), 'The repositories'],
  section: [Object.keys(SECTIONS), 'The sections'],
  faults: [20, 'In each repository, time the first N faults that its suite catches'],
  edits: [20, 'In each repository, time the first N harmless edits'],
  caught: [90, 'In each repository, the section fast-misses goes on until N faults have failed a test'],
  peer: [['since', 'related', 'nx'], 'The peers of a fast check; since is --since-last-run'],
  'old-peers': [false, "Take a peer's time from a run with another build. Good for tuning, and not side by side"],
});
if (parseInt(process.versions.node) < 24) throw new Error('Run this under Node 24 or later, which Vitest 5 and Nest need.');

async function measure(bench) {
  try {
    for (const section of flags.section) {
      await SECTIONS[section](bench);
      await bench.peers.stopDaemon();
    }
  } finally {
    await bench.peers.stopDaemon();
    await bench.guarded.end();
    await bench.counting.end();
  }
}

if (!flags.table) {
  const benches = flags.repo.map((name) => ({
    flags,
    cases: casesOf(name),
    guarded: new Guarded(name),
    counting: new Guarded(name, { onlyTests: true }),
    peers: new Peers(name),
  }));
  if (flags.prepare) process.exit(0);
  goOffline();
  for (const bench of benches) await measure(bench);
}
const columns = withPooled(Object.fromEntries(flags.repo.map((name) => [name, resultsOf(name, flags['old-peers'])])));
Object.values(columns).at(-1).isLast = true;
printTable(columns, TARGET_ROWS, { showUnmeasured: true });
printTable(columns, OTHER_ROWS);
