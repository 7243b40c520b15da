import { runCheck } from '@oguard/check-executor';
import type { Verdict } from '@oguard/model';
import type { CheckFlags } from './options.ts';
import { progressLine } from './output.ts';

const FAST_BUDGET_SECONDS = 8;

export async function verdictFor(flags: Omit<CheckFlags, 'failOn'>): Promise<Verdict> {
  const interrupt = new AbortController();
  // The first signal stops the commands in good order; a second one ends us at once.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => (interrupt.signal.aborted ? process.exit(1) : interrupt.abort()));
  const progress = progressLine();
  const budgetMs = 1000 * (flags.budget ?? (flags.mode === 'fast' ? FAST_BUDGET_SECONDS : Infinity));
  try {
    return await runCheck({ ...flags, cwd: process.cwd(), budgetMs, signal: interrupt.signal, onProgress: progress.update });
  } finally {
    progress.clear();
  }
}

export const exitCodeOf = ({ status }: Verdict, failOn: CheckFlags['failOn']): number =>
  status === 'block' ? 2 : status === 'warn' && failOn === 'warn' ? 3 : 0;
