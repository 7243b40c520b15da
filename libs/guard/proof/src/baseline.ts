// What the baseline says of a check that fails on the change.
import { dependsOnMachine } from '@oguard/common';
import type { Failure, PlannedCheck, Result } from '@oguard/model';
import { filesAtBaseline, isNew } from './changed-files.ts';
import { recursIn } from './compare.ts';
import type { Evidence, RunContext } from './context.ts';
import { mostRunsOf, Runs } from './repeats.ts';
import { hasRun, repeatOf, requestOn } from './requests.ts';

export interface Before {
  /** It was known to pass there before this failure was seen. */
  passes?: boolean;
  failures: Failure[];
  doubt?: string;
  /** It passed there once, and failed once. */
  unsteady?: boolean;
}

/** The run failed as a whole, and the runner could not even say what its config holds. */
export const runnerDidNotStart = ({ suite }: PlannedCheck, { level }: Failure): boolean =>
  level === 'run' && suite?.doubt !== undefined;

export const hasPassOnRecord = (evidence: Evidence, check: PlannedCheck): boolean =>
  check.keyAtBaseline !== check.key && evidence.peek(check.keyAtBaseline)?.status === 'passed';

/** `doubted` are failures that must not be blamed on the change for one pass of the baseline. */
export function baselineOf(context: RunContext, check: PlannedCheck, now: Result, doubted: Failure[]): Before | 'pending' {
  const isNewFile = isNew(context.change, check);
  if (isNewFile && !now.failures.some((failure) => runnerDidNotStart(check, failure))) return { failures: [] };
  // What was true of a port or a service yesterday says nothing of today.
  const needsFreshRun = !now.failedBuild && now.failures.some(dependsOnMachine);
  if (now.comparison?.wasClean || (!needsFreshRun && hasPassOnRecord(context.evidence, check)))
    return { passes: true, failures: [] };
  if (check.command.noBaseline) return { failures: [], doubt: 'the policy keeps it from running on the baseline' };

  // A runner that does not start is tried with the baseline's config, on a new file too.
  const request = isNewFile
    ? requestOn(context, check, context.trees.baselineWith(check.files))
    : requestOn(context, check, context.trees.baseline, filesAtBaseline(context.change, check));
  const fresh = repeatOf(request, now);
  const known = context.evidence.ask(request);
  const result = needsFreshRun && known && known.finishedAt < now.finishedAt ? context.evidence.ask(fresh) : known;
  if (!result) return 'pending';
  if (result.status === 'unknown') return { failures: [], doubt: result.obstacle?.reason };
  if (result.failedBuild && result.failedBuild !== now.failedBuild)
    return { failures: [], doubt: `${result.failedBuild} fails on the baseline` };

  const recurs = recursIn(result.failures);
  const blamed = doubted.filter((failure) => !recurs(failure));
  const second = blamed.length > 0 ? context.evidence.ask(fresh) : result;
  if (!second) return 'pending';
  if (hasRun(second) && blamed.some(recursIn(second.failures))) return { failures: second.failures, unsteady: true };
  return {
    passes: result.status === 'passed' && result.finishedAt < now.finishedAt,
    failures: result.failedBuild === now.failedBuild ? result.failures : [],
  };
}

/** Runs the baseline until it has shown each of the failures, or has passed twice as many runs as the change took. */
export function repeatOnBaseline(
  context: RunContext,
  check: PlannedCheck,
  now: Result,
  failures: Failure[],
  runsNow: number,
): Runs {
  const runs = new Runs(
    context.evidence,
    requestOn(context, check, context.trees.baseline, filesAtBaseline(context.change, check)),
    [],
    now,
  );
  const most = 2 * Math.min(runsNow, mostRunsOf(check, now));
  runs.repeatWhile(() => runs.count < most && failures.some((failure) => runs.timesFailed(failure) === 0));
  return runs;
}
