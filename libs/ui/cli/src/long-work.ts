import { setImmediate as nextTurn } from 'node:timers/promises';
import { GuardError } from '@oguard/util';
import { showError } from './output.ts';
import { progressLine, type Progress } from './progress.ts';

const INTERRUPT_GRACE_MS = 2000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Shows progress, and turns Ctrl-C into one error. Work that watches the signal has `graceMs` to stop what it started. */
export async function longWork<T>(
  work: (signal: AbortSignal, onProgress: Progress['update']) => Promise<T>,
  graceMs = 0,
): Promise<T> {
  const interrupt = new AbortController();
  const progress = progressLine();
  const interrupted = new GuardError('interrupted', 'It was interrupted.', 'Run it again.');
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    interrupt.abort();
    timer ??= setTimeout(() => {
      progress.clear();
      void showError(interrupted).finally(() => process.exit(1));
    }, graceMs);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    return await work(interrupt.signal, progress.update);
  } catch (error) {
    // Ctrl-C reaches git and Nx too, and their failure may come to light before the signal does.
    await nextTurn();
    await nextTurn();
    throw interrupt.signal.aborted && (error as GuardError).code !== 'interrupted' ? interrupted : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    clearTimeout(timer);
    progress.clear();
  }
}

/** For work that runs commands. On Ctrl-C it has a moment to stop them and end by itself. */
export const runningChecks = <T>(
  work: (following: { signal: AbortSignal; onProgress: Progress['update'] }) => Promise<T>,
): Promise<T> => longWork((signal, onProgress) => work({ signal, onProgress }), INTERRUPT_GRACE_MS);
