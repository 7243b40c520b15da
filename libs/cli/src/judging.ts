import { runCheck } from '@oguard/check-executor';
import type { Verdict } from '@oguard/model';
import type { CheckFlags } from './options.ts';
import { progressLine } from './output.ts';

const FAST_BUDGET_SECONDS = 8;
const INTERRUPT_GRACE_MS = 2000;

export async function verdictFor(flags: Omit<CheckFlags, 'failOn'>): Promise<Verdict> {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interrupt.abort());
  // A check that is waiting for commands stops them and ends by itself. One that is still planning has none to stop.
  interrupt.signal.addEventListener('abort', () => setTimeout(() => process.exit(1), INTERRUPT_GRACE_MS).unref());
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
