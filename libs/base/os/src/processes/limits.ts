// The default limits on a command.
import { totalmem } from 'node:os';

export const MOST_OUTPUT_MB = 256;

/** A larger report is not read, since several processes would each have to hold it. */
export const LARGEST_REPORT_MB = 100;

/** Four fifths of the machine, or of its container: enough for any suite that ran here, and it stops one before the system must. */
export const defaultMemoryMb = (): number =>
  Math.floor((0.8 * Math.min(totalmem(), process.constrainedMemory() || Infinity)) / 2 ** 20);
