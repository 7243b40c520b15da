// The rows of the fault benchmark. A ratio is the median of each case's own ratio.
import { atLeast, atMost, medianOf, percent, quantile, seconds, times, under } from '../table.mjs';
import { isRace } from './edits.mjs';

const count = (items, test) => (items.length > 0 ? items.filter(test).length : NaN);
const caught = ({ faults }) => faults.filter((fault) => fault.caught);
const inFinal = (results) => caught(results).filter((fault) => fault.finalBlocks);
const edits = ({ faults, harmless }) => [...faults, ...harmless];
const warmTimes = (results) => edits(results).flatMap(({ cold, ours }) => (cold ? [] : [ours]));
const selection = (results, share) =>
  medianOf(
    edits(results).filter(({ files }) => files.related > 0),
    ({ files }) => share(files),
  );

function race(title, casesOf, overNx, overRelated) {
  const over = (cold, value) => (results) =>
    medianOf(
      casesOf(results).filter((each) => each.cold === cold),
      value,
    );
  const sooner = (peer) => (each) => each[peer].seconds / each.ours;
  return [
    [`${title}: later edits compared`, String, (results) => count(casesOf(results), ({ cold }) => !cold)],
    ['  the guard', seconds, over(false, ({ ours }) => ours)],
    ['  nx affected -t test', seconds, over(false, ({ affected }) => affected.seconds)],
    ['  vitest related', seconds, over(false, ({ related }) => related.seconds)],
    ['  sooner than nx affected', times, over(false, sooner('affected')), atLeast(overNx)],
    ['  sooner than vitest related', times, over(false, sooner('related')), atLeast(overRelated)],
    ['  first edit (cold): the guard', seconds, over(true, ({ ours }) => ours)],
    ['  first edit (cold): sooner than nx affected', times, over(true, sooner('affected'))],
    ['  first edit (cold): sooner than vitest related', times, over(true, sooner('related'))],
  ];
}

export const ROWS = [
  ['Faults', String, ({ faults }) => faults.length || NaN],
  ['  that the full suite catches', String, ({ faults }) => count(faults, (fault) => fault.caught)],
  [
    '  of those, missed in fast mode',
    percent,
    (all) => count(caught(all), ({ blocks }) => blocks.length === 0) / caught(all).length,
    atMost(0.02),
  ],
  ['  of those, run in final mode', String, (all) => count(caught(all), (fault) => fault.finalBlocks)],
  [
    '  of those, missed in final mode',
    String,
    (all) => count(inFinal(all), ({ finalBlocks }) => finalBlocks.length === 0),
    atMost(0),
  ],
  [
    '  blocked on a test though the suite passes',
    String,
    ({ faults }) => count(faults, (fault) => !fault.caught && fault.blocks.includes('test.failed')),
  ],
  [
    'Harmless edits blocked or left incomplete',
    String,
    ({ harmless }) => count(harmless, ({ blocks, complete }) => blocks.length > 0 || !complete),
    atMost(0),
  ],
  ['Test files selected in fast mode', String, (all) => selection(all, ({ selected }) => selected)],
  [
    '  of those that vitest related selects',
    percent,
    (all) => selection(all, ({ selected, related }) => selected / related),
    atMost(0.4),
  ],
  ['  of the suite', percent, (all) => selection(all, ({ selected, suite }) => selected / suite), atMost(0.5)],
  ...race('A fault, to the block or first failure', ({ faults }) => faults.filter(isRace), 5, 3),
  ...race(
    'A harmless edit, to the end',
    ({ harmless }) => harmless.filter(({ blocks, complete }) => complete && blocks.length === 0),
    5,
    4,
  ),
  ['Fast mode on warm state, a new edit, no budget: p50', seconds, (all) => quantile(warmTimes(all), 0.5), under(2)],
  ['  p95', seconds, (all) => quantile(warmTimes(all), 0.95), under(8)],
  ['Fast mode with every result cached: p50', seconds, ({ recheck }) => medianOf(recheck, ({ ours }) => ours), under(2)],
  [
    '  p95',
    seconds,
    ({ recheck }) =>
      quantile(
        recheck.map(({ ours }) => ours),
        0.95,
      ),
    under(8),
  ],
  ['  node -e 0 plus git status', seconds, ({ recheck }) => medianOf(recheck, ({ floor }) => floor)],
  ['  the re-check over that sum', times, ({ recheck }) => medianOf(recheck, ({ ours, floor }) => ours / floor), atMost(3)],
  ['First inspection', seconds, ({ inspection }) => quantile(inspection, 0.5), under(30)],
  ['oguard learn', seconds, ({ learning }) => quantile(learning, 0.5)],
  ['A fresh final check, not recording', seconds, ({ recording }) => medianOf(recording, ({ off }) => off)],
  ['  cost of recording', percent, ({ recording }) => medianOf(recording, ({ on, off }) => on / off - 1), atMost(0.1)],
];
