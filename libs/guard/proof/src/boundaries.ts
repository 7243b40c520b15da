import { NEVER_TRACED, type Boundaries, type BoundaryReport, type Result, type CheckOutcome } from '@oguard/model';
import type { ReviewPlan } from './context.ts';

/** `planned` says whether packages' exports had to be compared, and `result` is that comparison's. */
export function boundariesOf(settled: BoundaryReport, planned: boolean, result: Result | undefined): Boundaries {
  const reports = Object.entries(result?.apis ?? {});
  return {
    changes: [
      ...reports.flatMap(([folder, { changes }]) => changes.map((change) => ({ ...change, folder }))),
      ...settled.changes,
    ],
    // The plan has decided what an entry point that was never traced means.
    unknowns: [
      ...reports.flatMap(([, { unknowns }]) => unknowns).filter(({ cause }) => cause !== NEVER_TRACED),
      ...settled.unknowns,
    ],
    unseen: planned && !result?.apis,
    byName: reports.filter(([, { confidence }]) => confidence === 'low').map(([folder]) => folder),
  };
}

export function boundariesAmong({ settledBoundaries }: ReviewPlan, checkOutcomes: CheckOutcome[]): Boundaries {
  const comparison = checkOutcomes.find(({ check }) => check.command.kind === 'api');
  return boundariesOf(settledBoundaries, comparison !== undefined, comparison?.result);
}
