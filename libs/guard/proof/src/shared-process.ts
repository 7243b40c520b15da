// Where all test files run in one process, a run of the whole suite decides. It is costly, so a file that
// does the same by itself has its further runs by itself: the repeats, the baseline, and those on edited code.
import { inWholeSuite } from '@oguard/common';
import type { CheckOutcome, PlannedCheck, Result } from '@oguard/model';
import { digest } from '@oguard/util';
import { filesAtBaseline, renamesOf } from './changed-files.ts';
import { inheritedAmong, recursIn, without } from './compare.ts';
import type { RunContext } from './context.ts';
import { rememberedFlake, showsToo } from './repeats.ts';
import { hasRun, requestOn, withIgnoredFilesFor } from './requests.ts';

type OutcomeOf = (check: PlannedCheck) => CheckOutcome;

/** Gives the outcome of any check. `outcomeOf` takes a check as it stands. */
export function outcomeInSuite(context: RunContext, check: PlannedCheck, outcomeOf: OutcomeOf): CheckOutcome {
  if (check.alone) return amongOthers(context, check, outcomeOf);
  const outcome = outcomeOf(check);
  const { suite, files, key } = check;
  const hasOthers = suite?.runsInOneProcess && files.length > 0;
  if (!hasOthers || outcome.pending || !outcome.baselineFails || outcome.result?.failedBuild) return outcome;
  // It may fail on both sides only for want of what an earlier file does, which would hide a new fault.
  const whole = digest(key, context.trees.subject);
  return amongOthers(context, { ...inWholeSuite(check), key: whole, keyAtBaseline: whole }, outcomeOf);
}

function amongOthers(context: RunContext, planned: PlannedCheck, outcomeOf: OutcomeOf): CheckOutcome {
  const { change, evidence } = context;
  const { key, files } = planned;
  const request = { check: planned, key, files };
  const whole = planned.obstacle || rememberedFlake(evidence, request) ? undefined : evidence.ask(request);
  // An error outside any test may come only while later files run.
  const mayBeLate = whole?.failures.some(({ level }) => level === 'run');
  const check: PlannedCheck = mayBeLate ? { ...planned, command: { ...planned.command, withWholeSuite: 'to the end' } } : planned;
  // Of the files that pass, only a changed one is run again and again.
  if (!hasRun(whole) || (whole.status === 'passed' && !change.testSide.has(files[0]!))) return outcomeOf(check);

  const alone: PlannedCheck = { ...check.alone!, needsRecord: false };
  if (wasCutOff(check, whole)) return outcomeOf(alone);

  const waiting: CheckOutcome = {
    check,
    result: whole.status === 'failed' ? whole : undefined,
    pending: true,
    introduced: [],
    suspected: whole.failures,
    inherited: [],
    flaky: [],
  };
  const own = evidence.ask({ check: alone, key: alone.key, files, urgent: true, alone: whole.status === 'failed' });
  if (!own) return waiting;
  if (!hasRun(own) || !failsAlike(whole, own)) return outcomeOf(check);
  if (whole.status === 'passed') return { ...outcomeOf(check), check: alone };

  const byItself = outcomeOf(alone);
  if (byItself.pending) return waiting;
  // Only the suite's own repeats let the next check know of a flaky test.
  if (byItself.flaky.length > 0) return outcomeOf(check);
  const holds = byItself.inherited.length === 0 || isExcusedInSuite(context, check, whole, byItself);
  if (holds === 'pending') return waiting;
  return holds ? byItself : outcomeOf(check);
}

/** Another test file ended the process before this one ran. That file's own check fails for it. */
const wasCutOff = ({ suite, files }: PlannedCheck, { status, tests, failures }: Result): boolean =>
  status === 'failed' &&
  tests.length === 0 &&
  failures.every(({ level, file = '' }) => level === 'run' && file !== files[0] && suite!.tests.includes(file));

const failsAlike = (one: Result, other: Result): boolean =>
  one.failures.every((failure) => showsToo(other, failure)) && other.failures.every((failure) => showsToo(one, failure));

/** The change may have taken away what an earlier file did for this one. So the baseline's whole suite has to fail as well. */
function isExcusedInSuite(
  plain: RunContext,
  check: PlannedCheck,
  { failures }: Result,
  { inherited }: CheckOutcome,
): boolean | 'pending' {
  const context = withIgnoredFilesFor(plain, check) ?? plain;
  const { change, trees, evidence } = context;
  const before = evidence.ask({ ...requestOn(context, check, trees.baseline, filesAtBaseline(change, check)), alone: true });
  if (!before) return 'pending';
  const excused = inheritedAmong(failures, before.failures, failures, renamesOf(change));
  return hasRun(before) && !without(failures, excused).some(recursIn(inherited));
}
