// The limits on a command's memory and output.
import { freemem, totalmem } from 'node:os';
import type { ProcessTree } from './process-tree.ts';

const WEIGH_MS = 250;

export const MOST_OUTPUT_MB = 256;

/** A larger report is not read, since several processes would each have to hold it. */
export const LARGEST_REPORT_MB = 100;

/** Four fifths of the machine, or of its container: enough for any suite that ran here, and it stops one before the system must. */
export const defaultMemoryMb = (): number =>
  Math.floor((0.8 * Math.min(totalmem(), process.constrainedMemory() || Infinity)) / 2 ** 20);

/** Calls `onExcess` once the processes together hold more than that. Returns a function that ends the watch. */
export function watchMemory(tree: ProcessTree, megabytes: number | undefined, onExcess: () => void): () => void {
  const weigh = (): void => {
    const began = performance.now();
    const most = megabytes ?? defaultMemoryMb();
    // Reading every process costs a few percent of a core, for as long as a warm runner lives.
    const mayExceed = megabytes !== undefined || totalmem() - freemem() > (most / 2) * 2 ** 20;
    if (mayExceed && tree.holdsMoreThan(most)) return onExcess();
    // Where weighing is slow it is done less often, so that it takes little time from the command.
    const pause = Math.min(Math.max(WEIGH_MS, 50 * (performance.now() - began)), 8 * WEIGH_MS);
    timer = setTimeout(weigh, pause);
  };
  let timer = setTimeout(weigh, WEIGH_MS);
  return () => clearTimeout(timer);
}
