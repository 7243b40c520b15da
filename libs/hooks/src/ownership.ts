// Whose session it is, when more than one conversation uses a worktree.
import { activeSession } from '@oguard/contract';
import type { Reply, Session } from '@oguard/model';
import type { Scene } from './scene.ts';

/** The open session, if it is this conversation's. One that nobody has yet goes to the first that works in it. */
export function ownSession(scene: Scene, takesOver = false): Session | undefined {
  const { root, store, key } = scene;
  const isFree = ({ conversation }: Session): boolean =>
    conversation === undefined || (takesOver && !scene.others.some((other) => other.key === conversation));
  // Finding the session takes git, which is not worth holding the write lock for.
  const found = activeSession(root, store);
  if (!found || found.conversation === key) return found;
  if (!isFree(found)) return undefined;
  return store.transaction(() => {
    const session = store.sessions.open().find(({ id }) => id === found.id);
    if (!session || session.conversation === key) return session;
    if (!isFree(session)) return undefined;
    const claimed = { ...session, conversation: key };
    store.sessions.save(claimed, 'claimed', { conversation: key });
    return claimed;
  });
}

/** The agent is about to use the guard. That tells `start` whose session it opens, and takes over one whose conversation has ended. */
export function noteDeclaring(scene: Scene): void {
  scene.update((conversation) => (conversation.declaringAt = Date.now()));
  ownSession(scene, true);
}

/** Said once, to a conversation that came second. */
export function aboutOthers(scene: Scene): Reply {
  const { firstSeen: began = 0 } = scene.conversation;
  // One that only answered questions, and has stopped, is in nobody's way.
  const isAhead = scene.others.some(
    ({ firstSeen = 0, idle, editedAt }) => firstSeen < began && (!idle || editedAt !== undefined),
  );
  if (!isAhead || !scene.isFirst('others')) return {};
  return {
    context:
      'oguard: Another agent seems to be at work in this worktree, and your edits and verdicts would mix with its own. Make a worktree of your own and work there: git worktree add ../NAME -b NAME',
  };
}
