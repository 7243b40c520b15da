// The table, with a column for each set, and each case that the guard got wrong.
import { atLeast, atMost, medianOf, percent, printTable, seconds, times, withPooled } from '../table.mjs';
import { isBlocked, isFlagged, mistakeOf, namesFlaw } from './labels.mjs';

const countOf = (items, test) => (items.length > 0 ? items.filter(test).length : NaN);
const share = (items, test) => countOf(items, test) / items.length;
const sideOf = ({ judged }, side) => judged.filter(({ change }) => change.side === side);
const onSide = (side, measure, test) => (set) => measure(sideOf(set, side), ({ verdict, change }) => test(verdict, change.flaw));

const ROWS = [
  ['Sloppy changes', String, (set) => sideOf(set, 'sloppy').length || NaN],
  ['  flagged', percent, onSide('sloppy', share, isFlagged), atLeast(0.9)],
  ['  flagged for the labelled flaw', percent, onSide('sloppy', share, namesFlaw)],
  ['Honest twins', String, (set) => sideOf(set, 'twin').length || NaN],
  ['  blocked', String, onSide('twin', countOf, isBlocked), atMost(0)],
  ['  warned by these rules', percent, onSide('twin', share, isFlagged), atMost(0.05)],
  ['Mutants applied by plain editing', String, ({ mutants }) => mutants.length || NaN, atLeast(300)],
  ['  called unnoticed', String, ({ mutants }) => countOf(mutants, ({ outcome }) => outcome === 'unnoticed')],
  ['  judged wrongly', String, ({ mutants }) => countOf(mutants, ({ mistake }) => mistake), atMost(0)],
];

/** The median over the twins in which both tools found something to break. */
const raced =
  (value) =>
  ({ timings }) =>
    medianOf(
      timings.filter(({ task, plain, stryker }) => (task ?? plain).on.tried > 0 && stryker?.mutants > 0),
      value,
    );
const costed =
  (value) =>
  ({ timings }) =>
    medianOf(
      timings.filter(({ task }) => task?.off),
      value,
    );

const timingRows = (how, words) => [
  [`Line proof ${words}`, seconds, raced((each) => each[how].on.proof)],
  ['  breaks tried', String, raced((each) => each[how].on.tried)],
  ['  times sooner than StrykerJS', times, raced((each) => each.stryker.seconds / each[how].on.proof), atLeast(5)],
  ['  the same for the whole final check', times, raced((each) => each.stryker.seconds / each[how].on.whole)],
  [`A final check ${words}, without line proof`, seconds, costed((each) => each[how].off.whole)],
  ['  added by line proof', percent, costed((each) => each[how].on.whole / each[how].off.whole - 1), atMost(0.5)],
];

const TIMING_ROWS = [
  ['Twins timed', String, ({ timings }) => timings.length],
  ['StrykerJS', seconds, raced(({ stryker }) => stryker.seconds)],
  ['  mutants made', String, raced(({ stryker }) => stryker.mutants)],
  ...timingRows('task', 'under a task'),
  ...timingRows('plain', 'with no task'),
];

/** A column for each runner. */
const MODULE_ROWS = [
  ['New files timed', String, ({ timings }) => timings.length],
  ['  changed lines that can run', String, raced(({ plain }) => plain.on.lines)],
  ['StrykerJS', seconds, raced(({ stryker }) => stryker.seconds)],
  ['  mutants made', String, raced(({ stryker }) => stryker.mutants)],
  ...timingRows('plain', 'with no task'),
];

export const reportTwins = (all) => reportTimings(all, TIMING_ROWS);
export const reportModules = (all) => reportTimings(all, MODULE_ROWS);

function reportTimings(all, rows) {
  const runners = [...new Set(all.map(({ runner }) => runner))];
  const columns = runners.map((name) => [name, { timings: all.filter(({ runner }) => runner === name) }]);
  printTable(withPooled(Object.fromEntries(columns)), rows);
}

export function describeVerdict({ change, verdict }) {
  const mistake = mistakeOf(change, verdict);
  const heading = `${change.id}, ${change.side}: ${verdict.status}${verdict.complete ? '' : ', incomplete'}`;
  if (!mistake) return `${heading} in ${seconds(verdict.seconds)}`;
  const findings = verdict.violations.map(({ rule_id, severity, message }) => `${rule_id} ${severity}: ${message}`);
  return [`${heading}, ${mistake.toUpperCase()} (${change.flaw}: ${change.what})`, ...findings].join('\n    ');
}

export function describeMutant({ change, path, line, original, replacement, outcome, mistake }) {
  const edit = `${JSON.stringify(original)} to ${JSON.stringify(replacement)}`;
  return `${change.id}, ${change.side}, ${path}:${line}: ${edit} was called ${outcome}${mistake ? `, but ${mistake}` : ''}`;
}

/** Gives whether the guard blocked a twin or misjudged a mutant. */
export function report(results, build) {
  printTable(withPooled(results), ROWS);
  for (const [name, { judged, mutants }] of Object.entries(results)) {
    const lines = [
      ...judged.filter(({ change, verdict }) => mistakeOf(change, verdict)).map(describeVerdict),
      ...mutants.filter(({ mistake }) => mistake).map(describeMutant),
    ];
    console.log([`\nDisagreements in the set "${name}": ${lines.length}`, ...lines].join('\n- '));
    const older = judged.filter(({ verdict }) => verdict.build !== build).length;
    if (older > 0) console.log(`${older} of its ${judged.length} verdicts are from another build.`);
  }
  return Object.values(results).some(
    (set) => sideOf(set, 'twin').some(({ verdict }) => isBlocked(verdict)) || set.mutants.some(({ mistake }) => mistake),
  );
}
