import { currentTerms, identityOf } from '@oguard/contract';
import type { Amendment, Exception, Request, Session, Violation } from '@oguard/model';
import { requestLine } from '@oguard/report';
import type { Store } from '@oguard/store';

/** Records a request, so that `approve` and `reject` know its id before any verdict has shown it. */
export function askPerson(store: Store, session: Session, content: Amendment | Exception, excuses?: Violation[]): Request {
  const request = currentTerms(store, session).requests.find(({ identity }) => identity === identityOf(session.id, content))!;
  const rule_id = 'exception' in request ? request.exception.rule : 'policy.loosened';
  store.findings.note([
    { id: request.id, rule_id, message: request.summary, next_action: requestLine(request), needs_approval: true, excuses },
  ]);
  return request;
}
