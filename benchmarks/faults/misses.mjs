// Counts the faults that a suite catches and the guard lets pass. Nothing here is timed, so repositories may run side by side.
import { takeFirst } from './cases.mjs';
import { check, ofKind, say } from './results.mjs';
import { ANY_BUILD, recall, remember } from './shelves.mjs';

/** One fault could hide another, which is the less likely the fewer there are. */
const MOST_TOGETHER = 16;

const suiteOn = ({ id }) => recall('suite', id, ANY_BUILD);
const areClose = (a, b) => a.file === b.file && (Math.abs(a.line - b.line) < 10 || (a.start < b.end && b.start < a.end));

function groupsOf(faults) {
  const groups = [];
  for (const fault of faults) {
    const group = groups.find((each) => each.length < MOST_TOGETHER && !each.some((other) => areClose(fault, other)));
    if (group) group.push(fault);
    else groups.push([fault]);
  }
  return groups;
}

/** Finds those that the suite catches. It runs with all of them at once, and if it fails, with each half. */
async function sift(peers, faults) {
  if (faults.length === 1) {
    if ((await peers.catches(faults[0])).caught) say(faults[0], 'MISSED, as the suite fails');
  } else if (await peers.passesWith(faults)) {
    for (const { id } of faults) remember('suite', id, { caught: false }, ANY_BUILD);
    console.log(`${peers.name}: the suite passes with ${faults.length} faults that the guard let pass`);
  } else for (const half of [faults.slice(0, faults.length >> 1), faults.slice(faults.length >> 1)]) await sift(peers, half);
}

/** Goes on until enough faults have failed a test. The suite then judges those that the guard let pass on the way. */
export async function fastMisses(bench) {
  const { flags, peers, counting } = bench;
  const passed = [];
  await takeFirst(ofKind(bench, 'fault'), flags.caught, async (fault) => {
    if (suiteOn(fault)?.caught === false) return false;
    const { failedTest, blocks } = await check(counting, 'fast', fault);
    if (blocks.length === 0 && !suiteOn(fault)) passed.push(fault);
    return failedTest !== undefined && (await peers.catches(fault, failedTest)).caught;
  });
  await counting.end();
  for (const group of groupsOf(passed)) await sift(peers, group);
}

/** It takes the faults that `fastMisses` has seen the suite catch, but not its state, which knows the tests that fail. */
export function finalMisses(bench) {
  const caught = ofKind(bench, 'fault').filter((fault) => suiteOn(fault)?.caught);
  return takeFirst(caught, Infinity, (fault) => check(bench.counting, 'final', fault));
}
