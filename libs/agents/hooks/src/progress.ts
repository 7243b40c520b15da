// Where a conversation's work began, and how far it has come.
import type { TreeId } from '@oguard/model';
import { isGuardFile, isProse } from '@oguard/util';
import type { HookContext } from './context.ts';

export function roundStart(hook: HookContext): TreeId {
  const { tree } = hook.conversation.round;
  return tree && (tree === hook.tree(true).id || hook.trees.exists(tree)) ? tree : hook.taskStart().tree;
}

export const changedSince = (hook: HookContext, tree: TreeId): string[] =>
  hook.trees.changes(tree, hook.tree().id).map(({ path }) => path);

export function isVerified(hook: HookContext): boolean {
  const { verifiedTree } = hook.conversation.round;
  return (
    verifiedTree !== undefined &&
    hook.trees.exists(verifiedTree) &&
    changedSince(hook, verifiedTree).every((path) => isProse(path) || isGuardFile(path))
  );
}

/** The tree is as another conversation's edit left it. */
export const isOthersWork = (hook: HookContext): boolean =>
  hook.others.some(({ tree, editedAt }) => editedAt !== undefined && tree?.id === hook.tree().id);

/** What differs both from the last prompt and from the task's start. A switch of branches is no edit. */
export function changedInRound(hook: HookContext): string[] {
  const inTask = new Set(changedSince(hook, hook.taskStart().tree));
  return changedSince(hook, roundStart(hook)).filter((path) => inTask.has(path));
}
