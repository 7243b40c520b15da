// Which of people's decisions hold for the change at hand.
import { tryGit } from '@oguard/git';
import type { Request, Tree, TreeId } from '@oguard/model';
import { digest, matcher } from '@oguard/util';
import type { Approvals, Matter } from '@oguard/verdict';
import type { ChangeSet } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import type { Terms } from '../inspection/terms.ts';

export function approvalsOf(
  { root, store, trees }: Repository,
  { subject, baseline, worktree, commit }: ChangeSet,
  { decisions, signed, task }: Pick<Terms, 'decisions' | 'signed' | 'task'>,
): Approvals {
  const contentIn = (tree: Tree, files: string[]): string => {
    const before = trees.list(baseline.tree).files;
    return digest(files.toSorted().map((path) => [path, before.get(path) ?? null, tree.files.get(path) ?? null]));
  };
  const contentAt = (tree: string | undefined, { files }: Matter): string | undefined =>
    files && tree && /^[0-9a-f]{40,}$/.test(tree) && trees.exists(tree as TreeId)
      ? contentIn(trees.list(tree as TreeId), files)
      : undefined;

  /**
   * Earlier releases stored a finding under its topic, with the tree that it was shown on. If that tree is gone, the
   * working tree as it is first seen takes its place.
   */
  function wasShown(matter: Matter): boolean {
    const stored = store.findings.get(matter.topic);
    if (!stored) return false;
    if (stored.shown_content !== undefined) return stored.shown_content === matter.content;
    const known = contentAt(stored.input_hash, matter);
    if (known !== undefined || subject.id === worktree) store.findings.setShownContent(matter.topic, known ?? matter.content!);
    return (known ?? matter.content) === matter.content;
  }

  /** Earlier releases signed the topic. The commit that added the signed file is the best record of what the signer saw. */
  function wasSigned(matter: Matter, file: string): boolean {
    if (store.findings.get(matter.topic)?.needs_approval) return wasShown(matter);
    const log = tryGit(root, ['log', '--diff-filter=A', '--format=%T', commit ?? 'HEAD', '--', file]);
    return (contentAt(log.stdout.toString().trim().split('\n').at(-1), matter) ?? matter.content) === matter.content;
  }

  let stored: typeof decisions | undefined;
  const shown = new Map<string, Set<string>>();

  /** For an exception that names no finding: those that verdicts had shown when it was approved. */
  function shownFor(request: Extract<Request, { exception: unknown }>): Set<string> {
    const { id, exception, decision } = request;
    if (!shown.has(id)) {
      const since = store.sessions.startOf(task.sessionId) ?? 0;
      const found = decision === 'approved' ? store.findings.shownBefore(id, exception.rule, since) : [];
      const inScope = matcher(exception.scope);
      shown.set(id, new Set(found.filter(({ file = '' }) => inScope(file)).map((each) => each.id)));
    }
    return shown.get(id)!;
  }

  return {
    contentOf: (files) => contentIn(subject, files),
    decisionOn(matter) {
      const { id, topic } = matter;
      const decision = decisions.get(id);
      if (decision) return { by: id, decision };
      if (id === topic || !decisions.has(topic)) return undefined;
      // `--approved` with a topic says nothing of content, so it does not count.
      const earlier = (stored ??= store.findings.decisions()).get(topic);
      if (earlier) return wasShown(matter) ? { by: topic, decision: earlier } : undefined;
      const file = signed.files.get(topic);
      return file !== undefined && wasSigned(matter, file) ? { by: topic, decision: 'approved' } : undefined;
    },
    isNamedBy(request, matter) {
      if (!('exception' in request)) return true;
      if (request.exception.findings?.length) return request.exception.findings.includes(matter.id);
      const ids = shownFor(request);
      return ids.size === 0 || ids.has(matter.id) || (ids.has(matter.topic) && wasShown(matter));
    },
  };
}
