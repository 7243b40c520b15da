// A command that runs whole sees more than the change, and not all that it finds is the change's doing.
import type { CheckOutcome, Failure } from '@oguard/model';
import { without } from './compare.ts';
import type { ReviewedChange, RunContext } from './context.ts';
import { repeatOf } from './requests.ts';

export function settleWholeRuns(context: RunContext, checkOutcomes: CheckOutcome[]): CheckOutcome[] {
  const tests = checkOutcomes.filter(({ check }) => check.command.kind === 'test');
  return checkOutcomes.flatMap((outcome) => {
    const { kind } = outcome.check.command;
    if (outcome.result?.status !== 'failed' || outcome.result.failedBuild) return outcome;
    if (kind === 'coverage') return settleCoverage(context, outcome, tests);
    return kind === 'lint' ? settleLint(context.change, outcome) : outcome;
  });
}

function settleLint(change: ReviewedChange, outcome: CheckOutcome): CheckOutcome {
  const { check, introduced, inherited, baselineFails } = outcome;
  // A linter also reads what git ignores, such as an old build, which is no part of any change.
  const isIgnored = ({ level, file }: Failure): boolean =>
    level === 'diagnostic' && file !== undefined && !change.files.some(({ path }) => path === file) && !change.baselineHas(file);
  const ignored = check.command.provided?.plugin ? [] : introduced.filter(isIgnored);
  // Two failing runs of an unread checker also differ when the change mends one of its complaints.
  const isUnsure = ({ level }: Failure): boolean => level === 'output' && check.command.extra === true && baselineFails === true;
  return {
    ...outcome,
    inherited: [...inherited, ...ignored],
    introduced: without(introduced, ignored).map((failure) => (isUnsure(failure) ? { ...failure, mild: true } : failure)),
  };
}

/** Where a test fails there is no coverage to judge, and the test's own run says more. */
function settleCoverage(context: RunContext, outcome: CheckOutcome, tests: CheckOutcome[]): CheckOutcome[] {
  const { check, result, introduced } = outcome;
  const hasFailed = tests.some((test) => test.obstacle ?? (test.result?.status === 'failed' || test.flaky.length > 0));
  if (tests.some((test) => test.introduced.length > 0)) return [];
  if (!result!.failures.some(({ level }) => level === 'run')) return [outcome];
  if (hasFailed) return [];
  if (introduced.length === 0) return [outcome];
  const again = context.evidence.ask(repeatOf({ check, key: check.key, files: [] }, result!));
  if (!again) return [{ ...outcome, pending: true, introduced: [], suspected: introduced }];
  return [again.status === 'passed' ? { ...outcome, introduced: [], flaky: introduced } : outcome];
}
