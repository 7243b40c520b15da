import type { Level, Verdict } from '@oguard/model';
import type { Facts } from '../facts/facts.ts';

export type DriftFacts = Facts<'scope' | 'impact' | 'newDependencies' | 'criteria'>;

export const riskOf = ({ scope, impact }: Facts<'scope' | 'impact'>): Level =>
  scope.sensitive.length > 0 ? 'high' : impact.risk;

/** Six signals of how far the change has strayed from its task. They are never added up. */
export function driftOf(facts: DriftFacts): Verdict['drift'] {
  return {
    scope_expansion: facts.scope.outside.length,
    public_boundary_changes: facts.impact.publicBoundaries.length,
    unrelated_files: facts.scope.unrelated.length,
    new_dependencies: facts.newDependencies.length,
    criteria_without_evidence: facts.criteria.filter(({ state }) => state === 'unknown').length,
    cumulative_risk: riskOf(facts),
  };
}
