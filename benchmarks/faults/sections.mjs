// What each section measures. A result that is kept is not measured again.
import { cool, idle, oguard, PATIENT, rechecks } from '../guard.mjs';
import { seconds } from '../table.mjs';
import { takeFirst } from './cases.mjs';
import { fastMisses, finalMisses } from './misses.mjs';
import { check, ofKind, peerResult, say } from './results.mjs';
import { ANY_BUILD, BUILD, kept, recall, remember } from './shelves.mjs';

const RECHECKS = 21;

/** `peer` is a method of Peers. */
async function timePeer({ peers, flags }, peer, change) {
  if (peerResult(peer, change, flags['old-peers']) || (peer === 'since' && peers.runner !== 'vitest')) return;
  // Only the quicker of the runner's two ways counts, so the second is ended once it has lost.
  const rival = peer === 'related' ? peerResult('since', change, flags['old-peers']) : undefined;
  const result = await peers[peer](change, rival?.failed === (change.kind === 'fault') ? rival.seconds : undefined);
  for (const build of [BUILD, ANY_BUILD]) remember(peer, change.id, result, build);
  const ending = result.hung ? 'was ended' : result.failed ? `failed at ${result.at ?? 'no test'}` : 'passed';
  say(change, `${peer} ${ending} in ${seconds(result.seconds)}`);
}

/** Checks the first faults that the suite catches. The guard goes first, as the test that it blames spares the suite a search. */
function eachFault(bench, count, how, timePeers) {
  return takeFirst(ofKind(bench, 'fault'), count, async (fault) => {
    if (recall('suite', fault.id, ANY_BUILD)?.caught === false) return false;
    const { failedTest } = await check(bench.guarded, how, fault);
    if (failedTest) await timePeers(fault);
    const { caught } = await bench.peers.catches(fault, failedTest, peerResult('related', fault, true)?.at);
    if (caught) return timePeers(fault);
    say(fault, 'the suite passes, so the next fault takes its place');
    return false;
  });
}

async function race(bench, how) {
  const timePeers = async (change) => {
    for (const peer of bench.flags.peer) await timePeer(bench, peer, change);
  };
  await eachFault(bench, bench.flags.faults, how, timePeers);
  await takeFirst(ofKind(bench, 'harmless'), bench.flags.edits, async (change) => {
    await check(bench.guarded, how, change);
    await timePeers(change);
  });
}

/** No test runs, so the faults are taken whether or not the suite catches them. */
async function selection(bench) {
  const { guarded, peers, flags } = bench;
  const changes = [];
  await takeFirst(ofKind(bench, 'fault'), flags.faults, (each) => changes.push(each));
  await takeFirst(ofKind(bench, 'harmless'), flags.edits, (each) => changes.push(each));
  const countsOf = await peers.count(changes.map(({ file }) => file));
  for (const change of changes)
    await kept('selection', change.id, async () => ({ selected: await guarded.selected(change), ...countsOf(change.file) }));
}

function final(bench) {
  const inBodies = ofKind(bench, 'harmless').filter(({ place }) => place === 'body');
  return takeFirst(inBodies, bench.flags.edits, async (change) => {
    await check(bench.guarded, 'final', change);
    await timePeer(bench, 'nxAll', change);
  });
}

/** For a measure that is taken once in a repository, with no state and its usual edit. */
function once(shelf, measure) {
  return ({ guarded }) =>
    kept(shelf, guarded.name, async () => {
      await guarded.end();
      const result = await guarded.withUsualEdit(() => measure(guarded.dir));
      await guarded.end();
      return result;
    });
}

async function recheck(dir) {
  await oguard(dir, ['check', ...PATIENT]);
  await idle(dir);
  return rechecks(dir, RECHECKS);
}

async function recording(dir) {
  // Neither side should pay for the index.
  await oguard(dir, ['plan', '--mode', 'final']);
  const pairs = [];
  for (const sides of ['on off', 'off on']) {
    const pair = {};
    for (const side of sides.split(' ')) {
      await cool(dir);
      const env = { OGUARD_RECORD: side === 'off' ? 'off' : undefined, OGUARD_PROOF_BUDGET: '0' };
      pair[side] = (await oguard(dir, ['check', '--mode', 'final', '--no-cache'], { env })).seconds;
      await idle(dir);
    }
    pairs.push(pair);
  }
  return pairs;
}

export const SECTIONS = {
  selection,
  warm: (bench) => race(bench, 'fast'),
  first: (bench) => race(bench, 'first'),
  final,
  'fast-misses': fastMisses,
  'final-misses': finalMisses,
  inspection: once('inspection', async (dir) => (await oguard(dir, ['check', '--budget', '0'])).seconds),
  recheck: once('recheck', recheck),
  recording: once('recording', recording),
};
