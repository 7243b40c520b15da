import { recordDecision } from '@oguard/contract';
import { GuardError, unique, type HookEvent, type Reply } from '@oguard/model';
import { act } from '../act.ts';
import { changedSince } from '../progress.ts';
import { joined, type Scene } from '../scene.ts';

/** The whole prompt must be the command, so that quoting or discussing it decides nothing. */
const TYPED = /^(?:npx )?oguard (approve|reject|act) ([\w-]+)$/;

export async function atPrompt(scene: Scene, { text }: HookEvent<'prompt'>): Promise<Reply> {
  const [, verb, id] = TYPED.exec(text.trim()) ?? [];
  const tree = scene.tree(true);
  const { tree: last, idle, awaiting, usersFiles = [] } = scene.conversation;
  const between = idle && last && last.id !== tree.id && scene.trees.exists(last.id) ? changedSince(scene, last.id) : [];
  scene.update((conversation) => {
    Object.assign(conversation, { tree, usersFiles: unique([...usersFiles, ...between]).slice(0, 1000) });
    // An answer to the guard belongs to the round that asked for it.
    if (verb !== 'approve' && verb !== 'reject') conversation.round = { at: Date.now(), tree: tree.id, holds: {}, injected: [] };
  });
  return joined(
    verb && id ? obey(scene, verb, id) : {},
    awaiting && scene.store.jobs.haveNews() ? await (await import('../feedback.ts')).lateResults(scene) : {},
  );
}

function obey(scene: Scene, verb: string, id: string): Reply {
  try {
    if (verb === 'act') {
      act(scene.store, id, scene.key);
      return {};
    }
    const { decision, rule_id, message } = recordDecision(
      scene.root,
      scene.store,
      id,
      verb === 'approve' ? 'approved' : 'rejected',
    );
    const next =
      decision === 'rejected'
        ? 'Undo it, or do without it.'
        : rule_id === 'command.dangerous'
          ? 'You may now run that same command, once.'
          : 'Go on with the task.';
    return {
      context: `oguard: The user has ${decision} ${id} (${rule_id}). That is recorded, so do not run their command yourself. ${next}`,
      notice: `oguard: ${rule_id} is ${decision}: ${message}`,
    };
  } catch (error) {
    if (!(error instanceof GuardError)) throw error;
    return { context: `oguard: The user's command had no effect. ${error.message}`, notice: `oguard: ${error.message}` };
  }
}
