import { closeSession, currentTerms } from '@oguard/contract';
import type { Baseline, Session } from '@oguard/model';
import type { Store } from '@oguard/store';
import { applyEvent } from './apply.ts';

const termsOf = (store: Store, session: Session): string => JSON.stringify(currentTerms(store, session));

/**
 * Call it before a final check, and what it returns if nothing blocks. That closes the session, and the conversation's next
 * task begins at `baseline`. It leaves things as they are if the session was closed, or its terms changed, during the check.
 */
export function closerOf(store: Store, judged: Session): (baseline: Baseline) => 'finished' | 'closed' | 'changed' {
  const terms = termsOf(store, judged);
  return (baseline) =>
    store.transaction(() => {
      const session = store.sessions.open().find(({ id }) => id === judged.id);
      if (!session) return 'closed';
      if (termsOf(store, session) !== terms) return 'changed';
      closeSession(store, session, 'finished');
      if (session.conversation) applyEvent(store, session.conversation, { type: 'task.finished', session, baseline });
      return 'finished';
    });
}
