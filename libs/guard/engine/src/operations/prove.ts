import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { bindEvidence, currentTerms, requireSession, workHasBegun, type Binding } from '@oguard/contract';
import type { Session } from '@oguard/model';
import { pathWithin } from '@oguard/os';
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

/** Binds evidence to a criterion, to `reproduction` or to `conclusion`. */
export async function proveCriterion(repository: Repository, given: string, asked: Binding, cwd: string): Promise<Bound> {
  const { root, store, trees } = repository;
  const binding = { ...asked, tests: asked.tests.map((ref) => fromRoot(root, cwd, ref)) };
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

/** A test's path may be given from the root, from the caller's folder, or in full. */
function fromRoot(root: string, cwd: string, ref: string): string {
  const [path = '', ...title] = ref.split('::');
  const isFromCaller = path !== '' && !existsSync(join(root, path)) && existsSync(resolve(cwd, path));
  const here = isFromCaller ? pathWithin(root, resolve(cwd, path)) : undefined;
  return [here ?? path, ...title].join('::');
}
