// When a copy of another tree may use the packages that are installed for the working tree.
import { posix } from 'node:path';
import type { TreeId } from '@oguard/model';
import { usesPlugAndPlay } from '@oguard/os';
import { LOCKFILES } from '@oguard/util';
import type { PlanInput } from './input.ts';

type Checkout = Pick<PlanInput, 'repository' | 'change' | 'analysis'>;

/** A past commit that leaves its lockfile alone can be compared with its parent on other packages, though not exactly. */
export function mayRunOnInstalled(input: Checkout): boolean {
  const { repository, change, analysis } = input;
  return (
    change.commit !== undefined &&
    !usesPlugAndPlay(repository.root) &&
    !canBorrow(input, change.subject.id) &&
    !analysis.changes.some(({ role }) => role === 'lockfile')
  );
}

/** The installed packages stand for a tree's own only while its lockfiles are the working tree's. */
export function canBorrow({ repository: { root, trees }, change, analysis }: Checkout, tree: TreeId): boolean {
  const [installed, wanted] = [trees.list(change.worktree).files, trees.list(tree).files];
  const folders = analysis.model.projects
    .filter((project) => project.root === '.' || project.holdsMembers || !installed.has('package.json'))
    .map((project) => project.root);
  const lockfiles = folders.flatMap((folder) => LOCKFILES.map((name) => posix.join(folder, name)));
  return !usesPlugAndPlay(root) && lockfiles.every((path) => !wanted.has(path) || wanted.get(path) === installed.get(path));
}
