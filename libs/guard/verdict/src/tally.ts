import type { StoppedReuse, Violation } from '@oguard/model';

/** What one run of `check` knows about itself, beside the facts of the change. */
export interface Tally {
  tree: string;
  /** The checks with a run that has not finished. */
  pending: string[];
  skipped: number;
  /** Findings of unfinished sessions that still hold. */
  carried: Violation[];
  /** Results older than this came from the cache. */
  since: number;
  durationMs: number;
  stoppedReuse?: StoppedReuse[];
  /** For a shard: the checks that are its own. */
  owns?: ((checkId: string) => boolean) | undefined;
}
