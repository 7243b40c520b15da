// One limit holds for all that stays warm in a worktree: its workers, and their runners.
import type { Present } from '@oguard/store';

/** In units of 2^20 bytes. It is a little under 1.5 GB, since a process may grow between two weighings. */
const MOST_MEGABYTES = 1400;
/** Without this, the runner that was used a second ago would seem many times as useful as one used in the same check. */
const RECENT_MS = 60_000;

/** A runner is the more useful the more often and the more lately it served, and the less it holds. */
export function leastUsefulFirst(runners: Present[], now: number): Present[] {
  const worth = ({ uses = 1, megabytes = 1, usedAt }: Present): number =>
    uses / (Math.max(1, megabytes) * (Math.max(0, now - usedAt) + RECENT_MS));
  return runners.toSorted((a, b) => worth(a) - worth(b));
}

/** The runners that must end for the rest to fit. */
export function runnersOverLimit(present: Present[], now: number): Present[] {
  const weighed = present.filter(({ megabytes }) => megabytes !== undefined);
  let total = weighed.reduce((sum, { megabytes }) => sum + megabytes!, 0);
  const runners = weighed.filter(({ kind }) => kind === 'warm-runner');
  const room = MOST_MEGABYTES - total + runners.reduce((sum, { megabytes }) => sum + megabytes!, 0);
  // One that would not fit even alone must not push the others out first.
  const tooLarge = runners.filter(({ megabytes }) => megabytes! > room);
  const dropped: Present[] = [];
  for (const runner of new Set([...tooLarge, ...leastUsefulFirst(runners, now)])) {
    if (total <= MOST_MEGABYTES) break;
    dropped.push(runner);
    total -= runner.megabytes!;
  }
  return dropped;
}
