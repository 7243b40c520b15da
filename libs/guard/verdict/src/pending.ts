// Hooks load this at their start, so it imports no rule.
import type { Violation } from '@oguard/model';
import { findingId, topicOf } from '@oguard/util';

export const PENDING_IDENTITY = 'pending';

/** Whether it is the finding which says that some checks did not finish in time. */
export const isAboutPendingChecks = (violation: Violation): boolean =>
  topicOf(violation) === findingId('check.unknown', PENDING_IDENTITY);
