import { activeSession, currentTerms, refuseEmpty, requireSession } from '@oguard/contract';
import type { Conversation, Exception, Request, Session, Violation } from '@oguard/model';
import type { Repository, Store } from '@oguard/store';
import { GuardError, inKnownCase, nearest } from '@oguard/util';
import { knownRules } from '../setup/discover.ts';
import { startSession } from '../start.ts';
import { findingsUnder } from './findings-under.ts';
import { askPerson } from './requests.ts';

export interface AskedException {
  sessionId: string;
  request: Request;
  exception: Exception;
  /** The findings that it would excuse. */
  findings: Violation[];
}

/** Asks a person to excuse the findings of one rule in some files, for the open session. An agent that has none is given one. */
export async function askException(
  repository: Repository,
  givenRule: string,
  terms: { scope: string[]; reason: string },
  conversation?: Conversation,
): Promise<AskedException> {
  refuseEmpty(terms);
  const { root, store } = repository;
  if (conversation && !activeSession(root, store))
    await startSession(repository, { cwd: root, conversation, goal: terms.reason, kind: 'discovery', scope: ['**'] });
  const session = requireSession(root, store);
  const wanted = { rule: await excusableRule(repository, session, givenRule), scope: terms.scope, reason: terms.reason };
  const findings = await findingsUnder(repository, session, wanted);
  const saved = store.transaction(() => saveException(store, requireSession(root, store), wanted, findings));
  return { sessionId: session.id, ...saved, findings };
}

/** The rule's id in its own letter case. Throws if there is no such rule, or it can have no exception. */
async function excusableRule(repository: Repository, session: Session, given: string): Promise<string> {
  // The last verdict may name a rule that only the baseline's policy has.
  const shown = repository.store.sessions.lastVerdict(session.id)?.violations.map(({ rule_id }) => rule_id) ?? [];
  const known = [...shown, ...session.contract.invariants.map(({ id }) => id)];
  if (!known.includes(given)) known.push(...(await knownRules(repository)));
  const rule = inKnownCase(given, known);
  if (!known.includes(rule)) {
    const close = nearest(rule, known);
    throw new GuardError(
      'unknown-rule',
      `There is no rule ${rule}.`,
      close ? `Did you mean ${close}?` : '`oguard contract` lists the rules.',
    );
  }
  if (rule === 'policy.loosened')
    throw new GuardError(
      'usage',
      'A loosening is decided one at a time, and has no exception.',
      "Ask a person to run `oguard approve` with the finding's id.",
    );
  return rule;
}

/** Asking again with nothing new to excuse is the same request. Otherwise the new request replaces one that still waits. */
function saveException(
  store: Store,
  open: Session,
  terms: Exception,
  excused: Violation[],
): Pick<AskedException, 'request' | 'exception'> {
  const findings = excused.map(({ id }) => id).toSorted();
  const alike = currentTerms(store, open).requests.flatMap((each) =>
    'exception' in each && isAlike(each.exception, terms) ? [each] : [],
  );
  const exception: Exception = findings.length > 0 ? { ...terms, findings } : (alike.at(-1)?.exception ?? terms);
  const replaced = alike
    .filter((each) => !each.decision || String(each.exception.findings) === String(exception.findings))
    .map((each) => each.exception);
  const others = (open.contract.exceptions ?? []).filter((each) => !replaced.includes(each));
  const session = { ...open, contract: { ...open.contract, exceptions: [...others, exception] } };
  const request = askPerson(store, session, exception, excused);
  store.sessions.save(session, 'asked-exception', { id: request.id, ...exception });
  return { request, exception };
}

const isAlike = (one: Exception, other: Exception): boolean =>
  one.rule === other.rule && one.reason === other.reason && String(one.scope) === String(other.scope);
