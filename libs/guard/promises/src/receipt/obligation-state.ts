import type { TreeId } from '@oguard/model';
import { diagnose } from '../diagnostics.ts';
import type { Obligation, PromiseRecord } from '../record.ts';

/** Whether the code has changed since a tree. */
export type IsOutdated = (tree: TreeId) => boolean;

export const WHY_UNKEPT = { open: 'No result has shown it.', stale: 'The code changed after its check ran.' };

export function stateOf(
  { cleared, deferred, directive }: Obligation,
  isOutdated: IsOutdated,
): 'open' | 'stale' | 'cleared' | 'deferred' {
  // An edit stays made, whatever follows it.
  if (cleared && (directive.evidence.tool === 'edit' || !isOutdated(cleared.tree))) return 'cleared';
  if (deferred) return 'deferred';
  return cleared ? 'stale' : 'open';
}

/** At a stop, each unkept promise counts once more in its diagnostic. */
export function countUnkept(record: PromiseRecord, isOutdated: IsOutdated, now: number): void {
  for (const obligation of record.obligations) {
    const state = stateOf(obligation, isOutdated);
    const label = obligation.source === 'heuristic' ? ' (heuristic)' : '';
    if (state === 'open' || state === 'stale')
      diagnose(record, `obligation.${state}`, obligation.id, `${obligation.directive.claim}${label}: ${WHY_UNKEPT[state]}`, now);
  }
}
