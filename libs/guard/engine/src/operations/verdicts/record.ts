import type { Verdict } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { clip } from '@oguard/util';
import type { CheckRequest, Workings } from '../../pipeline/check.ts';
import { summaryOf } from './history.ts';
import { keepVerdict } from './kept-verdicts.ts';
import { keepTrace } from './trace.ts';

/** Adds a verdict to the history. The verdict stands whether or not that works. */
export function record({ store }: Repository, request: CheckRequest, verdict: Verdict, workings: Workings): void {
  try {
    const conversation = request.conversation ?? workings.inspection.task.session?.conversation;
    const turn = conversation === undefined ? undefined : store.conversations.get(conversation).round.at;
    store.transaction(() => {
      // A past commit or a shard is nobody's task, and would distort the figures.
      if (request.commit === undefined && !request.shard) {
        const { contract, change } = workings.inspection;
        const summary = { ...summaryOf(verdict), goal: contract.goal ? clip(contract.goal, 200) : undefined, turn };
        keepVerdict(store, summary, { verdict, contract, baselineTree: change.baseline.tree });
        store.history.add(summary);
      }
      keepTrace(workings, verdict);
    });
  } catch (error) {
    if (process.env.OGUARD_DEBUG) console.error(error);
  }
}
