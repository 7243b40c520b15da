// Hooks load this at their start, so it imports no rule.
import type { Violation } from '@oguard/model';
import { findingId, topicOf } from '@oguard/util';

export const PENDING_IDENTITY = 'pending';

/** Whether it is the finding which says that some checks did not finish in time. */
export const isAboutPendingChecks = (violation: Violation): boolean =>
  topicOf(violation) === findingId('check.unknown', PENDING_IDENTITY);

/** Stands in `pending` for the baseline's version of the tests that the change deleted. They are no checks of the verdict. */
export const DELETED_TESTS = 'baseline:deleted-tests';

/** A verdict that waits only for deleted tests is still not complete. */
export function pendingIds(lacking: string[], plan: Record<'checks' | 'deletedTests', { id: string }[]>): string[] {
  const deleted = new Set(plan.deletedTests.map(({ id }) => id).filter((id) => !plan.checks.some((check) => check.id === id)));
  const checks = lacking.filter((id) => !deleted.has(id));
  return checks.length === 0 && lacking.length > 0 ? [DELETED_TESTS] : checks;
}
