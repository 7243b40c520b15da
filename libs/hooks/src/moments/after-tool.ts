import type { HookEvent, Reply, ToolUse } from '@oguard/model';
import { verifies } from '@oguard/watchers';
import { changedSince, isOthersWork } from '../progress.ts';
import { weighResult } from '../promises.ts';
import type { Scene } from '../scene.ts';
import { oweAnswer, takeUnanswered } from '../unanswered.ts';
import { commandsOf } from '../watching.ts';

const HEARTBEAT_MS = 60_000;

export async function afterTool(scene: Scene, event: HookEvent<'tool.after'>): Promise<Reply> {
  const { tool } = event;
  const { lastSeen, awaiting, answering, editedAt = 0 } = scene.conversation;
  if (Date.now() - lastSeen > HEARTBEAT_MS) scene.update(() => {});
  const missed = takeUnanswered(scene, answering);
  const edited = tool.kind !== 'read' && noteEdit(scene, tool);
  if (tool.kind !== 'read') await noteVerification(scene, tool, edited);
  await weighResult(scene, event, editedAt, edited).catch((error: unknown) => scene.log(error));
  if (edited || missed) return (await import('../feedback.ts')).afterEdit(scene);
  return awaiting && scene.store.jobs.haveNews() ? (await import('../feedback.ts')).lateResults(scene) : {};
}

/** An edit is known by the tree, and not by the tool, since a shell command or another program's tool can make one too. */
function noteEdit(scene: Scene, { kind }: ToolUse): boolean {
  const tree = scene.tree(kind !== 'edit');
  const { tree: seen, usersFiles = [] } = scene.conversation;
  if (tree.sign === seen?.sign && tree.id === seen.id) return false;
  const isOwn = kind === 'edit' || !isOthersWork(scene);
  const touched = seen && usersFiles.length > 0 && scene.trees.exists(seen.id) ? changedSince(scene, seen.id) : [];
  // Of hooks that run side by side, one finds that the tree is new.
  return scene.update((conversation) => {
    const edited = isOwn && tree.id !== conversation.tree?.id;
    conversation.tree = tree;
    if (!edited) return false;
    Object.assign(conversation, { editedAt: Date.now(), usersFiles: usersFiles.filter((path) => !touched.includes(path)) });
    oweAnswer(scene, conversation);
    return true;
  });
}

async function noteVerification(scene: Scene, tool: ToolUse, edited: boolean): Promise<void> {
  const { id } = scene.tree();
  const { tree, verifiedTree, verifyingTree } = scene.conversation.round;
  // With nothing to verify, the shell parser need not load.
  if (id === tree || id === verifiedTree) return;
  if (tool.kind === 'background' && verifyingTree) scene.update(({ round }) => (round.verifiedTree = verifyingTree));
  else if (verifies(tool, await commandsOf(scene), edited))
    scene.update(({ round }) => (round[tool.kind === 'shell' && tool.background ? 'verifyingTree' : 'verifiedTree'] = id));
}
