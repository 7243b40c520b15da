import { unverifiedConstraints } from '@oguard/contract';
import type { Contract, Session, Verdict } from '@oguard/model';
import { bindingsOf, proofsOf } from '@oguard/report';
import type { ObjectiveView } from '../../snapshot.ts';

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
