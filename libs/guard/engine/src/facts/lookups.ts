// Answers the verdict's questions that need the disk, git or the store. Nothing is read until it is asked for.
import { isNewlyRequired, ownersOf, readOwners } from '@oguard/drift';
import { reproduceLine } from '@oguard/javascript';
import { isEnvFileName, maskerOf, type Masker } from '@oguard/masking';
import type { Lookups } from '@oguard/verdict';
import type { ChangeSet, ChangeText } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import type { Terms } from '../inspection/terms.ts';
import { approvalsOf } from './approvals.ts';
import { consumersOf } from './boundaries.ts';
import { testReach } from './test-reach.ts';

export function lookupsFor(repository: Repository, change: ChangeSet, terms: Terms, { diff, drift }: ChangeText): Lookups {
  const { root, trees } = repository;
  const envFiles = diff.analysis.changes.map(({ path }) => path).filter(isEnvFileName);
  let owners: ReturnType<typeof readOwners> | undefined;
  let masker: Masker | undefined;
  return {
    ...testReach(repository, diff.analysis, change.baseline.tree),
    approvals: approvalsOf(repository, change, terms),
    consumersOf: (boundary) => consumersOf(diff, boundary),
    ownersOf(path) {
      owners ??= readOwners(diff);
      return ownersOf(owners, path);
    },
    isNewlyRequired: (name) => isNewlyRequired(diff, name),
    isInGitDiff: (path) => [...trees.seen.trees.keys()].every((submodule) => !path.startsWith(`${submodule}/`)),
    reproduceLine: (check, build) => reproduceLine(root, check, build),
    mask(text) {
      masker ??= maskerOf(root, { secrets: drift.secrets, envFiles });
      return masker.text(text);
    },
  };
}
