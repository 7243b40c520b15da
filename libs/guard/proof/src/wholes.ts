// A command that runs whole sees more than the change, and not all that it finds is the change's doing.
import type { Failure, CheckOutcome } from '@oguard/model';
import { without } from './compare.ts';
import { repeatOf, type ReviewContext } from './context.ts';

export function settleWholeRuns(context: ReviewContext, checkOutcomes: CheckOutcome[]): CheckOutcome[] {
  const tests = checkOutcomes.filter(({ check }) => check.command.kind === 'test');
  return checkOutcomes.flatMap((checkOutcome) => {
    const { kind } = checkOutcome.check.command;
    if (checkOutcome.result?.status !== 'failed' || checkOutcome.result.failedBuild) return checkOutcome;
    if (kind === 'coverage') return settleCoverage(context, checkOutcome, tests);
    return kind === 'lint' ? settleLint(context, checkOutcome) : checkOutcome;
  });
}

function settleLint(context: ReviewContext, checkOutcome: CheckOutcome): CheckOutcome {
  const { check, introduced, inherited, baselineFails } = checkOutcome;
  // A linter also reads what git ignores, such as an old build, which is no part of any change.
  const isIgnored = ({ level, file }: Failure): boolean =>
    level === 'diagnostic' &&
    file !== undefined &&
    !context.changes.some(({ path }) => path === file) &&
    !context.baselineHas(file);
  const ignored = check.command.provided ? [] : introduced.filter(isIgnored);
  // Two failing runs of an unread checker also differ when the change mends one of its complaints.
  const isUnsure = ({ level }: Failure): boolean => level === 'output' && check.command.extra === true && baselineFails === true;
  return {
    ...checkOutcome,
    inherited: [...inherited, ...ignored],
    introduced: without(introduced, ignored).map((failure) => (isUnsure(failure) ? { ...failure, mild: true } : failure)),
  };
}

/** Where a test fails there is no coverage to judge, and the test's own run says more. */
function settleCoverage(context: ReviewContext, checkOutcome: CheckOutcome, tests: CheckOutcome[]): CheckOutcome[] {
  const { check, result, introduced } = checkOutcome;
  const hasFailed = tests.some((test) => test.obstacle ?? (test.result?.status === 'failed' || test.flaky.length > 0));
  if (tests.some((test) => test.introduced.length > 0)) return [];
  if (!result!.failures.some(({ level }) => level === 'run')) return [checkOutcome];
  if (hasFailed) return [];
  if (introduced.length === 0) return [checkOutcome];
  const again = context.ask(repeatOf(context, { check, key: check.key, files: [] }, result!));
  if (!again) return [{ ...checkOutcome, pending: true, introduced: [], suspected: introduced }];
  return [again.status === 'passed' ? { ...checkOutcome, introduced: [], flaky: introduced } : checkOutcome];
}
