// Where a job runs: in the working tree, or in a copy of some tree.
import type { Job } from '@oguard/model';
import { usesPlugAndPlay } from '@oguard/os';
import { digest, unique } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import { canBorrow, mayRunOnInstalled, onlyGainedPackages } from '../installed-packages.ts';
import type { Batch } from './batches.ts';

/** Builds get a copy of their own, with the ignored files and git's history, since they may write anywhere in it. */
const FOR_BUILDS = digest('builds');

/** The copy that stands in for a worktree has all that the worktree has. */
const FOR_WORKTREE = digest('worktree');

type Place = Pick<PlanInput, 'repository' | 'change' | 'analysis'>;

/** With no `copy`, the job runs in the working tree. It moves to the `spare` if one of its builds would do harm there. */
export function copiesFor(input: Place, requests: Batch['requests']): Pick<Job, 'copy' | 'spare'> {
  const { subject, worktree, baseline, lender } = input.change;
  const [first] = requests;
  const { command, builds } = first.check;
  const isBuild = command.kind === 'build';
  const fixesFiles = !isBuild && command.editsFiles === true;
  // Another checkout's packages would lead to that checkout's code. Other languages do not use them.
  const replacesWorktree = lender !== undefined && !first.tree && subject.id === worktree && !command.provided;
  const inPlace =
    subject.id === worktree && !fixesFiles && !replacesWorktree && (!isBuild || usesPlugAndPlay(input.repository.root));
  // APIs are compared in git's objects, and need no copy.
  const tree = first.tree ?? (inPlace || command.kind === 'api' ? undefined : subject.id);
  const ignored = unique(requests.flatMap(({ check }) => check.footprint.ignored));

  if (!tree) {
    if (builds.length === 0) return {};
    return { spare: { tree: worktree, withIgnoredFiles: FOR_BUILDS, ignored, borrowsPackages: canBorrow(input, worktree) } };
  }
  const mayFallBack = mayRunOnInstalled(input) || (first.allowsAddedPackages === true && onlyGainedPackages(input, tree));
  const isComparison = first.tree !== undefined && !first.hasTodaysCode;
  return {
    copy: {
      tree,
      owner: fixesFiles ? first.key : undefined,
      withIgnoredFiles: isBuild ? FOR_BUILDS : replacesWorktree ? FOR_WORKTREE : first.withIgnoredFiles,
      ignored,
      comparedWith: isComparison ? { baseline, holdsRecent: first.withIgnoredFiles !== undefined } : undefined,
      // Boundaries are about the repository's own files.
      borrowsPackages: command.kind === 'boundary' || canBorrow(input, tree) || (mayFallBack && 'as-last-resort'),
    },
  };
}
