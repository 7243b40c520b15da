import { runCheck, type CheckRequest } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import type { Verdict } from '@oguard/model';
import { INTERRUPT_GRACE_MS, longWork } from './long-work.ts';
import type { CheckFlags } from './options.ts';

const FAST_BUDGET_SECONDS = 8;

export function verdictFor(flags: Omit<CheckFlags, 'failOn'> & Pick<CheckRequest, 'shards'>): Promise<Verdict> {
  const budgetMs = 1000 * (flags.budget ?? (flags.mode === 'fast' ? FAST_BUDGET_SECONDS : Infinity));
  // A check that is waiting for commands stops them and ends by itself. One that is still planning has none to stop.
  return longWork(
    (signal, onProgress) => runCheck({ ...flags, cwd: process.cwd(), budgetMs, signal, onProgress }, stepGate),
    INTERRUPT_GRACE_MS,
  );
}
