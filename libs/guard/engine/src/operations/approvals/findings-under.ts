import type { Exception, Session, Violation } from '@oguard/model';
import type { Repository } from '@oguard/store';
import { GuardError, matcher, topicOf } from '@oguard/util';
import { isAboutPendingChecks } from '@oguard/verdict';
import { judgeAtRest } from '../../pipeline/unfinished.ts';

/** The findings that an exception would excuse now: those that the change's text shows, and those of the last verdict. */
export async function findingsUnder(repository: Repository, session: Session, exception: Exception): Promise<Violation[]> {
  // A finding's id names its content only while it is a question. This request makes it one, and nobody has answered it.
  const probe = { ...exception, reason: crypto.randomUUID() };
  const contract = { ...session.contract, exceptions: [...(session.contract.exceptions ?? []), probe] };
  const now = await judgeAtRest(repository, { ...session, contract }).catch((error: unknown) =>
    error instanceof GuardError ? undefined : Promise.reject(error),
  );
  const last = repository.store.sessions.lastVerdict(session.id);
  const settled = new Set((now?.approved ?? []).map(topicOf));
  const inScope = matcher(exception.scope);
  const byTopic = new Map<string, Violation>();
  for (const violation of [...(last?.violations ?? []), ...(now?.violations ?? [])]) {
    if (isAboutPendingChecks(violation)) continue;
    const topic = topicOf(violation);
    if (violation.rule_id === exception.rule && inScope(violation.file) && !settled.has(topic)) byTopic.set(topic, violation);
  }
  return [...byTopic.values()];
}
