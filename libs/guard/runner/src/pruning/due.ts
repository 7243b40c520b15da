import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const HOUR_MS = 3_600_000;

const stampIn = (stateDir: string): string => join(stateDir, 'pruned');

export const notePruning = (stateDir: string): void => writeFileSync(stampIn(stateDir), '');

/** This one look is all that pruning costs a check. */
export function isPruningDue(stateDir: string): boolean {
  const last = statSync(stampIn(stateDir), { throwIfNoEntry: false })?.mtimeMs;
  if (last === undefined) notePruning(stateDir);
  return last !== undefined && Math.abs(Date.now() - last) > HOUR_MS;
}
