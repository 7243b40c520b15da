import type { ChangedFile, CrutchRemoval, Emptyings, Hunk } from '@oguard/model';
import type { Diff } from '../diff.ts';
import { crutchRemovalsOf } from './crutches.ts';
import { emptyingsOf } from './emptyings.ts';
import { newHelpersOf, type NewHelpers } from './helpers.ts';
import { hunksOf, isRunnable } from './hunks.ts';

/** The edits by which a change can be tried without probes. Each is worked out on first need. */
export interface ChangeEdits {
  /** The changed production code. */
  sources: ChangedFile[];
  hunks(): Hunk[];
  emptyings(): Emptyings;
  crutchRemovals(): CrutchRemoval[];
  newHelpers(): NewHelpers;
}

export function editsOf(diff: Diff, testSide: ReadonlySet<string>): ChangeEdits {
  const sources = diff.work.filter((change) => isRunnable(change) && !testSide.has(change.path));
  let hunks: Hunk[] | undefined;
  let emptyings: Emptyings | undefined;
  let removals: CrutchRemoval[] | undefined;
  let helpers: NewHelpers | undefined;
  const edits: ChangeEdits = {
    sources,
    hunks: () => (hunks ??= sources.flatMap((change) => hunksOf(diff, change))),
    emptyings: () => (emptyings ??= emptyingsOf(diff, sources, edits.hunks())),
    crutchRemovals: () => (removals ??= crutchRemovalsOf(diff, testSide)),
    newHelpers: () => (helpers ??= newHelpersOf(diff, testSide)),
  };
  return edits;
}
