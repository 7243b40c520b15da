// Where a conversation's work began, and how far it has come.
import { activeSession, openingOf } from '@oguard/contract';
import { isGuardFile, isProse, type Baseline, type TreeId } from '@oguard/model';
import { head } from '@oguard/system';
import type { Scene } from './scene.ts';

export const taskStart = ({ root, store, trees, conversation }: Scene): Baseline =>
  activeSession(root, store)?.baseline ?? openingOf(trees, conversation) ?? head(root);

export function roundStart(scene: Scene): TreeId {
  const { tree } = scene.conversation.round;
  return tree && (tree === scene.tree(true).id || scene.trees.exists(tree)) ? tree : taskStart(scene).tree;
}

export const changedSince = (scene: Scene, tree: TreeId): string[] =>
  scene.trees.changes(tree, scene.tree().id).map(({ path }) => path);

export function isVerified(scene: Scene): boolean {
  const { verifiedTree } = scene.conversation.round;
  return (
    verifiedTree !== undefined &&
    scene.trees.exists(verifiedTree) &&
    changedSince(scene, verifiedTree).every((path) => isProse(path) || isGuardFile(path))
  );
}

/** The tree is as another conversation's edit left it. */
export const isOthersWork = (scene: Scene): boolean =>
  scene.others.some(({ tree, editedAt }) => editedAt !== undefined && tree?.id === scene.tree().id);

/** What differs both from the last prompt and from the task's start. A switch of branches is no edit. */
export function changedInRound(scene: Scene): string[] {
  const inTask = new Set(changedSince(scene, taskStart(scene).tree));
  return changedSince(scene, roundStart(scene)).filter((path) => inTask.has(path));
}
