// What spares a test file its whole run: in fast mode a run of some of its tests, in final mode an earlier pass.
import type { CheckOutcome, Failure, PlannedCheck, Result, StoppedReuse } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { RunContext } from './context.ts';

/** Undefined where the whole file has to run. A failure of some tests may be for want of the others, so that run has to `confirm` it. */
export function shortenedRun({ evidence }: RunContext, check: PlannedCheck): Result | 'pending' | 'confirm' | undefined {
  const { key, files, subset, reuse } = check;
  if (reuse) {
    const earlier = evidence.peek(reuse.key);
    return earlier?.status === 'passed' ? { ...earlier, reused: reuse.reason } : undefined;
  }
  if (!subset || evidence.peek(key)) return undefined;
  const result = evidence.ask({ check, key: subset.key, files, subset });
  if (!result) return 'pending';
  if (result.status === 'failed') return 'confirm';
  return result.needsWhole ? undefined : result;
}

const isOfLoading = ({ level }: Failure): boolean => level !== 'test';

/**
 * Takes back the reused results of a project in which a file fails though it could have been reused, or does not load.
 * `runWhole` gives a check's outcome without them. Reuse is `stopped` for good unless the edit itself does not load.
 */
export function auditReuse(
  outcomes: CheckOutcome[],
  runWhole: (check: PlannedCheck) => CheckOutcome,
): { outcomes: CheckOutcome[]; stopped: StoppedReuse[] } {
  const tests = outcomes.filter(({ check }) => check.command.kind === 'test');
  const stopped: StoppedReuse[] = [];
  const doubted = new Set<string>();
  for (const [project, own] of groupBy(tests, ({ check }) => check.command.project)) {
    const failsToLoad = ({ introduced }: CheckOutcome): boolean => introduced.some(isOfLoading);
    const others = own.filter(({ check }) => check.audit !== 'sample');
    const mayNotLoad = others.some((outcome) => outcome.pending || failsToLoad(outcome));
    const refuting = own.find(
      (outcome) => outcome.check.audit && outcome.introduced.length > 0 && !(failsToLoad(outcome) && mayNotLoad),
    );
    if (refuting) {
      const reason = `${refuting.check.files[0]} failed, though by its record it entered no changed function`;
      stopped.push({ project, reason });
    }
    if (refuting || own.some(failsToLoad)) doubted.add(project);
  }
  const isTakenBack = ({ check }: CheckOutcome): boolean => check.reuse !== undefined && doubted.has(check.command.project);
  return {
    outcomes: outcomes.map((each) => (isTakenBack(each) ? runWhole({ ...each.check, reuse: undefined }) : each)),
    stopped,
  };
}
