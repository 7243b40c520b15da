// The tables, made from all that is kept for this build. A ratio is the median of each case's own ratio.
import { atLeast, atMost, medianOf, megabytes, percent, quantile, seconds, times, under } from '../table.mjs';
import { casesOf } from './cases.mjs';
import { peerResult } from './results.mjs';
import { ANY_BUILD, recall } from './shelves.mjs';
import { SUBJECTS } from './subjects.mjs';

/** The shelves of the guard's verdicts. */
const CHECKS = ['fast', 'first', 'final', 'fastTests', 'finalTests'];

/** The quicker of the runner's ways that gave the right answer. It is unknown until each has been timed. */
function quicker(name, kind, { related, since }) {
  const ways = SUBJECTS[name].runner === 'vitest' ? [related, since] : [related];
  if (ways.includes(undefined)) return undefined;
  return ways.filter(({ failed }) => failed === (kind === 'fault')).toSorted((a, b) => a.seconds - b.seconds)[0];
}

export function resultsOf(name, oldPeers) {
  const each = (names, read) => Object.fromEntries(names.map((shelf) => [shelf, read(shelf)]));
  const cases = casesOf(name).map((change) => {
    const peers = each(['related', 'since', 'nx', 'nxAll'], (peer) => peerResult(peer, change, oldPeers));
    return {
      ...change,
      ...each([...CHECKS, 'selection'], (shelf) => recall(shelf, change.id)),
      ...peers,
      runner: quicker(name, change.kind, peers),
      caught: recall('suite', change.id, ANY_BUILD)?.caught,
    };
  });
  return { cases, ...each(['learning', 'inspection', 'recheck', 'recording'], (shelf) => [recall(shelf, name) ?? []].flat()) };
}

const isBlocked = ({ blocks }) => blocks.length > 0;
const isRight = (kind, verdict) => (kind === 'fault' ? isBlocked(verdict) : verdict.complete && !isBlocked(verdict));
const count = (items, test = () => true) => (items.length > 0 ? items.filter(test).length : NaN);
const faults = ({ cases }, how) => cases.filter((each) => each.caught && each[how]);
const harmless = ({ cases }, how) => cases.filter((each) => each.kind === 'harmless' && each[how]);
const verdictsOf = (cases) => cases.flatMap((each) => CHECKS.flatMap((shelf) => each[shelf] ?? []));
const planned = ({ cases }) => cases.filter(({ selection }) => selection?.related > 0);
const warmEdits = (all) => [...faults(all, 'fast'), ...harmless(all, 'fast')];
const filesIn = (all, which) => planned(all).reduce((sum, { selection }) => sum + selection[which], 0);
const warmQuantile = (share) => (all) =>
  quantile(
    warmEdits(all).map(({ fast }) => fast.seconds),
    share,
  );

/** A target is met only on this many cases. */
const over = (least, casesIn, target) => ({ ...target, hasEnough: (all) => casesIn(all).length >= least });

/** The rows for one kind of case, where the guard and the peer both gave the right answer. */
function race(title, casesIn, how, peer, target) {
  const compared = (all) =>
    casesIn(all, how).filter(
      (each) => each[peer] && isRight(each.kind, each[how]) && each[peer].failed === (each.kind === 'fault'),
    );
  const sooner = (each) => each[peer].seconds / each[how].seconds;
  const outside = (all) => compared(all).filter(({ place }) => place === 'outside');
  return [
    [title, times, (all) => medianOf(compared(all), sooner), over(20, compared, atLeast(target))],
    ['  cases', String, (all) => count(compared(all))],
    ['  the guard', seconds, (all) => medianOf(compared(all), (each) => each[how].seconds)],
    ['  the peer', seconds, (all) => medianOf(compared(all), (each) => each[peer].seconds)],
    ['  cases outside bodies', String, (all) => count(outside(all))],
    ['  times sooner, outside bodies', times, (all) => medianOf(outside(all), sooner)],
  ];
}

/** A figure that another benchmark left, which belongs to no repository. */
const leftBy = (benchmark) => (all) => (all.isLast ? recall('rows', benchmark) : NaN);

