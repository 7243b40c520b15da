// Finds the installed packages that serve a worktree. One that an agent made often has none of its own.
import { existsSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { commonDirOf, gitDirOf, isCacheName, siblingWorktrees, worktreeAround } from '@oguard/git';
import type { Tree } from '@oguard/model';
import { entriesIn, noteRead, pathWithin, readText } from '@oguard/os';
import { baseName, LOCKFILES, unique } from '@oguard/util';

/** The folders that may have a `node_modules`. */
export const packageFolders = (tree: Tree): string[] =>
  unique([
    '.',
    ...[...tree.files.keys()]
      .filter((path) => /^(package|project)\.json$/.test(baseName(path)))
      .map((path) => posix.dirname(path)),
  ]);

/** A runner may make `node_modules` for its cache alone. */
const holdsPackages = (folder: string): boolean =>
  entriesIn(noteRead(join(folder, 'node_modules'))).some(({ name }) => !isCacheName(name));

/**
 * The other checkout whose packages a linked worktree depends on. A command that ran in place would take the workspace's
 * own packages from that checkout and write its caches there, so such a worktree is checked in a copy.
 */
export function lenderOf(root: string, tree: Tree): string | undefined {
  if (gitDirOf(root) === commonDirOf(root)) return undefined;
  const folders = packageFolders(tree);
  const others = siblingWorktrees(root);
  const installed = folders.filter((folder) => holdsPackages(join(root, folder)));
  for (const folder of installed) {
    const lender = linkTargets(join(root, folder, 'node_modules'))
      .map((target) => (pathWithin(root, target) === undefined ? worktreeAround(target) : undefined))
      .find((owner) => owner !== undefined && others.includes(owner));
    if (lender) return lender;
  }
  if (installed.length > 0) return undefined;

  const lockfiles = folders
    .flatMap((folder) => LOCKFILES.map((name) => posix.join(folder, name)))
    .filter((path) => tree.files.has(path));
  const hasSameLockfiles = (other: string): boolean =>
    lockfiles.every((path) => readText(join(other, path)) === readText(join(root, path)));
  const stocked = others.filter((other) => folders.some((folder) => holdsPackages(join(other, folder))));
  // Node finds the packages of a checkout around the worktree, whatever the lockfile says.
  return stocked.find((other) => pathWithin(other, root) !== undefined) ?? stocked.find(hasSameLockfiles);
}

/** Where a `node_modules` really is, and where its links lead. */
function linkTargets(folder: string): string[] {
  const linksIn = (parent: string): string[] =>
    entriesIn(parent).flatMap((entry) => {
      const path = join(parent, entry.name);
      if (entry.isSymbolicLink()) return existsSync(path) ? [realpathSync(path)] : [];
      return entry.name.startsWith('@') ? linksIn(path) : [];
    });
  return [realpathSync(folder), ...linksIn(folder)];
}

/** One `node_modules` for a copy. */
export interface PackageSource {
  /** Its place in the copy. */
  path: string;
  /** Where it really is. */
  from: string;
}

/** The packages that serve a tree, and the checkouts that their links may lead into, the innermost first. */
export interface Packages {
  sources: PackageSource[];
  checkouts: string[];
}

export function findPackages(root: string, tree: Tree, lender: string | undefined): Packages {
  const owners = lender === undefined ? [root] : [root, lender];
  // The lender's packages may be borrowed in turn.
  const checkouts = [root, ...(lender === undefined ? [] : siblingWorktrees(root))].toSorted((a, b) => b.length - a.length);
  const sources = packageFolders(tree).flatMap((folder) => {
    const path = posix.join(folder, 'node_modules');
    const owner = owners.find((each) => holdsPackages(join(each, folder))) ?? root;
    return existsSync(join(owner, path)) ? [{ path, from: realpathSync(join(owner, path)) }] : [];
  });
  return { sources, checkouts };
}
