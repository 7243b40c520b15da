import { provisionsOf } from '@oguard/contract';
import { INFERRED_SIGNALS, type BuiltInRule, type FactSet, type Finding, type Verdict } from '@oguard/model';
import { isInside } from '@oguard/util';
import { placeOfChange, viaGuard } from './places.ts';

const LEVELS = ['low', 'medium', 'high'];

/** Six signals, never added up. */
export function driftOf(facts: FactSet): Verdict['drift'] {
  return {
    scope_expansion: facts.scope.outside.length,
    public_boundary_changes: facts.impact.publicBoundaries.length,
    unrelated_files: facts.scope.unrelated.length,
    new_dependencies: facts.newDependencies.length,
    criteria_without_evidence: facts.criteria.filter(({ state }) => state === 'unknown').length,
    cumulative_risk: facts.scope.sensitive.length > 0 ? 'high' : facts.impact.risk,
  };
}

export const driftPolicies: BuiltInRule = (facts) => {
  const drift = driftOf(facts);
  const rank = (value: number | string): number => (typeof value === 'string' ? LEVELS.indexOf(value) : value);
  return provisionsOf(facts.provisions, 'drift').flatMap(({ id, when, severity, from }): Finding[] => {
    const thresholds = Object.entries(when) as [keyof typeof drift, number | string][];
    const touched = facts.impact.changes.filter(({ path }) => isInside(path, from.folder)).map(({ path }) => path);
    // A criterion whose check is still running is not yet without evidence.
    const early = when.criteria_without_evidence !== undefined && facts.checkOutcomes.some(({ pending }) => pending);
    if (touched.length === 0 || early || thresholds.some(([signal, least]) => rank(drift[signal]) < rank(least))) return [];
    return [
      {
        rule: id,
        basis: thresholds.every(([signal]) => INFERRED_SIGNALS.includes(signal)) ? 'inference' : 'fact',
        severity,
        identity: from.file,
        ...placeOfChange(facts, facts.scope.unrelated.length > 0 ? facts.scope.unrelated : touched),
        message: `The change has drifted as far as the policy's ${id} allows, or further.`,
        evidence: `${thresholds.map(([signal, least]) => `${signal} is ${drift[signal]} (threshold ${least})`).join(', ')}\nSet by ${from.file}:${from.line}`,
        ...viaGuard(facts),
        nextAction: 'Take out what the objective does not need, until one of these is below its threshold.',
      },
    ];
  });
};
