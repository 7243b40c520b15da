// Chooses the tree that a change is compared with.
import { git, head, mergeBase, resolveRevision, tryGit, type Trees } from '@oguard/git';
import type { Baseline, Session, TreeId } from '@oguard/model';
import { isCi } from '@oguard/os';
import { GuardError } from '@oguard/util';
import { withUpstream } from './upstream.ts';

/** A baseline as a contract or `--baseline` writes it. */
export function resolveBaseline(trees: Trees, written = 'HEAD'): Baseline {
  const revision = written.replace(/^git:\s*/i, '');
  // In other letters, the word may be the name of a branch or a tag.
  const isRef = (): boolean => tryGit(trees.root, ['rev-parse', '--quiet', '--verify', revision]).ok;
  const isWorktree = revision === 'worktree' || (revision.toLowerCase() === 'worktree' && !isRef());
  return isWorktree ? { ...head(trees.root), tree: trees.worktree() } : resolveRevision(trees.root, revision);
}

export interface BaselineSources {
  base: string | undefined;
  session: Session | undefined;
  contract: string | undefined;
  /** Where a conversation with no session began. */
  opening?: Baseline | undefined;
}

/** The more explicit source wins. */
export function baselineFor(
  trees: Trees,
  { base = process.env.NX_BASE, session, contract, opening }: BaselineSources,
  subject: TreeId | undefined,
): Baseline {
  if (base) return mergeBase(trees.root, base);
  if (session) {
    if (trees.exists(session.baseline.tree)) return withUpstream(trees, session);
    throw new GuardError(
      'baseline-lost',
      `The baseline of session ${session.id} is no longer in this repository.`,
      'Check with --base REV, or start again with --replace.',
    );
  }
  if (/^(git:\s*)?worktree$/.test(contract ?? '')) {
    throw new GuardError(
      'usage',
      'A `worktree` baseline would compare the tree with itself.',
      'Open a session before editing, with `oguard start --contract FILE`, or give --base REV.',
    );
  }
  if (opening && contract === undefined) return opening;
  const baseline = resolveBaseline(trees, contract);
  if (isCi() && trees.whole(baseline.tree) === subject && /^(git:\s*)?HEAD$/.test(contract ?? 'HEAD')) {
    throw new GuardError(
      'no-baseline',
      'In CI the tree is clean and no base was given, so there would be nothing to check.',
      'Name the branch that this change goes into: oguard check --mode final --base origin/main',
    );
  }
  return baseline;
}

/** What a commit is compared with: its first parent, or nothing if it has none. */
export function parentOf(trees: Trees, commit: string): Baseline {
  // A shallow clone hides its oldest commit's parents from everything but the raw object.
  const parent = /^parent (\w+)/m.exec(git(trees.root, ['cat-file', 'commit', commit]).split('\n\n')[0]!)?.[1];
  return parent ? resolveRevision(trees.root, parent) : { commit: trees.empty(), tree: trees.empty() };
}
