import { copyTree, type Trees } from '@oguard/git';
import { findPackages, lenderOf, lendPackages } from '@oguard/javascript';
import type { TreeId } from '@oguard/model';
import { makeTemporaryDir, removeDir } from '@oguard/os';

/** A copy to read, which lasts as long as this process and links to the installed packages. No check runs in it. */
export function temporaryCopy(trees: Trees, tree: TreeId): string {
  const dir = makeTemporaryDir(trees.root);
  process.on('exit', () => removeDir(dir));
  copyTree(trees, tree, dir);
  const listed = trees.list(tree);
  lendPackages(findPackages(trees.root, listed, lenderOf(trees.root, listed)), listed, dir, { as: 'links' });
  return dir;
}
