import type { Observation, RunRequest, Verdict } from '@oguard/model';
import type { KnownResults } from '@oguard/proof';

/** Where a check's results come from: this machine's store, and perhaps other machines. */
export interface ResultSource extends KnownResults {
  /** Those of the requests that this machine is to run. */
  toRun(lacking: RunRequest[]): RunRequest[];
  /** Looks for results on other machines. True if it did, so that `find` may have new answers. */
  fetch(requests: RunRequest[]): Promise<boolean>;
  /** Offers this machine's results to others. Returns any trouble that the user should hear of. */
  publish(): Promise<Observation[]>;
  /** Results older than this came from a cache. */
  since: number;
  /** Set when this machine answers for only some of the checks. */
  owns?: (checkId: string) => boolean;
  /** Every result that was used would serve the next check too. */
  isLasting(): boolean;
  /** What the verdict must carry for a later merge. */
  attachments(): Pick<Verdict, 'shard'>;
}
