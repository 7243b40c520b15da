import { statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { stateDirOf } from '@oguard/os';
import { saysFullDisk } from '@oguard/util';

const FULL_MB = 1;
/** A command may have removed what it wrote before it ended. */
const NEARLY_FULL_MB = 512;

/** Whether a failure may be the disk's and not the code's. Words alone are not enough, as a test may be about them. */
export function ranOutOfDisk(dir: string, said: string[]): boolean {
  const complains = said.some(saysFullDisk);
  return Math.min(...[dir, stateDirOf(dir), tmpdir()].map(freeMegabytes)) < (complains ? NEARLY_FULL_MB : FULL_MB);
}

function freeMegabytes(folder: string): number {
  try {
    const { blocks, bavail, bsize } = statfsSync(folder);
    // Some file systems give no size at all.
    return blocks > 0 ? (bavail * bsize) / 2 ** 20 : Infinity;
  } catch {
    return Infinity;
  }
}
