// Runs today's tests on the old code. The bug that they are about may be a hang.
import type { CheckOutcome, Result, RunRequest, TreeId } from '@oguard/model';
import type { ProofContext } from './context.ts';
import { hasRun, newTestsRequest, repeatOf, requestOn } from './requests.ts';
import { limitedBy } from './time-limits.ts';

export interface OldCodeRun {
  request: RunRequest;
  result: Result;
  /** It twice made no progress, for many times as long as the new code takes to pass in a copy. */
  hangs: boolean;
}

/** Undefined while a run is still to come. `tree` holds the old code and today's tests. */
export function runOnOldCode(
  context: ProofContext,
  { check, result: now }: CheckOutcome,
  tree: TreeId = context.trees.baselineWith([...context.change.testSide]),
): OldCodeRun | undefined {
  const { evidence, trees } = context;
  const request = newTestsRequest(context, limitedBy(check, now!), tree);
  const first = evidence.ask(request);
  if (!first?.obstacle?.timedOut) return first && { request, result: first, hangs: false };

  // Any copy may be slow, with its caches cold. So the second limit follows from the new code's time in one.
  const control = evidence.ask(requestOn(context, check, trees.subject));
  if (!control) return undefined;
  if (!hasRun(control)) return { request, result: first, hangs: false };
  const patient = repeatOf(newTestsRequest(context, limitedBy(check, control), tree), first);
  const second = evidence.ask(patient);
  const passesNow = now!.status === 'passed' && control.status === 'passed';
  return second && { request: patient, result: second, hangs: passesNow && second.obstacle?.timedOut === true };
}
