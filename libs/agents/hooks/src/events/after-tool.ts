// After a tool has run: finds out whether it edited or verified anything, or kept a promise, and checks an edit.
import { applyEvent } from '@oguard/conversation';
import type { Conversation, HookEvent, Reply, ToolUse, TreeId } from '@oguard/model';
import { isAlive } from '@oguard/os';
import { weighResult } from '@oguard/promises';
import { commandsOf } from '../commands.ts';
import type { HookContext } from '../context.ts';
import { tellAgentLater } from '../outbox.ts';
import { baselineAt, changedSince, isOthersWork } from '../progress.ts';
import { verifies } from '../watchers/verification.ts';

const HEARTBEAT_MS = 60_000;

export async function afterTool(hook: HookContext, event: HookEvent<'tool.after'>): Promise<Reply> {
  const { tool } = event;
  const before = hook.conversation;
  if (Date.now() - before.lastSeen > HEARTBEAT_MS) hook.apply({ type: 'seen' });
  if (tool.kind === 'shell' && !tool.background) hook.store.jobs.resumeAhead();
  const wasUnanswered = noteDeadHooks(hook, before);
  const edited = tool.kind !== 'read' && noteEdit(hook, tool);
  if (tool.kind !== 'read') await noteVerification(hook, tool, edited);
  try {
    const tree = (): TreeId => hook.tree(true).id;
    const call = { ...event, loggedAs: hook.call, editedAt: before.editedAt ?? 0, edits: edited, tree };
    tellAgentLater(hook, await weighResult(hook, hook.ref, call));
  } catch (error) {
    hook.log(error);
  }
  if (edited || wasUnanswered) return (await import('../feedback.ts')).afterEdit(hook);
  return before.awaiting && hook.store.jobs.haveNews() ? (await import('../feedback.ts')).lateResults(hook) : {};
}

/** True if this hook must make up for an earlier one that was killed before it answered. */
function noteDeadHooks(hook: HookContext, { answering = [] }: Conversation): boolean {
  const pids = answering.filter((pid) => !isAlive(pid));
  return pids.length > 0 && hook.apply({ type: 'hooks.died', pids }).isDue === true;
}

/** An edit is known by the tree, and not by the tool, since a shell command or another program's tool can make one too. */
function noteEdit(hook: HookContext, { kind }: ToolUse): boolean {
  const tree = hook.tree(kind !== 'edit');
  const { tree: seen, opening } = hook.conversation;
  if (tree.sign === seen?.sign && tree.id === seen.id) return false;
  const isOwn = kind === 'edit' || !isOthersWork(hook);
  if (!isOwn || tree.id === seen?.id) return hook.apply({ type: 'tree.changed', tree, isOwn, files: [] }).isDue === true;
  const files = filesJustEdited(hook);
  const { isDue = false } = hook.apply({ type: 'tree.changed', tree, isOwn, files });
  // In a second worktree no hook saw the start, and the work must stay in view once it is committed.
  if (!opening) hook.apply({ type: 'started', tree, baseline: baselineAt(hook) });
  for (const { key } of hook.others) applyEvent(hook.store, key, { type: 'others.edited', files });
  return isDue;
}

/** Another conversation may have edited since this one last looked. Its tree is then the nearer to the present one. */
function filesJustEdited(hook: HookContext): string[] {
  const { tree, editedAt = 0 } = hook.conversation;
  const later = hook.others.filter((other) => (other.editedAt ?? 0) > editedAt);
  const [own = [], ...others] = [tree, ...later.map((other) => other.tree)].flatMap((seen) =>
    seen && hook.trees.exists(seen.id) ? [changedSince(hook, seen.id)] : [],
  );
  return others.reduce((shortest, files) => (files.length < shortest.length ? files : shortest), own);
}

async function noteVerification(hook: HookContext, tool: ToolUse, edited: boolean): Promise<void> {
  const { id } = hook.tree();
  const { tree, verifiedTree, verifyingTree } = hook.conversation.round;
  // With nothing to verify, the shell parser need not load.
  if (id === tree || id === verifiedTree) return;
  if (tool.kind === 'background' && verifyingTree) {
    hook.apply({ type: 'verification.done', tree: verifyingTree });
  } else if (verifies(tool, await commandsOf(hook), edited)) {
    const goesOn = tool.kind === 'shell' && tool.background;
    hook.apply({ type: goesOn ? 'verification.started' : 'verification.done', tree: id });
  }
}
