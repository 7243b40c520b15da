// Notes the files that a piece of work looks at, so that its answer can be given again while none of them has changed.
import { statSync, type Stats } from 'node:fs';

/** A file that was written this recently may be written again under the same time. Some file systems count whole seconds. */
const TICK_MS = { fine: 20, coarse: 2000 };

let noted: Map<string, string | undefined> | undefined;

/** Text that changes when the file does. Empty for a missing file, and undefined for one so new that another edit could go unseen. */
export function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? stampFrom(stats) : '';
  } catch {
    return '';
  }
}

export function stampFrom({ ino, size, ctimeMs }: Pick<Stats, 'ino' | 'size' | 'ctimeMs'>): string | undefined {
  const isNew = Date.now() - ctimeMs < TICK_MS[ctimeMs % 1000 === 0 ? 'coarse' : 'fine'];
  return isNew ? undefined : `${ino} ${size} ${ctimeMs}`;
}

/** Call it before the file is read. */
export function noteRead(path: string): string {
  if (noted && !noted.has(path)) noted.set(path, stampOf(path));
  return path;
}

/** The stamps of all that is read from now on. */
export const watchReads = (): ReadonlyMap<string, string | undefined> => (noted = new Map());
