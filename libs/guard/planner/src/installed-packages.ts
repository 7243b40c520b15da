// When a copy of another tree may use the packages that are installed for the working tree.
import { posix } from 'node:path';
import type { TreeId } from '@oguard/model';
import { usesPlugAndPlay } from '@oguard/os';
import { LOCKFILES } from '@oguard/util';
import type { Inspection } from './input.ts';

/** A past commit that leaves its lockfile alone can be compared with its parent on other packages, though not exactly. */
export function mayRunOnInstalled(inspection: Inspection): boolean {
  const { commit, analysis, subject, root } = inspection;
  return (
    commit !== undefined &&
    !usesPlugAndPlay(root) &&
    !canBorrow(inspection, subject.id) &&
    !analysis.changes.some(({ role }) => role === 'lockfile')
  );
}

/** The installed packages stand for a tree's own only while its lockfiles are the working tree's. */
export function canBorrow({ trees, worktree, root, analysis }: Inspection, tree: TreeId): boolean {
  const [installed, wanted] = [trees.list(worktree).files, trees.list(tree).files];
  const folders = analysis.model.projects
    .filter((project) => project.root === '.' || project.holdsMembers || !installed.has('package.json'))
    .map((project) => project.root);
  const lockfiles = folders.flatMap((folder) => LOCKFILES.map((name) => posix.join(folder, name)));
  return !usesPlugAndPlay(root) && lockfiles.every((path) => !wanted.has(path) || wanted.get(path) === installed.get(path));
}
