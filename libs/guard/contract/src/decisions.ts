// A person's answers. Every caller has made sure that they are a person's.
import type { Decision } from '@oguard/model';
import type { Shown, Store } from '@oguard/store';
import { GuardError } from '@oguard/util';
import { activeSession } from './active-session.ts';
import { removeSignedApprovals } from './approvals.ts';

export interface Decided {
  id: string;
  decision: Decision | 'revoked';
  rule_id: string;
  message: string;
  /** The signed approvals of it that were deleted. */
  removed?: string[];
  /** The question that took its place, if what it was about has changed since it was shown. */
  superseded_by?: string;
}

export const DECISION_OF = { approve: 'approved', reject: 'rejected', revoke: 'revoked' } as const;

export function shownFinding({ findings }: Store, id: string): Shown {
  const finding = findings.get(id);
  if (finding) return finding;
  throw new GuardError(
    'unknown-finding',
    `No verdict has shown a finding ${id}.`,
    'Run `oguard check`, and use the id in its next action.',
  );
}

/** `revoked` takes an earlier decision back, which opens the question again. */
export function recordDecision(root: string, store: Store, id: string, decision: Decided['decision']): Decided {
  const { findings } = store;
  const removed = decision === 'approved' ? [] : removeSignedApprovals(root, id);
  if (removed.length > 0 && !findings.get(id)) return { id, decision, rule_id: 'The signed approval', message: id, removed };
  const finding = shownFinding(store, id);
  const { rule_id, message } = finding;
  const isDecided = findings.decisions().has(id) || removed.length > 0;
  if (decision === 'revoked' && !isDecided)
    throw new GuardError('not-decided', `Nobody has approved or rejected ${id}.`, '`oguard approvals` lists the approvals.');
  if (!finding.needs_approval && !isDecided)
    throw new GuardError('not-approvable', `${rule_id} does not wait for a person.`, finding.next_action);
  store.transaction(() => {
    findings.decide(id, decision === 'revoked' ? null : decision);
    const session = activeSession(root, store);
    if (session) store.sessions.save(session, decision, { id, rule_id, message });
  });
  return {
    id,
    decision,
    rule_id,
    message,
    ...(removed.length > 0 ? { removed } : {}),
    superseded_by: decision === 'approved' ? findings.successorOf(id) : undefined,
  };
}

/** The finding's own words follow. They were written before the answer, and may say that it still waits. */
const leadOf = (id: string, decision: Decided['decision']): string =>
  decision === 'revoked' ? `The answer to ${id} is taken back, so it is open again.` : `${id} is ${decision}.`;

export const decidedText = ({ id, decision, rule_id, message, removed = [], superseded_by }: Decided): string =>
  [
    `${leadOf(id, decision)} It was shown as:`,
    `${rule_id}: ${message}`,
    ...removed.map((file) => `Deleted ${file}. If it was committed, commit that too.`),
    ...(superseded_by
      ? [`It has changed since that id was shown, and the change is not approved. To allow it: oguard approve ${superseded_by}`]
      : []),
  ].join('\n');
