// Makes a copy of a tree for commands to run in.
import { cpSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { TreeId } from '@oguard/model';
import { isReadable, pathWithin, statsOf } from '@oguard/os';
import { baseName, isCode } from '@oguard/util';
import { ignoredIn } from '../repository/file-lists.ts';
import { worktreeAround } from '../repository/layout.ts';
import type { Trees } from '../trees/trees.ts';
import { checkOut } from './checkout.ts';

/** Tools write to these, and what they hold describes the working tree. */
export const isCacheName = (name: string): boolean =>
  /^\.([\w-]*cache|tmp|vite|vite-temp|vitest|vue-global-types)$|\.tsbuildinfo$/.test(name);

const LARGEST_SETTING = 1 << 20;

/** Writes a tree into a folder, with the loose ignored files, such as `.env`, that its commands would have found. */
export function copyTree(trees: Trees, tree: TreeId, dir: string, staysOut: (path: string) => boolean = () => false): void {
  mkdirSync(dir, { recursive: true });
  checkOut(trees, tree, dir);
  // The tree may be from before a submodule was added.
  const hasOwner = (path: string): boolean =>
    [...trees.seen.trees.keys()].every((folder) => !path.startsWith(`${folder}/`) || existsSync(join(dir, folder)));
  copyIgnored(
    trees.root,
    dir,
    ignoredAround(trees).filter((path) => isSetting(trees.root, path) && hasOwner(path) && !staysOut(path)),
  );
}

/** Of the worktree and its submodules. Folders end in a slash. */
export const ignoredAround = (trees: Trees): string[] =>
  [...trees.seen.trees.keys()].flatMap((folder) => ignoredIn(trees.root, folder || '.'));

/** Ignored code and whole ignored folders are likely to be made from the working tree's source. */
export function isSetting(root: string, path: string): boolean {
  if (isCode(path) || /\/$|\.(map|log)$|(^|\/)\.(oguard|pnp)/.test(path) || isCacheName(baseName(path))) return false;
  // A link may dangle or loop.
  const stats = existsSync(join(root, path)) ? statSync(join(root, path), { throwIfNoEntry: false }) : undefined;
  return stats !== undefined && stats.isFile() && stats.size <= LARGEST_SETTING;
}

export function copyIgnored(root: string, dir: string, paths: string[]): void {
  for (const path of paths) {
    // A file of a nested repository needs the files that it imports in turn.
    const owner = pathWithin(root, worktreeAround(join(root, path)) ?? root);
    if (owner !== undefined && !existsSync(join(dir, owner)))
      cpSync(join(root, owner), join(dir, owner), {
        recursive: true,
        verbatimSymlinks: true,
        filter: (each) => !/^\.(git|oguard)$/.test(basename(each)) && (statsOf(each)?.isSymbolicLink() || isReadable(each)),
      });
    if (existsSync(join(root, path)) && !existsSync(join(dir, path)))
      cpSync(join(root, path), join(dir, path), { recursive: true, dereference: true, filter: (each) => isReadable(each) });
  }
}
