import { applyEvent } from '@oguard/conversation';
import { findRoot } from '@oguard/git';
import type { Mode, Session, StepGate, Verdict } from '@oguard/model';
import { whilePresent } from '@oguard/runner';
import type { Store } from '@oguard/store';
import { errorDocument } from '@oguard/util';
import { check, type CheckRequest } from '../../pipeline/check.ts';
import { openRepository } from '../../repository.ts';
import { leave } from '../verdicts/history.ts';
import { record } from '../verdicts/record.ts';
import { keepIfSettled } from './same-verdict.ts';

const FAST_BUDGET_SECONDS = 8;

/** How long a check waits for commands, given the seconds that its caller asked for, if any. */
export const budgetMsOf = (mode: Mode, seconds: number | undefined): number =>
  1000 * (seconds ?? (mode === 'fast' ? FAST_BUDGET_SECONDS : Infinity));

/** The one function behind every door. It leaves the whole verdict, or the error, in `.oguard/state/verdict.json`. */
export async function runCheck(request: CheckRequest, gate: StepGate): Promise<Verdict> {
  const root = findRoot(request.cwd);
  try {
    const repository = openRepository(root, gate);
    return await whilePresent(repository.store.dir, { kind: 'check', name: request.mode }, async (presence) => {
      const keep = keepIfSettled(repository, request);
      const { verdict, workings } = await check(repository, { ...request, presence });
      record(repository, request, verdict, workings);
      noteResumed(repository.store, request, workings.inspection.task.session);
      keep(verdict, workings);
      leave(root, verdict);
      return verdict;
    });
  } catch (error) {
    try {
      leave(root, errorDocument(error));
    } catch {
      // The first error says more.
    }
    throw error;
  }
}

/** An agent that asks for its session's verdict goes on with that objective. A hook's check, or a commit's, asks for nothing. */
function noteResumed(store: Store, { conversation, staged }: CheckRequest, session: Session | undefined): void {
  const owner = conversation === undefined && !staged ? session?.conversation : undefined;
  if (owner !== undefined) applyEvent(store, owner, { type: 'objective.resumed' });
}
