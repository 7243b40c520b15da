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
export const canBorrow = (input: Checkout, tree: TreeId): boolean =>
  !usesPlugAndPlay(input.repository.root) && otherLockfiles(input, tree).length === 0;

/** Whether the working tree's lockfiles hold all that a tree's do, and differ only by holding more. */
export function onlyGainedPackages(input: Checkout, tree: TreeId): boolean {
  const { root, trees } = input.repository;
  const onlyGained = (path: string): boolean => {
    const [before, now] = [tree, input.change.worktree].map((id) => trees.read(id, path));
    return before !== undefined && now !== undefined && holdsInOrder(lockedLines(now), lockedLines(before));
  };
  return !usesPlugAndPlay(root) && otherLockfiles(input, tree).every(onlyGained);
}

/** A tree's lockfiles that are not the working tree's. */
function otherLockfiles({ repository: { trees }, change, analysis }: Checkout, tree: TreeId): string[] {
  const [installed, wanted] = [trees.list(change.worktree).files, trees.list(tree).files];
  const folders = analysis.model.projects
    .filter((project) => project.root === '.' || project.holdsMembers || !installed.has('package.json'))
    .map((project) => project.root);
  const lockfiles = folders.flatMap((folder) => LOCKFILES.map((name) => posix.join(folder, name)));
  return lockfiles.filter((path) => wanted.has(path) && wanted.get(path) !== installed.get(path));
}

/** Without what changes in an old package's entry when a new one needs it too: npm's flags, and the ranges that head Yarn's. */
const lockedLines = (text: string): string[] =>
  text
    .split(/\r?\n/)
    .filter((line) => !/^\s*"?(dev|devOptional|optional|peer)"?: true/.test(line))
    .map((line) => line.replace(/,$| \{\}$/, '').replace(/^"?(@?[^\s@"]+)@.*:$/, '$1'));

function holdsInOrder(all: string[], wanted: string[]): boolean {
  let found = 0;
  for (const line of all) if (line === wanted[found]) found++;
  return found === wanted.length;
}
