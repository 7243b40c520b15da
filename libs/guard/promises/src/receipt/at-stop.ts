// Which promises are raised at a stop: those of this round, and all of them if the round changed the tree.
import type { Receipt, TreeId } from '@oguard/model';
import type { PromiseContext } from '../context.ts';
import type { ConversationRef } from '../record.ts';
import { readRecord, updateRecord } from '../storage.ts';
import { countUnkept } from './obligation-state.ts';

export interface EndedRound {
  /** When its prompt came. */
  at: number;
  treeChanged: boolean;
  tree(this: void): TreeId;
}

export interface Unkept {
  /** The policy lets a blocker hold the stop. */
  isEnforced: boolean;
  blockers: Receipt['blockers'];
  /** Those that were put off in this round. */
  deferred: { claim: string; reason: string }[];
}

/** Undefined if there is nothing to raise. */
export async function promisesAtStop(
  context: PromiseContext,
  ref: ConversationRef,
  round: EndedRound,
): Promise<Unkept | undefined> {
  const { store } = context;
  const known = readRecord(store, ref);
  if (!known || known.obligations.length === 0) return undefined;
  const isTouched = known.obligations.some(({ promisedAt, deferred }) => Math.max(promisedAt, deferred?.at ?? 0) >= round.at);
  if (!round.treeChanged && !isTouched) {
    // Nothing is raised again after a mere question, but each stop counts.
    updateRecord(store, ref, (record) => countUnkept(record, () => false, Date.now()));
    return undefined;
  }

  const { circumstancesOf, receiptOf } = await import('./receipt.ts');
  const circumstances = await circumstancesOf(context, known, round.tree);
  if (circumstances.mode === 'off') return undefined;
  const record = updateRecord(store, ref, (current) => {
    countUnkept(current, circumstances.isOutdated, Date.now());
    return current;
  });
  const isRaised = (id: string): boolean =>
    round.treeChanged || record.obligations.some((each) => each.id === id && each.promisedAt >= round.at);
  return {
    isEnforced: circumstances.mode === 'enforce',
    blockers: receiptOf(record, circumstances).blockers.filter(({ id }) => isRaised(id)),
    deferred: record.obligations.flatMap(({ directive, deferred }) =>
      deferred && deferred.at >= round.at ? [{ claim: directive.claim, reason: deferred.reason }] : [],
    ),
  };
}
