import { activeSession, currentTerms } from '@oguard/contract';
import type { Criterion, Request, Session, Verdict } from '@oguard/model';
import { latestConversations, promiseContextOf, stateProblems, type ConversationStatus } from '@oguard/promises';
import { backgroundOf, type Background } from '@oguard/runner';
import type { Repository, Store } from '@oguard/store';
import { midnight } from './stats/bills.ts';
import { coverageSince, type HookCoverage } from './stats/hook-coverage.ts';

export interface SessionStatus {
  /** The session, with the contract that is now in force. */
  session: Session;
  requests: Request[];
  log: ReturnType<Store['sessions']['log']>;
  verdict: Verdict | undefined;
  /** The code or the bindings have changed since that verdict. */
  stale: boolean;
  acceptance: (Pick<Criterion, 'id' | 'statement' | 'require'> & { state: string; evidence?: string })[];
}

export interface Status {
  conversations: ConversationStatus[];
  /** The session that is open on this branch. */
  active: SessionStatus | undefined;
  /** With none open: the one that was finished on the files as they are now. */
  finished: { session: Session; verdict: Verdict } | undefined;
  /** Those that are open on other branches. */
  suspended: { session: string; branch: string | null; goal: string }[];
  hooks: HookCoverage;
  /** What could not be read of the stored state. */
  problems: string[];
  running: Background;
}

/** Where the work stands, from what is stored. It starts nothing. `conversation` is the key of the one to list first. */
export async function readStatus(repository: Repository, conversation: string | undefined): Promise<Status> {
  const { root, store } = repository;
  const active = activeSession(root, store);
  const suspended = store.sessions
    .open()
    .filter(({ id }) => id !== active?.id)
    .map(({ id, branch, contract }) => ({ session: id, branch, goal: contract.goal }));
  const hooks = coverageSince(repository, Math.min(active?.startedAt ?? Infinity, midnight()));
  const promises = promiseContextOf(repository);
  const { conversations, problems } = await latestConversations(promises, conversation);
  problems.push(...(await stateProblems(promises)));
  const running = backgroundOf(store.dir, store);
  const finished = active ? undefined : justFinished(repository);
  return { conversations, active: active && sessionStatus(repository, active), finished, suspended, hooks, problems, running };
}

function justFinished({ store, trees }: Repository): Status['finished'] {
  const [session] = store.sessions.closed(1);
  if (session?.state !== 'finished') return undefined;
  const verdict = store.sessions.lastVerdict(session.id);
  return verdict && verdict.tree === trees.worktree() ? { session, verdict } : undefined;
}

function sessionStatus({ store, trees }: Repository, stored: Session): SessionStatus {
  const { contract, requests } = currentTerms(store, stored);
  const verdict = store.sessions.lastVerdict(stored.id);
  const stale = verdict?.tree !== trees.worktree() || store.sessions.changedSinceVerdict(stored.id);
  const judged = stale ? [] : verdict.acceptance;
  const acceptance = contract.acceptance.map(({ id, statement, require, notApplicable }) => {
    const unjudged = notApplicable ? { state: 'not_applicable', evidence: notApplicable.reason } : { state: 'unknown' };
    return { id, statement, require, ...(judged.find((each) => each.id === id) ?? unjudged) };
  });
  return { session: { ...stored, contract }, requests, log: store.sessions.log(stored.id), verdict, stale, acceptance };
}
