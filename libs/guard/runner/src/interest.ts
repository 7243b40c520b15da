// Whether anyone will read a job's result.
import type { Trees } from '@oguard/git';
import type { TreeId } from '@oguard/model';
import type { JobRow, Present } from '@oguard/store';
import { getOrInsert } from '@oguard/util';

/** How long a job goes on after the last check that asked for it. Few come back for a past commit or the index. */
export const KEPT_MS = { worktree: 30 * 60_000, other: 2 * 60_000 };

/** A caller starts its worker after it has queued a job. */
const WORKER_START_MS = 10_000;

/** Its worker may not be up yet. */
export const isJustQueued = ({ state, job: { queuedAt = 0 } }: JobRow): boolean =>
  state === 'queued' && Math.abs(Date.now() - queuedAt) < WORKER_START_MS;

/** A check that is still alive waits for it. */
export const isAwaited = ({ interest }: JobRow, present: Pick<Present, 'id'>[]): boolean =>
  present.some(({ id }) => interest.waiting.includes(id));

/** The working tree no longer holds what a run on `planned` would be evidence for. */
export const hasMoved = (trees: Trees, planned: TreeId, now?: TreeId): boolean =>
  !trees.exists(planned) || trees.drift(planned, now).moved.length > 0;

/** The jobs whose caller was killed or has not come back, and those that run on a working tree which has changed. */
export function unreadJobs(rows: JobRow[], present: Pick<Present, 'id'>[], isOutdated: (tree: TreeId) => boolean): JobRow[] {
  const answers = new Map<TreeId, boolean>();
  const isVoid = ({ job: { copy, worktree } }: JobRow): boolean => {
    if (copy) return false;
    return getOrInsert(answers, worktree, () => isOutdated(worktree));
  };
  return rows.filter((row) => !isAwaited(row, present) && (row.interest.keptUntil < Date.now() || isVoid(row)));
}
