// The last few verdicts in full, so that a row of the history can be opened. Naming their trees keeps those from being pruned.
import type { Contract, PastVerdict, TreeId, Verdict } from '@oguard/model';
import type { Store } from '@oguard/store';

const SHELF = 'verdicts';
const MOST_KEPT = 30;

export interface KeptVerdict {
  verdict: Verdict;
  contract: Contract;
  baselineTree: TreeId;
  at: number;
}

/** Call it before the summary is added. A verdict that repeats the last one is not written again. */
export function keepVerdict({ history, memos }: Store, { key, at }: PastVerdict, kept: Omit<KeptVerdict, 'at'>): void {
  if (history.verdicts(1)[0]?.key === key) return;
  memos.put(SHELF, key!, '', { ...kept, at });
  memos.keepLatest(SHELF, MOST_KEPT);
}

export const keptVerdict = ({ memos }: Store, key: string): KeptVerdict | undefined =>
  memos.get(SHELF, key, '') as KeptVerdict | undefined;

export const keptKeys = ({ memos }: Store): string[] => memos.names(SHELF);
