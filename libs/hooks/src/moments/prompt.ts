import { decidedText, DECISION_OF, recordDecision } from '@oguard/contract';
import { GuardError, unique, type HookEvent, type Reply } from '@oguard/model';
import { act } from '../act.ts';
import { isAnswer, typedCommand, type Answer } from '../answers.ts';
import { changedSince } from '../progress.ts';
import { joined, type Scene } from '../scene.ts';

const NOT_FROM_USER: Reply = {
  context: 'oguard: That prompt was not typed by the user, so it had no effect. Only they can give that command.',
  notice: 'oguard: A command for the guard came in an automatic prompt, and was ignored.',
};

export async function atPrompt(scene: Scene, { text, sentBy }: HookEvent<'prompt'>): Promise<Reply> {
  const command = typedCommand(text);
  const tree = scene.tree(true);
  const { tree: last, idle, awaiting, usersFiles = [] } = scene.conversation;
  const between = idle && last && last.id !== tree.id && scene.trees.exists(last.id) ? changedSince(scene, last.id) : [];
  // An answer to the guard belongs to the round that asked for it. So does a message that breaks into the agent's turn.
  const goesOn = isAnswer(command?.verb) || (sentBy === 'host' && !idle && scene.conversation.round.at !== undefined);
  scene.update((conversation) => {
    Object.assign(conversation, { tree, usersFiles: unique([...usersFiles, ...between]).slice(0, 1000) });
    if (!goesOn) conversation.round = { at: Date.now(), tree: tree.id, holds: {}, injected: [] };
  });
  return joined(
    !command ? {} : sentBy ? NOT_FROM_USER : obey(scene, command.verb, command.id),
    awaiting && scene.store.jobs.haveNews() ? await (await import('../feedback.ts')).lateResults(scene) : {},
  );
}

function obey(scene: Scene, verb: Answer | 'act', id: string): Reply {
  try {
    if (verb === 'act') {
      act(scene.store, id, scene.key);
      return {};
    }
    const decided = recordDecision(scene.root, scene.store, id, DECISION_OF[verb]);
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
