// What the planner is given.
import type { Analysis } from '@oguard/impact';
import type { Baseline, Contract, Decision, Mode, Provision, Tree, TreeId, Workspace } from '@oguard/model';
import type { DescribedPlugin } from '@oguard/plugins';
import type { Repository } from '@oguard/store';

/** The two sides of the change under judgement. */
export interface ChangeSet {
  baseline: Baseline;
  /** What is judged: the working tree, the index or a past commit. */
  subject: Tree;
  /** Where the subject is on disk. */
  dir: string;
  worktree: TreeId;
  /** Set when the subject is a past commit. */
  commit: string | undefined;
  /** The other checkout whose packages this worktree uses. Its checks then run in a copy. */
  lender: string | undefined;
  /** In CI, the tree of the base branch, whose steps need no approval. */
  reviewedTree: TreeId | undefined;
}

export type PolicyPlugin = DescribedPlugin & Pick<Provision, 'from'>;

/** The part of the policy that bears on a plan. */
interface PlanPolicy {
  provisions: Provision[];
  plugins: { loaded: PolicyPlugin[] };
}

export interface PlanInput {
  repository: Repository;
  mode: Mode;
  contract: Contract;
  policy: PlanPolicy;
  /** What people approved or rejected, by finding id. */
  decisions: Map<string, Decision>;
  change: ChangeSet;
  workspace: Workspace;
  /** The impact: the changed files, and all that they reach. */
  analysis: Analysis;
}
