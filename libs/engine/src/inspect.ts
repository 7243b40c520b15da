import { join, resolve } from 'node:path';
import { activeSession, baselineFor, DISCOVERY, loadPolicy, readContract, type PolicyInForce } from '@oguard/contract';
import { Analysis } from '@oguard/impact';
import {
  POLICY_PATH,
  type Baseline,
  type Contract,
  type Mode,
  type RepositoryAdapter,
  type Session,
  type Tree,
  type TreeId,
} from '@oguard/model';
import { copyTree, lendPackages, makeTemporaryDir, readText, removeDir } from '@oguard/system';
import { findingId } from '@oguard/verdict';
import { JavaScriptAdapter } from '@oguard/workspace';
import type { Repository } from './repository.ts';

export interface Question {
  /** Relative paths in the request are from here. */
  cwd: string;
  mode: Mode;
  base?: string | undefined;
  contract?: string | undefined;
  /** Judge the index alone. */
  staged?: boolean | undefined;
  /** Ids of findings that a maintainer approved. */
  approved?: string[] | undefined;
}

/** The change, its contract, and where it stands in the repository. */
export interface Inspection extends Repository, PolicyInForce {
  mode: Mode;
  session: Session | undefined;
  contract: Contract;
  baseline: Baseline;
  worktree: TreeId;
  /** What is judged, and where it is on disk. */
  subject: Tree;
  dir: string;
  decisions: Map<string, 'approved' | 'rejected'>;
  adapter: RepositoryAdapter;
  analysis: Analysis;
}

export async function inspect(repository: Repository, question: Question): Promise<Inspection> {
  const { root, trees, store } = repository;
  const session = activeSession(root, store);
  const declared =
    question.contract === undefined ? undefined : await readContract(resolve(question.cwd, question.contract), question.contract);
  const worktree = trees.worktree();
  const subject = trees.list(question.staged ? trees.staged() : worktree);
  const baseline = baselineFor(trees, { base: question.base, session, contract: declared?.baseline }, subject.id);
  const dir = subject.id === worktree ? root : temporaryCopy(repository, subject.id);

  const decisions = new Map([...store.findings.decisions(), ...(question.approved ?? []).map((id) => [id, 'approved'] as const)]);
  const isApproved = (identity: string): boolean => decisions.get(findingId('policy.loosened', identity)) === 'approved';
  const { policy, loosened } = await loadPolicy(trees, readText(join(dir, POLICY_PATH)), baseline.tree, isApproved);
  const adapter = new JavaScriptAdapter({ dir, tree: subject, trees, store, policy });
  const analysis = await Analysis.of({
    dir,
    tree: subject,
    baseline: trees.list(baseline.tree),
    changes: trees.changes(baseline.tree, subject.id),
    trees,
    store,
    adapter,
  });
  const contract = declared?.contract ?? session?.contract ?? DISCOVERY;
  // A verdict on another contract says nothing about the session.
  return {
    ...repository,
    mode: question.mode,
    session: declared ? undefined : session,
    contract,
    baseline,
    worktree,
    subject,
    dir,
    decisions,
    policy,
    loosened,
    adapter,
    analysis,
  };
}

function temporaryCopy({ trees }: Repository, tree: TreeId): string {
  const dir = makeTemporaryDir();
  process.on('exit', () => removeDir(dir));
  copyTree(trees, tree, dir);
  lendPackages(trees, tree, dir);
  return dir;
}
