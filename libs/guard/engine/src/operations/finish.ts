// The two ways to close a session: with a final check, or unproven.
import { closeSession, currentTerms, requireSession, resolveBaseline, type Unfinished } from '@oguard/contract';
import { applyEvent } from '@oguard/conversation';
import type { Session, Verdict } from '@oguard/model';
import type { Repository, Store } from '@oguard/store';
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

/** Reads a session again, since another command may have changed or closed it meanwhile. */
const stillOpen = (store: Store, id: string): Session | undefined => store.sessions.open().find((session) => session.id === id);

const termsOf = (store: Store, session: Session): string => JSON.stringify(currentTerms(store, session));

/** Runs the final check, and closes the session if nothing blocks. */
export async function finishSession(
  repository: Repository,
  following: Pick<CheckRequest, 'signal' | 'onProgress'> = {},
): Promise<Finished> {
  const { root, store, trees, gate } = repository;
  const open = requireSession(root, store);
  const { id } = open;
  const judgedTerms = termsOf(store, open);
  const verdict = await runCheck({ cwd: root, mode: 'final', cache: true, budgetMs: Infinity, ...following }, gate);
  if (verdict.status === 'block') return { sessionId: id, state: 'open', verdict };

  // The conversation's next task begins here, whether or not this one gets committed.
  const baseline = resolveBaseline(trees, 'worktree');
  const closed = store.transaction(() => {
    const session = stillOpen(store, id);
    if (!session)
      throw new GuardError('no-session', `${id} was closed during the check.`, 'See where things stand: oguard status');
    if (termsOf(store, session) !== judgedTerms) return false;
    closeSession(store, session, 'finished');
    if (session.conversation) applyEvent(store, session.conversation, { type: 'task.finished', baseline });
    return true;
  });
  // The terms changed during the check, so the verdict is not about them.
  if (!closed) return finishSession(openRepository(root, gate), following);
  return { sessionId: id, state: 'finished', verdict };
}

/** Closes the session without a check. */
export async function abandonSession(repository: Repository): Promise<Abandoned> {
  const { root, store } = repository;
  const open = requireSession(root, store);
  const unfinished = await leftBehindBy(repository, open);
  store.transaction(() => {
    const session = stillOpen(store, open.id);
    if (session) closeSession(store, session, 'abandoned', unfinished);
  });
  return { sessionId: open.id, unfinished };
}
