// The baseline of a conversation that has no session.
import { head, reflog, resolveRevision, type Trees } from '@oguard/git';
import type { Baseline, Conversation } from '@oguard/model';

/** The tree as a conversation found it. After a merge or a switch, it is HEAD with those of the user's edits that are still there. */
export function openingOf(trees: Trees, conversation: Conversation | undefined): Baseline | undefined {
  const { baseline, at = 0 } = conversation?.opening ?? {};
  if (!baseline || !trees.exists(baseline.tree)) return undefined;
  if (head(trees.root).commit === baseline.commit) return baseline;
  if (onlyCommittedSince(trees.root, baseline, at)) return baseline;
  const found = trees.list(baseline.tree).files;
  const now = trees.list(trees.worktree()).files;
  const current = head(trees.root);
  const usersEdits = trees
    .changes(resolveRevision(trees.root, baseline.commit).tree, baseline.tree)
    .flatMap(({ path, from }) => [path, from ?? path])
    .filter((path) => found.get(path) === now.get(path));
  return { ...current, tree: trees.overlay(current.tree, baseline.tree, usersEdits) };
}

/** Whether HEAD has moved from the baseline by nothing but commits. */
function onlyCommittedSince(root: string, baseline: Baseline, at: number): boolean {
  const log = reflog(root, 'HEAD');
  const start = log.findIndex(({ commit, time }) => commit === baseline.commit && time <= at / 1000);
  if (start < 0) return false;
  return log
    .slice(0, start)
    .every(({ subject, commit }, index) => /^commit( \(amend\))?:/.test(subject) || commit === log[index + 1]!.commit);
}
