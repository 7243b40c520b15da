// The tree that a conversation's work is compared with.
import { currentBranch, head, isAncestor, reflog, resolveRevision, type Trees } from '@oguard/git';
import type { Baseline, Opening, TreeId } from '@oguard/model';

type Reflog = ReturnType<typeof reflog>;

const COMMITTED = /^(commit( \(amend\))?|cherry-pick|revert|am):/;
const LEFT_BRANCH = /^checkout: moving from (\S+) to /;

/** The files as they would be now without the work since an opening. Undefined if its tree is gone. */
export function baselineOfWork(trees: Trees, opening: Opening | undefined): Baseline | undefined {
  if (!opening || !trees.exists(opening.baseline.tree)) return undefined;
  const { commit, tree } = afterGitCommands(trees, opening);
  const own = new Set(opening.ownFiles);
  const others = (opening.othersFiles ?? []).filter((path) => !own.has(path));
  return { commit, tree: others.length > 0 ? trees.overlay(tree, trees.worktree(), others) : tree };
}

/** A commit is part of the work. What a switch, a pull or a stash brings or takes away is not. */
function afterGitCommands(trees: Trees, { baseline, at }: Opening): Baseline {
  const { root } = trees;
  const current = head(root);
  const moves = current.commit === baseline.commit ? undefined : movesSince(root, baseline, at);
  const hasMoved = moves !== undefined && !areOnlyCommits(moves);
  const hasStashed = reflog(root, 'refs/stash').some(({ time }) => time >= Math.floor(at / 1000));
  if (!hasMoved && !hasStashed) return baseline;

  const committed = resolveRevision(root, baseline.commit);
  const base = hasMoved ? { ...current, tree: withoutOwnCommits(trees, current.tree, moves) } : committed;
  const [found, now] = [trees.list(baseline.tree).files, trees.list(trees.worktree()).files];
  const [oldBase, newBase] = [trees.list(committed.tree).files, trees.list(base.tree).files];
  const isBuiltOn = (path: string): boolean =>
    !hasStashed && oldBase.get(path) === newBase.get(path) && now.get(path) !== newBase.get(path);
  const usersEdits = pathsBetween(trees, committed.tree, baseline.tree).filter(
    (path) => found.get(path) === now.get(path) || isBuiltOn(path),
  );
  return { ...base, tree: trees.overlay(base.tree, baseline.tree, usersEdits) };
}

const pathsBetween = (trees: Trees, one: TreeId, other: TreeId): string[] =>
  trees.changes(one, other).flatMap(({ path, from }) => (from === undefined ? path : [path, from]));

/** HEAD's reflog back to the opening, whose own entry comes last. It is empty if the log does not reach that far. */
function movesSince(root: string, baseline: Baseline, at: number): Reflog {
  const log = reflog(root, 'HEAD');
  return log.slice(0, log.findIndex(({ commit, time }) => commit === baseline.commit && time <= at / 1000) + 1);
}

const areOnlyCommits = (moves: Reflog): boolean =>
  moves.length > 0 &&
  moves.slice(0, -1).every(({ subject, commit }, index) => COMMITTED.test(subject) || commit === moves[index + 1]!.commit);

/** Takes back, newest first, the commits that were made here and that HEAD still has, rebased or not. */
function withoutOwnCommits(trees: Trees, tip: TreeId, moves: Reflog): TreeId {
  const { root } = trees;
  const here = currentBranch(root);
  let tree = tip;
  let branch = here;
  for (const [index, { subject, commit }] of moves.slice(0, -1).entries()) {
    branch = LEFT_BRANCH.exec(subject)?.[1] ?? branch;
    if (!COMMITTED.test(subject) || (branch !== here && !isAncestor(root, commit, 'HEAD'))) continue;
    const before = resolveRevision(root, moves[index + 1]!.commit).tree;
    tree = trees.overlay(tree, before, pathsBetween(trees, before, resolveRevision(root, commit).tree));
  }
  return tree;
}
