import { providerOf } from '@oguard/checks';
import { LOCKFILES, unique, type Job, type Trial, type TreeId } from '@oguard/model';
import { batchTrials } from '@oguard/planner';
import { cores, digest, usesPlugAndPlay } from '@oguard/system';
import type { Inspection } from './inspect.ts';

export function jobsFor(inspection: Inspection, trials: Trial[], cache: boolean): Job[] {
  const { store, mode, subject, worktree } = inspection;
  return batchTrials(trials, mode, cores(), (id) => store.results.lastDuration(id)).map(({ trials: batch, priority }) => {
    const { check, repeat } = batch[0];
    // APIs are compared in git's objects, and need no copy.
    const tree = batch[0].tree ?? (subject.id === worktree || check.command.kind === 'api' ? undefined : subject.id);
    const units = batch.map(({ key, files, check: { id } }) => ({ key, files, checkId: id }));
    return {
      key: digest(units.map((unit) => unit.key).toSorted()),
      command: check.command,
      line: providerOf(check.command).line(
        check.command,
        units.flatMap((unit) => unit.files),
      ),
      units,
      builds: check.builds,
      worktree,
      copy: tree && {
        tree,
        ignored: unique(batch.flatMap((trial) => trial.check.footprint.ignored)),
        // Boundaries are about the repository's own files.
        borrowsPackages:
          check.command.kind === 'boundary' || canBorrow(inspection, tree) || (mayRunOnInstalled(inspection) && 'as-last-resort'),
      },
      cache: cache && !repeat,
      reuseBuilds: cache,
      priority,
      group: check.sequential ? check.command.id : undefined,
    };
  });
}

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

/** The installed packages stand for a tree's own only while its lockfile is the working tree's. */
function canBorrow({ trees, worktree, root }: Inspection, tree: TreeId): boolean {
  const [installed, wanted] = [trees.list(worktree).files, trees.list(tree).files];
  return !usesPlugAndPlay(root) && LOCKFILES.every((name) => !wanted.has(name) || wanted.get(name) === installed.get(name));
}
