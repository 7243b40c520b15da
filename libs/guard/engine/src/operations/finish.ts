// The two ways to close a session: with a final check, or unproven.
import { closeSession, requireSession, resolveBaseline, type Unfinished } from '@oguard/contract';
import { applyEvent, closerOf } from '@oguard/conversation';
import type { Verdict } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { GuardError } from '@oguard/util';
import type { CheckRequest } from '../pipeline/check.ts';
import { leftBehindBy } from '../pipeline/unfinished.ts';
import { openRepository } from '../repository.ts';
import { runCheck } from './checking/run-check.ts';

export interface Finished {
  sessionId: string;
  /** The session stays open if the verdict blocks. */
  state: 'open' | 'finished';
  verdict: Verdict;
}

export interface Abandoned {
  sessionId: string;
  unfinished: Unfinished;
}

/** Runs the final check, and closes the session if nothing blocks. */
export async function finishSession(
  repository: Repository,
  following: Pick<CheckRequest, 'signal' | 'onProgress'> = {},
): Promise<Finished> {
  const { root, store, trees, gate } = repository;
  const open = requireSession(root, store);
  const { id } = open;
  const close = closerOf(store, open);
  const verdict = await runCheck({ cwd: root, mode: 'final', cache: true, budgetMs: Infinity, ...following }, gate);
  if (verdict.status === 'block') return { sessionId: id, state: 'open', verdict };

  // The conversation's next task begins here, whether or not this one gets committed.
  const outcome = close(resolveBaseline(trees, 'worktree'));
  if (outcome === 'closed')
    throw new GuardError('no-session', `${id} was closed during the check.`, 'See where things stand: oguard status');
  // The terms changed during the check, so the verdict is not about them.
  if (outcome === 'changed') return finishSession(openRepository(root, gate), following);
  return { sessionId: id, state: 'finished', verdict };
}

/** Closes the session without a check. */
export async function abandonSession(repository: Repository): Promise<Abandoned> {
  const { root, store } = repository;
  const open = requireSession(root, store);
  const unfinished = await leftBehindBy(repository, open);
  store.transaction(() => {
    // Another command may have changed or closed it meanwhile.
    const session = store.sessions.open().find(({ id }) => id === open.id);
    if (!session) return;
    closeSession(store, session, 'abandoned', unfinished);
    if (session.conversation) applyEvent(store, session.conversation, { type: 'task.dropped', session: session.id });
  });
  return { sessionId: open.id, unfinished };
}
