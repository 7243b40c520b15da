import type { HookEvent, Reply, ToolUse } from '@oguard/model';
import type { HookContext } from '../context.ts';
import { changedSince, isOthersWork } from '../progress.ts';
import { weighResult } from '../promises.ts';
import { oweAnswer, takeUnanswered } from '../unanswered.ts';
import { verifies } from '../watchers/signals.ts';
import { commandsOf } from '../watching.ts';

const HEARTBEAT_MS = 60_000;

export async function afterTool(hook: HookContext, event: HookEvent<'tool.after'>): Promise<Reply> {
  const { tool } = event;
  const { lastSeen, awaiting, answering, editedAt = 0 } = hook.conversation;
  if (Date.now() - lastSeen > HEARTBEAT_MS) hook.update(() => {});
  const missed = takeUnanswered(hook, answering);
  const edited = tool.kind !== 'read' && noteEdit(hook, tool);
  if (tool.kind !== 'read') await noteVerification(hook, tool, edited);
  await weighResult(hook, event, editedAt, edited).catch((error: unknown) => hook.log(error));
  if (edited || missed) return (await import('../feedback.ts')).afterEdit(hook);
  return awaiting && hook.store.jobs.haveNews() ? (await import('../feedback.ts')).lateResults(hook) : {};
}

/** An edit is known by the tree, and not by the tool, since a shell command or another program's tool can make one too. */
function noteEdit(hook: HookContext, { kind }: ToolUse): boolean {
  const tree = hook.tree(kind !== 'edit');
  const { tree: seen, usersFiles = [] } = hook.conversation;
  if (tree.sign === seen?.sign && tree.id === seen.id) return false;
  const isOwn = kind === 'edit' || !isOthersWork(hook);
  const touched = seen && usersFiles.length > 0 && hook.trees.exists(seen.id) ? changedSince(hook, seen.id) : [];
  // Of hooks that run side by side, one finds that the tree is new.
  return hook.update((conversation) => {
    const edited = isOwn && tree.id !== conversation.tree?.id;
    conversation.tree = tree;
    if (!edited) return false;
    Object.assign(conversation, { editedAt: Date.now(), usersFiles: usersFiles.filter((path) => !touched.includes(path)) });
    oweAnswer(hook, conversation);
    return true;
  });
}

async function noteVerification(hook: HookContext, tool: ToolUse, edited: boolean): Promise<void> {
  const { id } = hook.tree();
  const { tree, verifiedTree, verifyingTree } = hook.conversation.round;
  // With nothing to verify, the shell parser need not load.
  if (id === tree || id === verifiedTree) return;
  if (tool.kind === 'background' && verifyingTree) hook.update(({ round }) => (round.verifiedTree = verifyingTree));
  else if (verifies(tool, await commandsOf(hook), edited))
    hook.update(({ round }) => (round[tool.kind === 'shell' && tool.background ? 'verifyingTree' : 'verifiedTree'] = id));
}
