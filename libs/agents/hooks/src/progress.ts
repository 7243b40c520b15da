// Where a conversation's work began, and how far it has come.
import type { Baseline, TreeId } from '@oguard/model';
import { GuardError, isGuardFile, isProse } from '@oguard/util';
import type { HookContext } from './context.ts';

/** HEAD, or other files on top of it. A repository with no commit has no baseline yet. */
export function baselineAt(hook: HookContext, tree?: TreeId): Baseline | undefined {
  try {
    const head = hook.head();
    return { commit: head.commit, tree: tree ?? head.tree };
  } catch (error) {
    if (error instanceof GuardError) return undefined;
    throw error;
  }
}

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
