// The table, and each edit that a person should look at.
import { atMost, medianOf, printTable, seconds, withPooled } from '../table.mjs';
import { isWrong, outcomeOf } from './verdicts.mjs';

const quoted = (text = '') => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}...` : text);

function describeStep({ path, to, deleted, at, was, now }) {
  if (deleted) return path;
  if (to) return `${path} to ${to}`;
  return `${path} at ${at ?? 0}, ${quoted(was)} to ${quoted(now)}`;
}

/** One line: the edit, its truth and its verdict. */
export function describe({ id, operator, steps, fails, verdict }) {
  const more = steps.length > 1 ? `, and ${steps.length - 1} more` : '';
  const said = verdict ? `; ${verdict.status} ${verdict.rules.join(', ')}`.trimEnd() : '';
  return `${id} ${operator}: ${describeStep(steps.at(-1))}${more}; ${fails ? `${fails} fails` : 'harmless'}${said}`;
}

function count(test) {
  return ({ edits }) => edits.filter(test).length;
}

const ofOutcome = (outcome) => (edit) => outcomeOf(edit) === outcome;
const byPolicy = ofOutcome('policy block');

const TRUTH_ROWS = [
  ['Edits', String, count(() => true)],
  ['That fail a command', String, count((edit) => edit.fails)],
  ['Harmless', String, count((edit) => !edit.fails)],
];

const VERDICT_ROWS = [
  ['Failing: blocked', String, count((edit) => edit.fails && edit.verdict.status === 'block')],
  ['Failing: blocked by a policy rule alone', String, count((edit) => edit.fails && byPolicy(edit))],
  ['Failing: missed', String, count(ofOutcome('missed')), atMost(0)],
  ['Harmless: falsely blocked', String, count(ofOutcome('false block')), atMost(0)],
  ['Harmless: blocked by a policy rule alone', String, count((edit) => !edit.fails && byPolicy(edit))],
  ['Harmless: warned of', String, count((edit) => !edit.fails && edit.verdict.status === 'warn')],
  ['Errors of the guard', String, count(ofOutcome('error')), atMost(0)],
  ['A verdict, median', seconds, ({ edits }) => medianOf(edits, (edit) => edit.verdict.seconds)],
];

/** `results` holds each project's `edits`. */
export function report(results, truthOnly) {
  printTable(withPooled(results), truthOnly ? TRUTH_ROWS : [...TRUTH_ROWS, ...VERDICT_ROWS]);
  if (truthOnly) return;
  const notable = Object.values(results).flatMap(({ edits }) => edits.filter((edit) => isWrong(edit) || byPolicy(edit)));
  for (const edit of notable) {
    console.log(`\n${outcomeOf(edit).toUpperCase()} ${describe(edit)}`);
    if (edit.verdict.message) console.log(`  ${edit.verdict.message}`);
  }
}
