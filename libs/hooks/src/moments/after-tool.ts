import type { HookEvent, Reply } from '@oguard/model';
import { verifies } from '@oguard/watchers';
import type { Scene } from '../scene.ts';
import { commandsOf } from '../watching.ts';

const HEARTBEAT_MS = 60_000;

/** An edit is known by the tree, and not by the tool, since a shell command or another program's tool can make one too. */
export async function afterTool(scene: Scene, { tool }: HookEvent<'tool.after'>): Promise<Reply> {
  const seen = scene.conversation;
  const tree = tool.kind === 'read' ? seen.tree : scene.tree(tool.kind !== 'edit');
  // With nothing changed since the prompt there is nothing to verify, and the shell parser need not load.
  const verified =
    tree?.id !== seen.round.tree && tree?.id !== seen.round.verifiedTree && verifies(tool, await commandsOf(scene));
  let edited = false;
  if (verified || tree?.sign !== seen.tree?.sign || tree?.id !== seen.tree?.id || Date.now() - seen.lastSeen > HEARTBEAT_MS) {
    edited = scene.update((conversation) => {
      if (tool.kind === 'read') return false;
      const last = conversation.tree?.id;
      conversation.tree = tree;
      if (verified) conversation.round.verifiedTree = tree?.id;
      return tree?.id !== last;
    });
  }
  if (edited) return (await import('../feedback.ts')).afterEdit(scene);
  return seen.awaiting && scene.store.jobs.haveNews() ? (await import('../feedback.ts')).lateResults(scene) : {};
}
