// Whether the hooks have run, and could handle every call.
import { hookFaults } from '@oguard/conversation';
import type { Repository } from '@oguard/store';
import { counted } from '@oguard/util';

export interface HookCoverage {
  /** `reduced` when a hook call could not be handled, and `none` when no hook has run. */
  coverage: 'full' | 'reduced' | 'none';
  errors: number;
  last_error?: string | undefined;
}

export function coverageSince({ root, store }: Repository, time: number): HookCoverage {
  const faults = hookFaults(root, time);
  const coverage = faults.length > 0 ? 'reduced' : store.conversations.lastSeen() >= time ? 'full' : 'none';
  return { coverage, errors: faults.length, last_error: faults.at(-1)?.error };
}

export const coverageLine = ({ coverage, errors, last_error }: HookCoverage): string =>
  `Hook coverage: ${coverage}${errors > 0 ? `. ${counted(errors, 'call')} could not be handled, the last because: ${last_error}` : ''}`;