export const TARGET_ROWS = [
  ...race('A fault, to the block: times sooner than the runner', faults, 'fast', 'runner', 5),
  ...race('A harmless edit, to a complete fast verdict: times sooner', harmless, 'fast', 'runner', 8),
  ...race('A fault with no learn, on the first edit: times sooner', faults, 'first', 'runner', 2),
  ...race('A harmless edit with no learn, on the first edit: times sooner', harmless, 'first', 'runner', 4),
  [
    "Test files selected with no records, of related's",
    percent,
    (all) => medianOf(planned(all), ({ selection }) => selection.selected / selection.related),
    over(40, planned, atMost(0.4)),
  ],
  ['  cases', String, (all) => count(planned(all))],
  ['  with the files of all cases added up', percent, (all) => filesIn(all, 'selected') / filesIn(all, 'related')],
  ['  of the suite', percent, (all) => medianOf(planned(all), ({ selection }) => selection.selected / selection.suite)],
  ...race('A final verdict for a body edit, less line proof: times sooner than Nx', harmless, 'final', 'nxAll', 3),
  ['A new edit on warm state: p95', seconds, warmQuantile(0.95), over(40, warmEdits, under(8))],
  ['  cases', String, (all) => count(warmEdits(all))],
  ['  p50', seconds, warmQuantile(0.5), over(40, warmEdits, under(2))],
  ['Ten times the files (bench:scale)', times, leftBy('scale'), atMost(1.5)],
  ['An idle oguard hook, over node -e 0 (bench:hooks)', times, leftBy('hooks'), atMost(2)],
  [
    'Memory of all that stays warm, at most',
    megabytes,
    ({ cases }) => Math.max(...cases.flatMap(({ fast }) => fast?.megabytes ?? [])),
    over(40, warmEdits, atMost(1536)),
  ],
  [
    'Faults missed in final mode',
    String,
    (all) => count(faults(all, 'finalTests'), ({ finalTests }) => !isBlocked(finalTests)),
    over(200, (all) => faults(all, 'finalTests'), atMost(0)),
  ],
  ['  of those that the suite catches (200 are needed)', String, (all) => count(faults(all, 'finalTests'))],
  [
    'Faults missed in fast mode',
    percent,
    (all) => count(faults(all, 'fastTests'), ({ fastTests }) => !isBlocked(fastTests)) / count(faults(all, 'fastTests')),
    over(200, (all) => faults(all, 'fastTests'), atMost(0.02)),
  ],
  ['  of those that the suite catches (200 are needed)', String, (all) => count(faults(all, 'fastTests'))],
];

export const OTHER_ROWS = [
  ['Errors of the guard', String, ({ cases }) => count(verdictsOf(cases), ({ error }) => error), atMost(0)],
  [
    'Checks of a harmless edit that blocked or were incomplete',
    String,
    ({ cases }) => count(verdictsOf(cases.filter(({ kind }) => kind === 'harmless')), (each) => !isRight('harmless', each)),
    atMost(0),
  ],
  ['Faults missed on the first edit', String, (all) => count(faults(all, 'first'), ({ first }) => !isBlocked(first))],
  [
    'Faults blocked on a test though the suite passes',
    String,
    ({ cases }) =>
      count(verdictsOf(cases.filter(({ caught }) => caught === false)), ({ blocks }) => blocks.includes('test.failed')),
  ],
  ...race('A fault: times sooner than nx affected -t test', faults, 'fast', 'nx', 5).slice(0, 2),
  ...race('A harmless edit: times sooner than nx affected -t test', harmless, 'fast', 'nx', 5).slice(0, 2),
  ['Fast mode with every result cached: p50', seconds, ({ recheck }) => medianOf(recheck, ({ ours }) => ours), under(2)],
  ['  over node -e 0 plus git status', times, ({ recheck }) => medianOf(recheck, ({ ours, floor }) => ours / floor), atMost(3)],
  ['First inspection', seconds, ({ inspection }) => quantile(inspection, 0.5), under(30)],
  ['oguard learn', seconds, ({ learning }) => quantile(learning, 0.5)],
  [
    'Cost of recording, on a fresh final check',
    percent,
    ({ recording }) => medianOf(recording, ({ on, off }) => on / off - 1),
    atMost(0.1),
  ],
];
