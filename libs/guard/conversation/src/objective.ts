// How a session stands to the conversation that works on it.
import type { Conversation, Session } from '@oguard/model';
import type { Store } from '@oguard/store';

const TAKES_IT_UP = ['started', 'proved', 'amended', 'withdrew', 'asked-exception'];

/** Whether a session was declared or resumed since the user's last prompt. */
export function isTakenUp(store: Store, session: Session, { round: { askedAt = 0 }, resumedAt = 0 }: Conversation): boolean {
  return (
    resumedAt >= askedAt || store.sessions.log(session.id).some(({ at, type }) => at >= askedAt && TAKES_IT_UP.includes(type))
  );
}
