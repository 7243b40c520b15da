// Carries out a command that the user typed as a prompt.
import { decidedText, DECISION_OF, recordDecision } from '@oguard/contract';
import type { Reply } from '@oguard/model';
import { GuardError } from '@oguard/util';
import { act } from './act.ts';
import type { HookContext } from './context.ts';
import type { Answer } from './user-commands.ts';

export function obey(hook: HookContext, verb: Answer | 'act', id: string): Reply {
  try {
    if (verb === 'act') {
      act(hook.store, id, hook.key);
      return {};
    }
    const decided = recordDecision(hook.root, hook.store, id, DECISION_OF[verb]);
    const { decision, rule_id } = decided;
    const next = {
      approved: rule_id === 'command.dangerous' ? 'You may now run that same command, once.' : 'Go on with the task.',
      rejected: 'Undo it, or do without it.',
      revoked: 'It waits for their answer again.',
    }[decision];
    return {
      context: `oguard: The user has ${decision} ${id} (${rule_id}). That is recorded, so do not run their command yourself. ${next}`,
      notice: `oguard: ${decidedText(decided)}`,
    };
  } catch (error) {
    if (!(error instanceof GuardError)) throw error;
    return { context: `oguard: The user's command had no effect. ${error.message}`, notice: `oguard: ${error.message}` };
  }
}
