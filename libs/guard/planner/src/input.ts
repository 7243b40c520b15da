import type { PolicyInForce } from '@oguard/contract';
import type { Analysis } from '@oguard/impact';
import type {
  Baseline,
  Contract,
  Decision,
  Mode,
  Observation,
  Obstacle,
  Provision,
  Request,
  Session,
  Tree,
  TreeId,
  Workspace,
} from '@oguard/model';
import type { DescribedPlugin, PluginEdit } from '@oguard/plugins';
import type { Repository } from '@oguard/store';

export interface Terms {
  contract: Contract;
  requests: Request[];
  /** The session that the verdict is about. Undefined when a file's contract is judged instead. */
  session: Session | undefined;
  /** The session that the contract came from, here or on another machine. */
  sessionId: string | null;
  /** The files that the contract came from. */
  contractFiles: string[];
}

export interface Plugins {
  loaded: (DescribedPlugin & Pick<Provision, 'from'>)[];
  failed: Obstacle[];
  edits: (PluginEdit & { id: string })[];
}

/** The change, its contract, and where it stands in the repository. */
export interface Inspection extends Repository, PolicyInForce, Terms {
  mode: Mode;
  baseline: Baseline;
  /** In CI, the tree of the base branch, whose steps run unasked. */
  reviewedTree: TreeId | undefined;
  worktree: TreeId;
  /** What is judged, and where it is on disk. */
  subject: Tree;
  dir: string;
  /** The other checkout whose packages this worktree uses. Its checks then run in a copy. */
  lender: string | undefined;
  commit: string | undefined;
  decisions: Map<string, Decision>;
  /** The signed approvals among those, as files by id. */
  signedFiles: Map<string, string>;
  /** Findings about the guard's own inputs. */
  notes: Observation[];
  /** Its terms may change though no file does: a signature runs out, or a plugin looks elsewhere. */
  expires: boolean;
  /** Whether a changed file is just as a merge or a submodule's upstream has it. It is tested, and its text is not judged. */
  isTakenIn(this: void, path: string): boolean;
  plugins: Plugins;
  adapter: Workspace;
  analysis: Analysis;
}
