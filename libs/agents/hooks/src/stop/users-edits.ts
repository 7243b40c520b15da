// What the user broke between turns, for a stop at which the agent changed nothing.
import { findingsForUser } from '@oguard/report';
import { GuardError, isProse, topicOf } from '@oguard/util';
import { budgetFor } from '../budgets.ts';
import type { HookContext } from '../context.ts';
import { mendableIn } from './judgement.ts';
import { BY_OTHERS } from './notices.ts';

/** Each finding is told once, as the user may be in the middle of their own work. */
export async function aboutUsersEdits(hook: HookContext): Promise<string | undefined> {
  const { usersFiles = [], earlier } = hook.conversation;
  const owed = earlier?.owed ?? [];
  if (usersFiles.every(isProse) || owed === 'all') return undefined;
  const isUntold = (name: string): boolean => hook.apply({ type: 'remark.wanted', name: `user's ${name}` }).isDue === true;
  try {
    const verdict = await hook.check('fast', 'earlier', budgetFor('fast'));
    const broken = mendableIn(hook, verdict).filter((each) => !owed.includes(topicOf(each)) && isUntold(each.id));
    return broken.length > 0 ? findingsForUser(`oguard: ${BY_OTHERS}`, broken) : undefined;
  } catch (error) {
    if (!(error instanceof GuardError) || error.file === undefined) throw error;
    return isUntold(error.file) ? `oguard: Nothing can be checked until this is mended. ${error.message}` : undefined;
  }
}
