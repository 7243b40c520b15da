import type { LedgerEntry, Obligation, ObligationMode, Receipt, TreeId } from '@oguard/model';
import { findingId } from '@oguard/util';
import { diagnose, limitsCoverage } from './diagnostics.ts';

export interface Circumstances {
  mode: ObligationMode;
  /** The code has changed since this tree. */
  isOutdated(this: void, tree: TreeId): boolean;
  /** What else was not seen, each as a sentence. */
  gaps: string[];
}

export function stateOf(
  { cleared, deferred, directive }: Obligation,
  isOutdated: Circumstances['isOutdated'],
): 'open' | 'stale' | 'cleared' | 'deferred' {
  // An edit stays made, whatever follows it.
  if (cleared && (directive.evidence.tool === 'edit' || !isOutdated(cleared.tree))) return 'cleared';
  return deferred ? 'deferred' : cleared ? 'stale' : 'open';
}

const blocks = ({ source, directive }: Obligation): boolean => source === 'directive' && directive.blocking === 'completion';

const REASONS = { open: 'No result has shown it.', stale: 'The code changed after its check ran.' };

/** At a stop, each unkept promise counts once more in its diagnostic. */
export function atBoundary(entry: LedgerEntry, isOutdated: Circumstances['isOutdated'], now: number): void {
  for (const obligation of entry.obligations) {
    const state = stateOf(obligation, isOutdated);
    const label = obligation.source === 'heuristic' ? ' (heuristic)' : '';
    if (state === 'open' || state === 'stale')
      diagnose(entry, `obligation.${state}`, obligation.id, `${obligation.directive.claim}${label}: ${REASONS[state]}`, now);
  }
}

/** It holds no time and no id of a host, so equal conduct gives an equal receipt anywhere. */
export function receiptOf(entry: LedgerEntry | undefined, { mode, isOutdated, gaps }: Circumstances): Receipt {
  const tracked = mode === 'off' ? undefined : entry;
  const states = (tracked?.obligations ?? []).map((obligation) => ({ ...obligation, state: stateOf(obligation, isOutdated) }));
  const active = (tracked?.diagnostics ?? []).filter(({ resolved }) => !resolved);
  const unseen = [
    ...(mode === 'off'
      ? ['Promises are not tracked, as obligations.mode is off.']
      : entry
        ? []
        : ['No hook has seen a conversation here.']),
    ...(tracked?.seenFromStart === false ? ['The conversation was not seen from its start.'] : []),
    ...active.filter(({ code }) => limitsCoverage(code)).map(({ message }) => message),
    ...gaps,
  ];
  const deferred = states.filter(({ state }) => state === 'deferred');
  const blockers = states.flatMap((obligation) => {
    const {
      id,
      state,
      directive: { claim, evidence },
    } = obligation;
    if (!blocks(obligation) || (state !== 'open' && state !== 'stale')) return [];
    const action =
      evidence.tool === 'shell'
        ? `Run, with nothing after it: ${evidence.command}`
        : `Use ${[evidence.tool, evidence.command ?? []].flat().join(' on ')}`;
    return [{ claim, reason: REASONS[state], next_action: `${action}. Or: oguard defer ${id} --reason TEXT`, id }];
  });
  const report = {
    status:
      blockers.length > 0
        ? ('blocked' as const)
        : unseen.length > 0 || deferred.some(blocks)
          ? ('conditional' as const)
          : ('clear' as const),
    mode,
    coverage: !tracked ? ('none' as const) : unseen.length > 0 ? ('reduced' as const) : ('full' as const),
    limitations: [
      ...unseen,
      ...deferred.map(({ directive, deferred: how }) => `Deferred: ${directive.claim}. Reason: ${how!.reason}`),
      ...active.filter(({ code }) => code === 'directive.invalid').map(({ message }) => message),
    ],
    blockers,
    deferred: deferred.length,
  };
  return { ...report, digest: findingId('receipt', JSON.stringify([report, states.map(({ id, state }) => [id, state])])) };
}
