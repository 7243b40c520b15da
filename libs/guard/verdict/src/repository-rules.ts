// The findings of rules that a repository defines itself: invariants, `forbid` and `drift` entries, and plugins' rules.
import { provisionsOf } from '@oguard/contract';
import { INFERRED_SIGNALS, type Provision } from '@oguard/model';
import { isInside } from '@oguard/util';
import type { Facts } from './facts/facts.ts';
import { VIA_GUARD, type NamedFinding } from './finding.ts';
import type { Finders } from './rule.ts';
import { driftOf, type DriftFacts } from './shared/drift.ts';
import { newFailures, ruleOf, toolRuleOf } from './shared/failures.ts';
import { observed, orExcept } from './shared/observations.ts';
import { placeOfChange } from './shared/places.ts';

const LEVELS = ['low', 'medium', 'high'];

export const REPOSITORY_RULES: Finders<'failingCheck' | 'observed forbidden' | 'observed plugin' | 'drift', NamedFinding> = {
  failingCheck(outcome, facts) {
    const rule = toolRuleOf(outcome) ? undefined : ruleOf(outcome, facts);
    return rule === undefined ? [] : newFailures(outcome, facts).map((finding) => ({ ...finding, rule }));
  },

  'observed forbidden'(observation, facts) {
    const { id, severity, pattern, ast } = observation.provision!;
    // An entry with `paths` alone is about whatever is written there.
    const coversFiles = pattern === undefined && ast === undefined ? [observation.file] : undefined;
    return { ...observed(observation), rule: id, severity, coversFiles, nextAction: `Take it out. ${orExcept(id, facts)}` };
  },

  'observed plugin'(observation, facts) {
    const own = observation.own!;
    const nextAction = own.nextAction?.replace('{rule}', own.rule) ?? `Take it out. ${orExcept(own.rule, facts)}`;
    return { ...observed(observation), ...own, nextAction };
  },

  drift: (facts) => provisionsOf(facts.provisions, 'drift').flatMap((entry) => driftedBeyond(entry, facts)),
};

function driftedBeyond(
  { id, when, severity, from }: Provision<'drift'>,
  facts: DriftFacts & Facts<'checkOutcomes'>,
): NamedFinding[] {
  const drift = driftOf(facts);
  const rank = (value: number | string): number => (typeof value === 'string' ? LEVELS.indexOf(value) : value);
  const thresholds = Object.entries(when) as [keyof typeof drift, number | string][];
  const touched = facts.impact.changes.filter(({ path }) => isInside(path, from.folder)).map(({ path }) => path);
  // A criterion whose check is still running is not yet without evidence.
  const isEarly = when.criteria_without_evidence !== undefined && facts.checkOutcomes.some(({ pending }) => pending);
  if (touched.length === 0 || isEarly || thresholds.some(([signal, least]) => rank(drift[signal]) < rank(least))) return [];
  const readings = thresholds.map(([signal, least]) => `${signal} is ${drift[signal]} (threshold ${least})`);
  return [
    {
      rule: id,
      basis: thresholds.every(([signal]) => INFERRED_SIGNALS.includes(signal)) ? 'inference' : 'fact',
      severity,
      identity: from.file,
      ...placeOfChange(facts, facts.scope.unrelated.length > 0 ? facts.scope.unrelated : touched),
      message: `The change has drifted as far as the policy's ${id} allows, or further.`,
      evidence: `${readings.join(', ')}\nSet by ${from.file}:${from.line}`,
      reproduce: VIA_GUARD,
      nextAction: 'Take out what the objective does not need, until one of these is below its threshold.',
    },
  ];
}
