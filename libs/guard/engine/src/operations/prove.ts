import { bindEvidence, currentTerms, requireSession, workHasBegun, type Binding } from '@oguard/contract';
import type { Session } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { inKnownCase } from '@oguard/util';
import { undefinedChecks } from './setup/discover.ts';

export interface Bound {
  /** The criterion's id, as the contract spells it. */
  id: string;
  /** The session, with the contract that is now in force. */
  session: Session;
  undefinedChecks: string[];
}

/** Binds evidence to a criterion, to `reproduction` or to `conclusion`. Test paths are from the repository root. */
export async function proveCriterion(repository: Repository, given: string, binding: Binding): Promise<Bound> {
  const { root, store, trees } = repository;
  const criteria = currentTerms(store, requireSession(root, store)).contract.acceptance.map((criterion) => criterion.id);
  const id = inKnownCase(given, [...criteria, 'reproduction', 'conclusion']);
  const worktree = trees.worktree();
  const session = store.transaction(() => {
    const open = requireSession(root, store);
    const begun = workHasBegun(trees, open, worktree);
    const bound = { ...open, contract: bindEvidence(open, currentTerms(store, open).contract, id, binding, begun) };
    store.sessions.save(bound, 'proved', { id, ...binding });
    return { ...bound, contract: currentTerms(store, bound).contract };
  });
  return { id, session, undefinedChecks: await undefinedChecks(repository, session.contract) };
}
