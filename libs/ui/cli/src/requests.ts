import { currentTerms, identityOf, questionOf } from '@oguard/contract';
import type { Amendment, Exception, Request, Session } from '@oguard/model';
import type { Store } from '@oguard/store';

/** Makes a request of the session's known to `approve` and `reject`, before any verdict has shown it. */
export function askPerson(store: Store, session: Session, content: Amendment | Exception): Request {
  const request = currentTerms(store, session).requests.find(({ identity }) => identity === identityOf(session.id, content))!;
  const rule_id = 'exception' in request ? request.exception.rule : 'policy.loosened';
  store.findings.note([
    { id: request.id, rule_id, message: request.summary, next_action: requestLine(request), needs_approval: true },
  ]);
  return request;
}

export function requestLine(request: Request): string {
  const { id, decision } = request;
  const lead = decision ? `${id} was ${decision}` : `Waits for a person, who answers with \`oguard approve ${id}\``;
  return `${lead}: ${questionOf(request)}`;
}
