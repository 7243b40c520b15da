// Answers the verdict's questions that need the disk, git or the store. Nothing is read until it is asked for.
import { ownersOf, readOwners } from '@oguard/drift';
import { reproduceLine } from '@oguard/javascript';
import { isEnvFileName, maskerOf, type Masker } from '@oguard/masking';
import type { Lookups } from '@oguard/verdict';
import type { Inspection } from '../inspection/inspect.ts';
import type { InspectedPlan } from '../pipeline/plan.ts';
import { approvalsOf } from './approvals.ts';
import { consumersOf } from './boundaries.ts';
import { testReach } from './test-reach.ts';

export function lookupsFor(inspection: Inspection, { diff, drift }: InspectedPlan): Lookups {
  const { root, trees } = inspection.repository;
  const envFiles = inspection.analysis.changes.map(({ path }) => path).filter(isEnvFileName);
  let owners: ReturnType<typeof readOwners> | undefined;
  let masker: Masker | undefined;
  return {
    ...testReach(inspection),
    approvals: approvalsOf(inspection),
    consumersOf: (change) => consumersOf(diff, change),
    ownersOf(path) {
      owners ??= readOwners(diff);
      return ownersOf(owners, path);
    },
    isInGitDiff: (path) => [...trees.seen.trees.keys()].every((submodule) => !path.startsWith(`${submodule}/`)),
    reproduceLine: (check, build) => reproduceLine(root, check, build),
    mask(text) {
      masker ??= maskerOf(root, { secrets: drift.secrets, envFiles });
      return masker.text(text);
    },
  };
}
