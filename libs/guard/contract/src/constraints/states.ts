// Which of a contract's constraints its sensitive areas enforce.
import type { Contract } from '@oguard/model';
import { unique } from '@oguard/util';

export interface ConstraintState {
  text: string;
  /** `enforced`: its sensitive areas cover all that it asks. */
  state: 'enforced' | 'unverified';
  /** The sensitive areas that it gave, if there are any. */
  sensitive?: string[];
}

export function constraintStates({ constraints, boundConstraints, scope }: Contract): ConstraintState[] {
  return constraints.map((text) => {
    const { areas = [], isWhole = false } = boundConstraints?.find((each) => each.text === text) ?? {};
    const sensitive = areas.filter((area) => scope.sensitive.includes(area));
    if (sensitive.length === 0) return { text, state: 'unverified' };
    return { text, state: isWhole && sensitive.length === areas.length ? 'enforced' : 'unverified', sensitive };
  });
}

export const unverifiedConstraints = (contract: Contract): string[] =>
  constraintStates(contract).flatMap(({ text, state }) => (state === 'unverified' ? text : []));

/** The sensitive areas that these constraints gave, and that no other one needs. */
export function areasOnlyFor(contract: Contract, constraints: string[]): string[] {
  const states = constraintStates(contract);
  const areasOf = (isAmong: boolean): string[] =>
    states.filter(({ text }) => constraints.includes(text) === isAmong).flatMap(({ sensitive = [] }) => sensitive);
  const needed = areasOf(false);
  return unique(areasOf(true)).filter((area) => !needed.includes(area));
}
