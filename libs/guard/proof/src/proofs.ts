import { MIGRATION_STEPS } from '@oguard/contract';
import type { CheckOutcome, Contract, CriterionOutcome, Proof } from '@oguard/model';
import type { ProofContext } from './context.ts';
import { judgeCriterion, whyNoCheck } from './criteria.ts';
import { metricProofs } from './metric.ts';
import { findCredit, findNewBehaviour } from './reproduction.ts';

/** What each kind of task has to show. A bugfix's reproduction and a refactor's old tests have their own places in the review. */
export function proofsOf(
  context: ProofContext,
  objective: Contract,
  checkOutcomes: CheckOutcome[],
  criteria: CriterionOutcome[],
): Proof[] {
  const proof = (what: Proof['what'], state: Proof['state'], evidence: string): Proof => ({ what, objective, state, evidence });
  const byCheck = (what: Proof['what'], name: string): Proof => {
    if (context.plan.postponed.has(name)) return proof(what, 'pending', `${whyNoCheck(context.plan, name)}.`);
    const { state, evidence, witness } = judgeCriterion(
      context,
      { id: what, statement: '', require: [{ check: name }] },
      checkOutcomes,
    );
    const waits = checkOutcomes.some(({ check, pending }) => check === witness?.check && pending);
    return { ...proof(what, state === 'proven' ? 'proven' : waits ? 'pending' : 'missing', evidence), witness };
  };
  switch (objective.kind) {
    case 'feature': {
      const { state, evidence, witness } = findNewBehaviour(context, checkOutcomes);
      return [{ ...proof('new-behaviour', state === 'untestable' ? 'missing' : state, evidence), witness }];
    }
    case 'improvement':
      return objective.metric ? metricProofs(context, objective, objective.metric) : [];
    case 'migration':
      return MIGRATION_STEPS.flatMap((step) => {
        const name = objective[step];
        if (name !== undefined) return [byCheck(step, name)];
        if (step === 'recovery') return [proof(step, 'missing', 'No recovery check is declared.')];
        // Left undeclared, the way forward rests on the criteria and compatibility on the affected tests, which report for themselves.
        const tested = criteria.length > 0 || checkOutcomes.some(({ check }) => check.command.kind === 'test');
        return tested
          ? []
          : [proof(step, 'missing', `No ${step} check is declared, and no criterion or test stands in for one.`)];
      });
    case 'maintenance':
      return (['compatibility', 'security'] as const).flatMap((step) =>
        objective[step] === undefined ? [] : [byCheck(step, objective[step])],
      );
    case 'investigation': {
      const notes = context.change.files.find(
        ({ role, status, added }) => role === 'prose' && status !== 'deleted' && added.length > 0,
      );
      const recorded = objective.conclusion ?? (notes && `It is written in ${notes.path}.`);
      return [
        proof('conclusion', recorded ? 'proven' : 'missing', recorded ?? 'None was recorded, and no document was written.'),
      ];
    }
    case 'discovery': {
      const credit = objective.undeclared && context.change.testSide.size > 0 ? findCredit(context, checkOutcomes) : undefined;
      return credit?.state === 'proven'
        ? [{ ...proof('new-behaviour', 'proven', credit.evidence), witness: credit.witness }]
        : [];
    }
    default:
      return [];
  }
}
