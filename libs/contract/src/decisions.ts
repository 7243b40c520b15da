import { GuardError, type Decision } from '@oguard/model';
import type { Store } from '@oguard/store';
import { activeSession } from './sessions.ts';

export interface Decided {
  id: string;
  decision: Decision;
  rule_id: string;
  message: string;
}

/** Records a person's decision. The caller has made sure that it is a person's. */
export function recordDecision(root: string, store: Store, id: string, decision: Decision): Decided {
  const { findings } = store;
  const finding = findings.get(id);
  if (!finding)
    throw new GuardError(
      'unknown-finding',
      `No verdict has shown a finding ${id}.`,
      'Run `oguard check`, and use the id in its next action.',
    );
  const { rule_id, message } = finding;
  if (!finding.needs_approval && !findings.decisions().has(id))
    throw new GuardError('not-approvable', `${rule_id} does not wait for a person.`, finding.next_action);
  store.transaction(() => {
    findings.decide(id, decision);
    const session = activeSession(root, store);
    if (session) store.sessions.save(session, decision, { id, rule_id, message });
  });
  return { id, decision, rule_id, message };
}
