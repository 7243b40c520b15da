// The one line that the user gets when a piece of work ends.
import { UNVERIFIED_BEHAVIOUR, type CheckRecord, type Verdict, type Violation } from '@oguard/model';
import { clip, counted, leftOut, listed, oneLine, unique } from '@oguard/util';
import { changedLinesText } from '../line-proof.ts';

/** Whether the line already says all that a warning does. */
export const isInWorkLine = ({ rule_id, severity, unverified }: Violation): boolean =>
  severity === 'warn' && (unverified === true || rule_id === 'test.missing');

/** What is proven, what ran, and what was not looked at. With `isGapTold`, the user knows why no test can show the change. */
export function workLine(verdict: Verdict, isGapTold = false): string {
  const sentences = [outcomeOf(verdict), whatRan(verdict), whatIsHeld(verdict), ...whatWasNotSeen(verdict, isGapTold)];
  return oneLine(`oguard: ${sentences.filter(Boolean).join(' ')}`);
}

const behaviourGap = ({ not_checked }: Verdict): string | undefined =>
  not_checked.find(({ id }) => id === UNVERIFIED_BEHAVIOUR)?.reason;

function outcomeOf(verdict: Verdict): string {
  const { kind, status, complete, checks, reproduction, proofs, acceptance } = verdict;
  if (status === 'block' || !complete) return 'Not verified.';
  const evidence = [reproduction, ...proofs].find((proof) => proof?.state === 'proven')?.evidence;
  const met = acceptance.filter(({ state }) => state === 'proven').length;
  const shown = [
    ...(evidence === undefined ? [] : [clip(evidence.replace(/\.$/, ''), 160)]),
    ...(met > 0 ? [met === 1 ? '1 criterion is met' : `${met} criteria are met`] : []),
  ].join('; ');
  const isProven = kind !== 'discovery' && [reproduction, ...proofs, ...acceptance].every((proof) => proof?.state !== 'unknown');
  const isTested =
    behaviourGap(verdict) === undefined && checks.some((check) => check.kind === 'test' && check.status === 'passed');
  if (isProven && (shown || (kind === 'refactor' && isTested))) return `The ${kind} is proven${shown && `: ${shown}`}.`;
  if (!checks.some((check) => check.status === 'passed')) return '';
  // A test that was edited to fit the code fails on the baseline too, and that earns no credit.
  if (verdict.violations.some(({ rule_id }) => rule_id === 'test.expectation-changed'))
    return 'Behaviour changed, and tests were edited to match.';
  return `Nothing broke${shown && `, and ${shown}`}.`;
}

/** Tests are counted, and any other check goes by its kind or its name. */
function namesOf(checks: CheckRecord[]): string[] {
  const tests = checks.filter(({ kind }) => kind === 'test').length;
  const others = checks
    .filter(({ kind }) => kind !== 'test')
    .map(({ id, kind }) => (/^(command|metric)$/.test(kind) ? id : kind));
  return [...(tests > 0 ? [counted(tests, 'test run')] : []), ...unique(others)];
}

function whatRan({ checks, impact }: Verdict): string {
  if (checks.length === 0) return `No check ran for ${listed(impact.files) || 'the task, which changed nothing'}.`;
  const passed = namesOf(checks.filter(({ status }) => status === 'passed'));
  return passed.length > 0 ? `Passed: ${listed(passed, 6)}.` : 'No check passed.';
}

/** Where no test ran, the line already says that the change is not tested. */
const whatIsHeld = ({ changed_lines: lines, checks }: Verdict): string =>
  lines?.total && checks.some(({ kind }) => kind === 'test') ? `${changedLinesText(lines)}.` : '';

function whatWasNotSeen(verdict: Verdict, isGapTold: boolean): string[] {
  const { checks, violations, deferred_to_ci, unverified_constraints } = verdict;
  const gap = behaviourGap(verdict);
  const idsOf = (...statuses: CheckRecord['status'][]): string[] =>
    checks.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
  const skipped = [
    ...leftOut(verdict).flatMap(({ id }) => (id === UNVERIFIED_BEHAVIOUR ? [] : id)),
    ...idsOf('unknown', 'pending'),
    ...(unverified_constraints.length > 0 ? [counted(unverified_constraints.length, 'constraint')] : []),
  ];
  const untested =
    gap === undefined ? violations.filter(({ rule_id }) => rule_id === 'test.missing').map(({ file }) => file) : [];
  const sentence = (lead: string, names: string[]): string => (names.length > 0 ? `${lead}: ${listed(unique(names))}.` : '');
  return [
    sentence('Failing before this work too', idsOf('inherited')),
    sentence('Not tested', untested),
    sentence('Not checked', skipped),
    sentence('Left to CI', deferred_to_ci),
    gap !== undefined && isGapTold ? 'The change is not tested.' : (gap ?? ''),
  ];
}
