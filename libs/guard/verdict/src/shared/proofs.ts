// For rules about the proof that a criterion or a kind of task owes.
import type { CriterionOutcome, Proof } from '@oguard/model';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD, type Finding } from '../finding.ts';
import { MAKE_IT_PASS } from './failures.ts';
import { placeOf } from './places.ts';
import { ifTestsCannotRun, type SetupFacts } from './preexisting.ts';

export const NOT_SHOWN_COMPATIBLE = 'Nothing shows that the change is compatible with what came before.';

export const passOrDeclare = ({ what }: Proof): string => `Make that check pass, or declare one: oguard amend --${what} CHECK`;

/** Other advice than to add a test, where that has been done or would not help. */
export function insteadOfNewTest(facts: SetupFacts & Facts<'checkOutcomes'>): Pick<Finding, 'nextAction' | 'marks'> | undefined {
  const isWritten = facts.checkOutcomes.some(({ expected }) => expected?.length);
  return isWritten ? { nextAction: MAKE_IT_PASS } : ifTestsCannotRun(facts);
}

export function aboutProof(
  { what, objective, evidence, witness }: Proof,
  facts: Facts<'impact'>,
): Omit<Finding, 'message' | 'nextAction'> {
  // New behaviour is owed by the whole change, and not by one check.
  const check = what === 'new-behaviour' ? undefined : witness?.check;
  return {
    identity: `${what} ${check?.id ?? ''}`,
    objective,
    evidence,
    ...placeOf(facts, witness),
    reproduce: check && check.command.kind !== 'metric' ? { via: 'check', check } : VIA_GUARD,
  };
}

export function aboutCriterion(
  { criterion: { id, statement }, evidence, witness }: CriterionOutcome,
  facts: Facts<'impact'>,
): Omit<Finding, 'message' | 'nextAction' | 'reproduce'> {
  return { identity: `${id} ${statement}`, criterion: id, ...placeOf(facts, witness), evidence };
}
