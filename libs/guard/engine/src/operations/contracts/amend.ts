import { amend, currentTerms, requireSession, workHasBegun, type AmendFlags } from '@oguard/contract';
import type { Request, Session } from '@oguard/model';
import type { Repository, Store } from '@oguard/store';
import { findingId, GuardError } from '@oguard/util';
import { askPerson } from '../approvals/requests.ts';
import { undefinedChecks } from '../setup/discover.ts';

export interface AmendRequest extends AmendFlags {
  /** The id of an amendment or exception to take back. Nothing else is then changed. */
  withdraw?: string;
}

interface Change {
  id: string;
  session: Session;
  /** What took effect at once. */
  applied: string[];
  /** What needs a person's approval. */
  request: Request | undefined;
}

export interface Amended extends Change {
  undefinedChecks: string[];
}

/** Changes the open session's contract. Once the work has begun, a change that loosens it waits for a person. */
export async function amendSession(repository: Repository, { withdraw, ...flags }: AmendRequest): Promise<Amended> {
  const { root, store, trees } = repository;
  const worktree = trees.worktree();
  const change = store.transaction((): Change => {
    const open = requireSession(root, store);
    if (withdraw === undefined) return applyFlags(repository, open, flags, workHasBegun(trees, open, worktree));
    return { id: withdraw, session: takeBack(store, open, withdraw), applied: [`withdraw ${withdraw}`], request: undefined };
  });
  const session = { ...change.session, contract: currentTerms(store, change.session).contract };
  return { ...change, session, undefinedChecks: await undefinedChecks(repository, session.contract) };
}

function applyFlags({ store, trees }: Repository, open: Session, flags: AmendFlags, begun: boolean): Change {
  const listFiles = (): Iterable<string> => trees.list(open.baseline.tree).files.keys();
  const { contract, applied, asked } = amend(open, currentTerms(store, open).contract, flags, begun, listFiles);
  const session = { ...open, contract };
  const request = asked && askPerson(store, session, asked);
  const id = request?.id ?? findingId('amendment', `${open.id} ${store.sessions.log(open.id).length}`);
  store.sessions.save(session, 'amended', { id, applied, asked: request?.summary, reason: flags.reason });
  return { id, session, applied, request };
}

function takeBack(store: Store, session: Session, id: string): Session {
  const request = currentTerms(store, session).requests.find((each) => each.id === id);
  if (!request)
    throw new GuardError('unknown-request', `The session has no request ${id}.`, '`oguard status` lists its requests.');
  const { amendments, exceptions } = session.contract;
  const content = 'amendment' in request ? request.amendment : request.exception;
  const contract = {
    ...session.contract,
    amendments: amendments?.filter((each) => each !== content),
    exceptions: exceptions?.filter((each) => each !== content),
  };
  store.sessions.save({ ...session, contract }, 'withdrew', { id, asked: request.summary });
  return { ...session, contract };
}
