// Closing a session does not settle what it did to the tests, or what waits for a person.
import { currentTerms, restartIdentity, unfinishedSessions, type Unfinished } from '@oguard/contract';
import { head } from '@oguard/git';
import type { Session, TreeId, Verdict, Violation } from '@oguard/model';
import { reviewResults } from '@oguard/proof';
import { ResultCache } from '@oguard/runner';
import type { Repository } from '@oguard/store';
import { findingId, GuardError, isInside, SAVED_CONTRACTS, topicOf } from '@oguard/util';
import { isUnder } from '@oguard/verdict';
import { inspect } from '../inspection/inspect.ts';
import type { Question } from '../inspection/question.ts';
import { makePlan } from './plan.ts';
import { reviewInputFor } from './review-input.ts';
import { Judge } from './verdict.ts';

/** The verdict on a session's change from its text and the results at hand. It runs no command. */
export async function judgeAtRest(repository: Repository, session: Session, question: Partial<Question> = {}): Promise<Verdict> {
  const asked: Question = {
    cwd: repository.root,
    mode: 'fast',
    staged: question.staged,
    approved: question.approved,
    asSession: session,
  };
  const inspection = await inspect(repository, asked);
  const plan = await makePlan(inspection);
  const resultCache = new ResultCache(repository, 'fast', true);
  const reviewed = reviewResults(await reviewInputFor(inspection, plan), resultCache);
  return new Judge(inspection, plan, asked, { startedAt: Date.now(), carried: [], since: 0 }).verdictOn(reviewed);
}

/** Looks at the tree as well as the last verdict, since the agent may not have checked since its last edit. */
export async function leftBehindBy(repository: Repository, session: Session): Promise<Unfinished> {
  const { store, trees } = repository;
  const last = store.sessions.lastVerdict(session.id);
  const changed = trees.exists(session.baseline.tree)
    ? trees.changes(session.baseline.tree, trees.worktree()).map(({ path }) => path)
    : [];
  // A broken manifest or policy must not keep a session from being closed.
  const now =
    changed.length === 0
      ? undefined
      : await judgeAtRest(repository, session).catch((error: unknown) =>
          error instanceof GuardError ? last : Promise.reject(error),
        );
  const seen = [...(last?.violations ?? []), ...(now?.violations ?? [])];
  const blocks = seen.filter(({ severity, carried_from }) => severity === 'block' && !carried_from);
  const { requests } = currentTerms(store, session);
  const decisions = store.findings.decisions();
  // The session's own terms end with it. What they held back, such as a file outside the scope, stays.
  const isAboutTerms = ({ id }: Violation): boolean =>
    requests.some((request) => request.id === id) ||
    id === findingId('policy.loosened', restartIdentity(session.id, session.contract));
  const carries = (violation: Violation): boolean =>
    !violation.carried_from &&
    !isAboutTerms(violation) &&
    (violation.needs_approval === true ||
      decisions.has(violation.id) ||
      decisions.has(topicOf(violation)) ||
      (isUnder(violation, 'test.weakened') && violation.severity === 'block'));
  return {
    blocks,
    open: [...new Set(seen.filter(carries).map(topicOf))],
    changed: changed.filter((path) => !isInside(path, SAVED_CONTRACTS)),
  };
}

/** The findings of unfinished sessions that still hold, each against its own session's baseline. */
export async function carriedOver(repository: Repository, question: Question): Promise<Violation[]> {
  const { root, store, trees } = repository;
  // Neither a past commit nor a share of the checks says where the work stands.
  if (question.commit !== undefined || question.shard) return [];
  const carried: Violation[] = [];
  for (const session of unfinishedSessions(root, store, ({ leftOpen = [] }) => leftOpen.length > 0)) {
    const verdict = trees.exists(session.baseline.tree) ? await judgeAtRest(repository, session, question) : undefined;
    const touched =
      verdict &&
      trees.changes(session.baseline.tree, verdict.tree as TreeId).some(({ path }) => session.leftChanged?.includes(path));
    const isLeft = (finding: { id: string; topic?: string }): boolean => session.leftOpen!.includes(topicOf(finding));
    const holding = (touched ? verdict.violations : []).filter(isLeft);
    // Until approved work is committed, it can change again, or the approval can be taken back.
    const approved = (touched ? verdict.approved : []).filter(isLeft).map(({ file }) => file);
    const isRevocable =
      approved.length > 0 && trees.changes(head(root).tree, verdict!.tree as TreeId).some(({ path }) => approved.includes(path));
    carried.push(...holding.map((violation) => ({ ...violation, carried_from: session.id })));
    if (holding.length === 0 && !isRevocable && !question.staged && !question.approved)
      store.sessions.save({ ...session, leftOpen: [] }, 'settled');
  }
  return carried;
}
