// Which two trees a question is about.
import { baselineFor, parentOf, reviewedBase } from '@oguard/contract';
import { baselineOfWork } from '@oguard/conversation';
import { addIgnoredFiles, commonAncestor, mergeHeads, resolveRevision, type Trees } from '@oguard/git';
import { lenderOf } from '@oguard/javascript';
import type { Baseline, Change } from '@oguard/model';
import { temporaryCopy, type ChangeSet } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import type { Declared } from './declared.ts';
import type { Question } from './question.ts';
import { takenIn } from './taken-in.ts';

export interface InspectedChange extends ChangeSet {
  files: Change[];
  /** The caller named a base or a past commit, as CI does. */
  isNamed: boolean;
  /** Whether a changed file is just as a merge or a submodule's upstream has it. It is tested, and its text is not judged. */
  isTakenIn(this: void, path: string): boolean;
}

export function findChange({ root, trees, store }: Repository, question: Question, { session, file }: Declared): InspectedChange {
  const worktree = trees.worktree();
  const past = question.commit === undefined ? undefined : resolveRevision(root, question.commit);
  const subject = trees.list(past?.tree ?? (question.staged ? trees.staged() : worktree));
  const conversation = question.conversation && !session ? store.conversations.get(question.conversation) : undefined;
  const opening = baselineOfWork(trees, question.work === 'earlier' ? conversation?.earlier : conversation?.opening);
  const base = question.asSession || opening ? '' : (question.base ?? process.env.NX_BASE);
  const mustDiffer = question.forReading || question.conversation ? undefined : subject.id;
  const chosen = past
    ? baselineOfCommit(trees, past.commit, question.base)
    : (question.since ?? baselineFor(trees, { base, session, contract: file?.baseline, opening }, mustDiffer));
  const baseline = { ...chosen, tree: trees.whole(chosen.tree) };

  const lender = lenderOf(root, subject);
  const dir = subject.id === worktree && !lender ? root : temporaryCopy(trees, subject.id);
  if (subject.id === worktree && lender) addIgnoredFiles(trees, worktree, dir);
  const isNamed = Boolean(base) || past !== undefined;
  return {
    baseline,
    subject,
    dir,
    worktree,
    commit: past?.commit,
    lender,
    reviewedTree: reviewedBase(root, base ? baseline : undefined)?.tree,
    files: trees.changes(baseline.tree, subject.id),
    isNamed,
    // A session's baseline, or a merge base, moves with a merge already.
    isTakenIn: takenIn(trees, subject, session || isNamed ? [] : mergeHeads(root)),
  };
}

function baselineOfCommit(trees: Trees, commit: string, base: string | undefined): Baseline {
  const fork = base ? commonAncestor(trees.root, resolveRevision(trees.root, base).commit, commit) : undefined;
  return fork ?? parentOf(trees, commit);
}
