import { unverifiedConstraints, questionOf } from '@oguard/contract';
import type { Contract, Request, Session, Verdict } from '@oguard/model';
import { approvalIdOf, bindingsOf, proofsOf } from '@oguard/report';
import type { Store } from '@oguard/store';
import { isUnder } from '@oguard/verdict';
import type { DecisionView, ObjectiveView } from '../../snapshot.ts';

/** `verdict` is the last one for this contract. If it is out of date, it proves nothing. */
export function objectiveView(
  contract: Contract,
  session: Session | undefined,
  verdict: Verdict | undefined,
  isCurrent: boolean,
): ObjectiveView {
  const judged = (verdict ? proofsOf(verdict, contract) : []).map((each) =>
    isCurrent || each.state === 'not_applicable'
      ? each
      : {
          ...each,
          state: 'unknown' as const,
          evidence: `It was ${each.state} at the last check, which is out of date: ${each.evidence}`,
        },
  );
  const criteria = contract.acceptance.map((criterion) => ({
    id: criterion.id,
    state: criterion.notApplicable ? ('not_applicable' as const) : ('unknown' as const),
    evidence: criterion.notApplicable?.reason ?? 'It has not been checked yet.',
    ...judged.find(({ id }) => id === criterion.id),
    statement: criterion.statement,
    bindings: bindingsOf(criterion),
  }));
  const owed = judged.slice(verdict?.acceptance.length).map((each) => ({ ...each, bindings: [] }));
  return {
    goal: contract.goal,
    kind: contract.kind,
    state: session?.state ?? 'file',
    session: session?.id ?? null,
    firstGoal: session && session.original.goal !== contract.goal ? session.original.goal : undefined,
    inferred: contract.inferred ?? [],
    scope: contract.scope,
    constraints: unverifiedConstraints(contract),
    proofs: [...criteria, ...owed],
  };
}

/** The agent's requests, the findings that wait for a person and that no request covers, and approvals to take back. */
export function decisionViews(
  requests: Request[],
  verdict: Verdict | undefined,
  findings: Store['findings'],
  /** When the work at hand began. */
  since: number,
): DecisionView[] {
  const decisions = findings.decisions();
  const asked = requests.map((request): DecisionView => ({
    id: request.id,
    title: `The agent asks to ${questionOf(request)}`,
    rule: 'exception' in request ? 'exception' : 'amendment',
    decision: request.decision,
  }));
  const waiting = (verdict?.violations ?? [])
    .filter((each) => (each.needs_approval || decisions.has(each.id)) && !asked.some(({ id }) => id === approvalIdOf(each)))
    .map(({ id, rule_id, message, file, line }): DecisionView => ({
      id,
      title: message,
      rule: rule_id,
      place: `${file}:${line}`,
      finding: id,
      decision: decisions.get(id),
    }));
  const listed = new Set([...asked, ...waiting].map(({ id }) => id));
  const inUse = new Set(verdict?.approved.map(({ by }) => by));
  // An approved step runs in every session, and no verdict names it.
  const given = findings
    .approvals()
    .filter(({ id, rule_id, at }) => !listed.has(id) && (at >= since || inUse.has(id) || isUnder({ rule_id }, 'check.unknown')))
    .map(({ id, rule_id, message }): DecisionView => ({ id, title: message, rule: rule_id, decision: 'approved' }));
  return [...asked, ...waiting, ...given];
}
