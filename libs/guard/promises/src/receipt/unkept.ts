// What a stopping agent still owes. It is loaded only at a stop that raises promises.
import type { Receipt, TreeId } from '@oguard/model';
import type { PromiseContext } from '../context.ts';
import type { ConversationRef, PromiseRecord } from '../record.ts';
import { updateRecord } from '../storage.ts';
import { countUnkept } from './obligation-state.ts';
import { circumstancesOf, receiptOf } from './receipt.ts';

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

/** Undefined where promises are not tracked. */
export async function unkeptIn(
  context: PromiseContext,
  ref: ConversationRef,
  known: PromiseRecord,
  round: EndedRound,
): Promise<Unkept | undefined> {
  const circumstances = await circumstancesOf(context, known, round.tree);
  if (circumstances.mode === 'off') return undefined;
  const record = updateRecord(context.store, ref, (current) => {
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
