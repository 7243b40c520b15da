// Moves a session's baseline past what was merged or rebased in.
import { commitsIn, commonAncestor, lookUp, mergeHeads, pathsChangedBy, reflog, resolveRevision, type Trees } from '@oguard/git';
import type { Baseline, Session } from '@oguard/model';
import { unique } from '@oguard/util';

const MADE_HERE = /^(commit|cherry-pick|revert|am)\b|\((pick|reword|edit|squash|fixup|continue|merge)\)|: Merge made by/;
const CHECKED_OUT = /^checkout: moving from (\S+) to (\S+)/;
const TAKEN_IN = /^(merge|pull|rebase|commit \(merge\))/;

/**
 * A session's baseline, moved on by what was merged or rebased in from upstream. Only HEAD's reflog tells
 * those commits from this worktree's own, so without one every commit counts as part of the change.
 */
export function withUpstream(trees: Trees, { baseline, head, startedAt, branch, olderBranches }: Session): Baseline {
  const { root } = trees;
  const merging = mergeHeads(root);
  if (merging.length === 0 && lookUp(root, 'HEAD')?.commit === head) return baseline;
  const arrived = commitsIn(root, [...merging, 'HEAD'], [head, baseline.commit]);
  const log = arrived.length > 0 ? reflog(root, 'HEAD') : [];
  const tookIn = log.some(({ subject, time }) => TAKEN_IN.test(subject) && time >= Math.floor(startedAt / 1000));
  if (!tookIn && (merging.length === 0 || log.length === 0)) return baseline;

  const madeIn = (entries: typeof log): string[] =>
    entries.filter(({ subject }) => MADE_HERE.test(subject)).map(({ commit }) => commit);
  // What was committed to another branch is upstream's, even if that was done in this worktree. A branch made for the task is not one.
  const visited = new Set(log.flatMap(({ subject }) => CHECKED_OUT.exec(subject)?.slice(1) ?? []));
  const others = olderBranches.filter((name) => name !== branch && visited.has(name));
  const theirs = new Set(others.flatMap((name) => madeIn(reflog(root, `refs/heads/${name}`))));
  const own = new Set(madeIn(log).filter((commit) => !theirs.has(commit)));
  const tip = arrived.find((commit) => !own.has(commit));
  const fork = tip && commonAncestor(root, head, tip);
  if (!tip || !fork) return baseline;
  // Upstream may hold our own commits by now. A file that both sides changed keeps its old content, and so counts whole.
  const pushed = commitsIn(root, [tip], [head]).filter((commit) => own.has(commit));
  const ours = trees.changes(fork.tree, baseline.tree).flatMap(({ path, from }) => [path, from ?? path]);
  const upstream = resolveRevision(root, tip);
  return { commit: tip, tree: trees.overlay(upstream.tree, baseline.tree, unique([...ours, ...pathsChangedBy(root, pushed)])) };
}
