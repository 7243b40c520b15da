// How sessions and baselines relate to the conversations that hooks have seen.
import { head, reflog, resolveRevision, type Trees } from '@oguard/git';
import type { Baseline, Conversation } from '@oguard/model';
import type { Store } from '@oguard/store';

/** A conversation that has been silent for longer is taken to be over, since a host may end without saying so. */
export const ACTIVE_MS = 30 * 60_000;
const DECLARING_MS = 10 * 60_000;

/** The conversation on whose behalf a command runs: the one that the host names, that was last seen to start one, or that was last seen. */
export function currentConversation(store: Store): Conversation | undefined {
  const active = store.conversations.activeSince(Date.now() - ACTIVE_MS);
  const ids = [process.env.CLAUDE_CODE_SESSION_ID, process.env.CODEX_THREAD_ID];
  const named = active.find(({ key }) => ids.includes(key.slice(key.indexOf(':') + 1)));
  const declaring = active.filter(({ declaringAt = 0 }) => declaringAt > Date.now() - DECLARING_MS);
  return named ?? declaring.toSorted((a, b) => b.declaringAt! - a.declaringAt!)[0] ?? active[0];
}

/** The tree as a conversation found it. After a merge or a switch, it is HEAD with those of the user's edits that are still there. */
export function openingOf(trees: Trees, conversation: Conversation | undefined): Baseline | undefined {
  const { baseline, at = 0 } = conversation?.opening ?? {};
  if (!baseline || !trees.exists(baseline.tree)) return undefined;
  if (head(trees.root).commit === baseline.commit) return baseline;
  const log = reflog(trees.root, 'HEAD');
  const then = log.findIndex(({ commit, time }) => commit === baseline.commit && time <= at / 1000);
  const isOwn = ({ subject, commit }: (typeof log)[number], index: number): boolean =>
    /^commit( \(amend\))?:/.test(subject) || commit === log[index + 1]!.commit;
  if (then >= 0 && log.slice(0, then).every(isOwn)) return baseline;
  const [found, now, current] = [trees.list(baseline.tree).files, trees.list(trees.worktree()).files, head(trees.root)];
  const uncommitted = trees
    .changes(resolveRevision(trees.root, baseline.commit).tree, baseline.tree)
    .flatMap(({ path, from }) => [path, from ?? path]);
  return {
    ...current,
    tree: trees.overlay(
      current.tree,
      baseline.tree,
      uncommitted.filter((path) => found.get(path) === now.get(path)),
    ),
  };
}
