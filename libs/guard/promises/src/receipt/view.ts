// A conversation's receipt, promises and diagnostics, as `receipt`, `status` and the page show them.
import type { Receipt, TreeId } from '@oguard/model';
import type { PromiseContext } from '../context.ts';
import type { PromiseRecord } from '../record.ts';
import { stateOf } from './obligation-state.ts';
import { circumstancesOf, receiptOf } from './receipt.ts';

export interface PromisesView {
  receipt: Receipt;
  obligations: { claim: string; state: string; source: string; id: string }[];
  diagnostics: { code: string; message: string; count: number; active: boolean; first_seen: string; last_seen: string }[];
}

const time = (at: number): string => new Date(at).toISOString();

export async function viewOfPromises(
  context: PromiseContext,
  record: PromiseRecord | undefined,
  currentTree = (): TreeId => context.trees.worktree(),
): Promise<PromisesView> {
  const circumstances = await circumstancesOf(context, record, currentTree);
  return {
    receipt: receiptOf(record, circumstances),
    obligations: (record?.obligations ?? []).map((obligation) => {
      const { id, source, directive, deferred } = obligation;
      const { claim, kind, blocking, confidence } = directive;
      const state = stateOf(obligation, circumstances.isOutdated);
      return { claim, state, kind, source, blocking, confidence, reason: deferred?.reason, id };
    }),
    diagnostics: (record?.diagnostics ?? []).map(({ code, message, subject, count, firstSeen, lastSeen, resolved }) => ({
      code,
      message,
      obligation: subject,
      count,
      active: !resolved,
      first_seen: time(firstSeen),
      last_seen: time(lastSeen),
      resolved: resolved && { at: time(resolved.at), summary: resolved.summary },
    })),
  };
}
