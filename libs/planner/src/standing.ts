import type { Failure, PlannedCheck, Result, Standing, Trial } from '@oguard/model';
import { inheritedAmong, recursIn, without } from './compare.ts';
import { baselinePathOf, renamesOf, repeatOf, trialOn, type ReviewContext } from './context.ts';
import { confirmExcuses } from './excuses.ts';

/** Runs a check and, if it fails, tells new failures from flaky and inherited ones. A bound failure is never inherited. */
export function standingOf(
  context: ReviewContext,
  check: PlannedCheck,
  boundIn: (result: Result) => (failure: Failure) => boolean,
): Standing {
  const blank: Standing = { check, result: undefined, pending: false, introduced: [], suspected: [], inherited: [], flaky: [] };
  if (check.obstacle) return { ...blank, obstacle: check.obstacle };
  const trial: Trial = { check, key: check.key, files: check.files };
  // Checking again until it passes must not turn a flaky test into proof.
  const known = context.peek(check.key);
  if (known?.reuse === 'fast' && context.peek(repeatOf(context, trial, known).key)?.status === 'passed')
    return { ...blank, result: known, flaky: known.failures };
  const first = context.ask(trial);
  if (!first) return { ...blank, pending: true };
  // A run that stopped at its first failure gives way to the whole one that confirms it.
  const whole = first.partial ? context.ask(repeatOf(context, trial, first)) : undefined;
  const result = whole?.status === 'failed' ? whole : first;
  if (result.status !== 'failed') return { ...blank, result, obstacle: result.obstacle };

  const second = check.command.kind === 'test' && !result.failedBuild ? context.ask(repeatOf(context, trial, result)) : result;
  const again = second?.status === 'unknown' || second?.failedBuild ? result : second;
  const persistent = again ? result.failures.filter(recursIn(again.failures)) : result.failures;
  const standing = { ...blank, result, flaky: without(result.failures, persistent) };
  if (persistent.length === 0) return standing;

  const files = check.files.map((file) => baselinePathOf(context, file)).filter((file) => context.baselineHas(file));
  const before = baselineOf(context, check, files, result);
  const onRecord = before !== 'pending' && before.passes && context.mode === 'fast';
  if (!again || before === 'pending')
    return { ...standing, pending: true, ...(onRecord ? { introduced: persistent } : { suspected: persistent }) };

  const excusable = without(persistent, persistent.filter(boundIn(result)));
  // A cycle is old if the files on it that the baseline has were on one cycle there, whatever its route.
  const isOldCycle = (members: string[]): boolean => {
    const old = members.map((path) => baselinePathOf(context, path)).filter((path) => context.baselineHas(path));
    return old.length > 0 && before.failures.some((failure) => old.every((path) => failure.members?.includes(path)));
  };
  const inherited = [
    ...excusable.filter(({ members }) => members && isOldCycle(members)),
    ...inheritedAmong(
      excusable.filter(({ members }) => !members),
      before.failures,
      again.failures,
      renamesOf(context),
    ),
  ];
  const introduced = without(persistent, inherited);
  const compared = {
    ...standing,
    inherited,
    introduced,
    doubt: before.doubt,
    baselineFails: before.failures.length > 0,
    obstacle: introduced.length === 0 ? result.obstacle : undefined,
  };
  return confirmExcuses(context, compared, files, again.failures);
}

interface Before {
  /** It was known to pass there before this failure was seen. */
  passes?: boolean;
  failures: Failure[];
  doubt?: string;
}

function baselineOf(context: ReviewContext, check: PlannedCheck, files: string[], now: Result): Before | 'pending' {
  if (check.files.length > 0 ? files.length === 0 : !context.baselineHas(check.command.cwd)) return { failures: [] };
  if (check.keyAtBaseline !== check.key && context.peek(check.keyAtBaseline)?.status === 'passed')
    return { passes: true, failures: [] };
  if (check.command.noBaseline) return { failures: [], doubt: 'the policy keeps it from running on the baseline' };

  const result = context.ask(trialOn(context, check, context.baseline, files));
  if (!result) return 'pending';
  if (result.status === 'unknown') return { failures: [], doubt: result.obstacle?.reason };
  if (result.failedBuild && result.failedBuild !== now.failedBuild)
    return { failures: [], doubt: `${result.failedBuild} fails on the baseline` };
  return {
    passes: result.status === 'passed' && result.finishedAt < now.finishedAt,
    failures: result.failedBuild === now.failedBuild ? result.failures : [],
  };
}
