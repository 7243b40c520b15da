// A person's decisions. The caller must make sure that a person is asking.
import { recordDecision, signApproval, type Decided, type Signer } from '@oguard/contract';
import type { DecisionCover } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { isUnder } from '@oguard/verdict';

/** Records a decision. With `signing`, it also writes a signed approval for CI, and `signed` is that file's path. */
export function decide(
  { root, store }: Repository,
  id: string,
  decision: Decided['decision'],
  signing?: { signer: Signer; expires: Date },
): Decided & { signed: string | undefined } {
  const decided = recordDecision(root, store, id, decision);
  return { ...decided, signed: signing && signApproval(root, decided, signing.signer, signing.expires) };
}

/** Stores the approval of each id that is a step waiting to run, so that the person is asked about it only once. */
export function approveSteps({ root, store }: Repository, ids: string[]): void {
  for (const id of ids) {
    const finding = store.findings.get(id);
    if (finding?.needs_approval && isUnder(finding, 'check.unknown')) recordDecision(root, store, id, 'approved');
  }
}

/** What an answer to `id` covers, with as much of its diff as a terminal can usefully hold. Undefined if nobody was shown it. */
export async function coverOf(repository: Repository, id: string): Promise<DecisionCover | undefined> {
  const { Covers } = await import('../diffs/cover.ts');
  const fitting = { room: { changedLines: 5000, bytes: 1e6 }, longestLine: 2000 };
  return new Covers(repository, fitting).of(id, repository.trees.worktree());
}

interface ListedApproval {
  id: string;
  rule_id: string;
  message: string;
  file: string | undefined;
  at: string;
}

/** What a person has approved in this worktree, latest first. */
export const listApprovals = ({ store }: Repository): ListedApproval[] =>
  store.findings
    .approvals()
    .map(({ id, rule_id, message, file, at }) => ({ id, rule_id, message, file, at: new Date(at).toISOString() }));
