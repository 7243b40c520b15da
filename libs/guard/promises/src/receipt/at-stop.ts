// Which promises are raised at a stop: those of this round, and all of them if the round changed the tree.
import type { PromiseContext } from '../context.ts';
import type { ConversationRef } from '../record.ts';
import { readRecord, updateRecord } from '../storage.ts';
import { countUnkept } from './obligation-state.ts';
import type { EndedRound, Unkept } from './unkept.ts';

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

  return (await import('./unkept.ts')).unkeptIn(context, ref, known, round);
}
