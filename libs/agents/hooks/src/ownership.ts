// Whose session it is, when more than one conversation uses a worktree.
import { isTakenUp } from '@oguard/conversation';
import type { Reply, Session } from '@oguard/model';
import type { HookContext } from './context.ts';

/** The open session, if it is this conversation's. One that nobody has yet goes to the first that works in it. */
function ownSession(hook: HookContext, takesOver = false): Session | undefined {
  const { store, key } = hook;
  const isFree = ({ conversation }: Session): boolean =>
    conversation === undefined || (takesOver && !hook.others.some((other) => other.key === conversation));
  // Finding the session takes git, which is not worth holding the write lock for.
  const found = hook.session();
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

/** The open session, if it is this conversation's and the user's last prompt declared or resumed it. */
export function objectiveOf(hook: HookContext): Session | undefined {
  const session = ownSession(hook);
  return session && isTakenUp(hook.store, session, hook.conversation) ? session : undefined;
}

/** The open session, if it is from before the user's last prompt, and this conversation could go on with it. */
export function waitingSession(hook: HookContext): Session | undefined {
  const session = hook.session();
  if (!session || hook.others.some(({ key }) => key === session.conversation)) return undefined;
  return isTakenUp(hook.store, session, hook.conversation) ? undefined : session;
}

/** The agent is about to use the guard. That tells `start` whose session it opens, and takes over one whose conversation has ended. */
export function noteDeclaring(hook: HookContext, commands: string[][]): void {
  hook.apply({ type: 'declaring' });
  if (commands.some(([name = '', ...flags]) => /^(check|prove|amend|except|finish)$/.test(name) && !flags.includes('--abandon')))
    hook.apply({ type: 'objective.resumed' });
  ownSession(hook, true);
}

/** Said once, to a conversation that came second. */
export function aboutOthers(hook: HookContext): Reply {
  const { firstSeen: began = 0 } = hook.conversation;
  // One that only answered questions, and has stopped, is in nobody's way.
  const isAhead = hook.others.some(({ firstSeen = 0, idle, editedAt }) => firstSeen < began && (!idle || editedAt !== undefined));
  if (!isAhead || !hook.apply({ type: 'remark.wanted', name: 'others' }).isDue) return {};
  return {
    context:
      'oguard: Another agent seems to be at work in this worktree, and your edits and verdicts would mix with its own. Make a worktree of your own and work there: git worktree add ../NAME -b NAME',
  };
}
