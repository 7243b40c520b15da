import { resolve } from 'node:path';
import {
  activeSession,
  baselineFor,
  loadPolicy,
  parentOf,
  provisionsOf,
  readContract,
  reviewedBase,
  signedApprovals,
  withCommandLimits,
} from '@oguard/contract';
import { openingOf } from '@oguard/conversation';
import { addIgnoredFiles, commonAncestor, mergeHeads, resolveRevision } from '@oguard/git';
import { Analysis, openWorkspace } from '@oguard/impact';
import { lenderOf } from '@oguard/javascript';
import type { Baseline, Decision, Mode, Session, Shard } from '@oguard/model';
import { workDirOf } from '@oguard/os';
import { checksNamedBy, temporaryCopy, type Inspection } from '@oguard/planner';
import { findingId } from '@oguard/util';
import type { Repository } from '../repository.ts';
import { loadPlugins } from './plugins.ts';
import { takenIn } from './taken-in.ts';
import { termsFor, withPolicy } from './terms.ts';

export interface Question {
  /** Relative paths in the request are from here. */
  cwd: string;
  mode: Mode;
  base?: string | undefined;
  contract?: string | undefined;
  /** Judge the index alone. */
  staged?: boolean | undefined;
  /** Judge a past commit. */
  commit?: string | undefined;
  /** Ids of findings that a maintainer approved. */
  approved?: string[] | undefined;
  /** The conversation that a hook asks for. With no session, the change is what it did. */
  conversation?: string | undefined;
  /** Compare with this, whatever else would be the baseline. */
  since?: Baseline;
  /** No verdict follows, so an empty change is no mistake. */
  forReading?: boolean;
  /** Run and judge only this share of the checks. */
  shard?: Shard | undefined;
  /** Judge by this session, from its own baseline, though it may be closed. */
  asSession?: Session;
}

export async function inspect(repository: Repository, question: Question): Promise<Inspection> {
  const { root, trees, store } = repository;
  const session = question.asSession ?? activeSession(root, store);
  const declared =
    question.contract === undefined ? undefined : await readContract(resolve(question.cwd, question.contract), question.contract);
  const worktree = trees.worktree();
  const past = question.commit === undefined ? undefined : resolveRevision(root, question.commit);
  const subject = trees.list(past?.tree ?? (question.staged ? trees.staged() : worktree));
  const base = question.asSession ? '' : (question.base ?? process.env.NX_BASE);
  const opening =
    question.conversation && !session ? openingOf(trees, store.conversations.get(question.conversation)) : undefined;
  const chosen = past
    ? (question.base && commonAncestor(root, resolveRevision(root, question.base).commit, past.commit)) ||
      parentOf(trees, past.commit)
    : (question.since ??
      baselineFor(
        trees,
        { base, session, contract: declared?.baseline, opening },
        question.forReading || question.conversation ? undefined : subject.id,
      ));
  const baseline = { ...chosen, tree: trees.whole(chosen.tree) };
  const lender = lenderOf(root, subject);
  const dir = subject.id === worktree && !lender ? root : temporaryCopy(repository, subject.id);
  if (subject.id === worktree && lender) addIgnoredFiles(trees, worktree, dir);
  const changes = trees.changes(baseline.tree, subject.id);

  const sides = { dir, trees, store, changes, baseline: trees.list(baseline.tree) };
  const approvals = await signedApprovals({ ...sides, subject });
  const granted = (ids: string[]): [string, Decision][] => ids.map((id) => [id, 'approved']);
  const decisions = new Map([
    ...granted([...approvals.files.keys()]),
    ...store.findings.decisions(),
    ...granted(question.approved ?? []),
  ]);
  const terms = await termsFor({ session, declared, decisions, dir, changes: base || past ? changes : [] });
  const isApproved = (identity: string): boolean => decisions.get(findingId('policy.loosened', identity)) === 'approved';
  const policy = await loadPolicy({
    ...sides,
    subject,
    named: [...checksNamedBy(terms.contract).keys()],
    isApproved,
  });
  // A session's baseline, or a merge base, moves with a merge already.
  const isTakenIn = takenIn(trees, subject, session || base || past ? [] : mergeHeads(root));
  const checks = provisionsOf(policy.provisions, 'check');
  const plugins = await loadPlugins(repository, policy.provisions, { ...sides, subject, isApproved, isTakenIn });
  const workspace = openWorkspace({
    dir,
    tree: subject,
    trees,
    workDir: workDirOf(trees.root),
    memos: store.memos,
    checks,
    plugins: plugins.loaded,
  });
  const adapter = withCommandLimits(workspace, policy.provisions);
  const analysis = await Analysis.of({ ...sides, tree: subject, adapter });
  return {
    ...repository,
    ...policy,
    ...terms,
    loosened: policy.loosened.filter(({ file }) => !isTakenIn(file)),
    isTakenIn,
    contract: withPolicy(terms.contract, policy.provisions, analysis),
    // A verdict on a past commit, or on a share of the checks, says nothing about where the session stands.
    session: past || question.shard ? undefined : terms.session,
    mode: question.mode,
    baseline,
    reviewedTree: reviewedBase(root, base ? baseline : undefined)?.tree,
    worktree,
    subject,
    dir,
    lender,
    commit: past?.commit,
    decisions,
    signedFiles: approvals.files,
    notes: approvals.refused,
    expires:
      policy.signed?.expires !== undefined ||
      approvals.files.size > 0 ||
      plugins.failed.length > 0 ||
      plugins.loaded.some(({ capabilities }) => capabilities.length > 0),
    plugins,
    adapter,
    analysis,
  };
}
