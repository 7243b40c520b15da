// Runs of a check on a copy whose text was edited.
import { CONFINED } from '@oguard/common';
import type { CheckOutcome, Result, Rewrite, RunRequest, TestCase } from '@oguard/model';
import type { ProofContext } from './context.ts';
import { titleOf } from './criteria.ts';
import { hasRun, requestOn } from './requests.ts';
import { limitedBy } from './time-limits.ts';

export function editedRequest(context: ProofContext, { check, result }: CheckOutcome, rewrite: Rewrite): RunRequest {
  const { trees } = context;
  return requestOn(context, limitedBy(check, result!), trees.rewritten(trees.subject, rewrite));
}

/** For code that nobody wrote as it stands. A test that is refused something fails, so only its passing says anything. */
export function confined(request: RunRequest): RunRequest {
  const { check } = request;
  if (check.command.provided || check.command.kind === 'typecheck') return request;
  return { ...request, check: { ...check, command: { ...check.command, env: { ...check.command.env, [CONFINED]: '1' } } } };
}

/** Undefined where the test did not run, as when the edited code does not compile or load. */
export function statusIn(result: Result, test: TestCase): 'passed' | 'failed' | undefined {
  const statuses = hasRun(result)
    ? result.tests.filter((each) => titleOf(each) === titleOf(test)).map(({ status }) => status)
    : [];
  return (['failed', 'passed'] as const).find((status) => statuses.includes(status));
}
