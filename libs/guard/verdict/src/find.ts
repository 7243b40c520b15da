// Puts each subject to the rules that take its step.
import { memoize } from '@oguard/util';
import type { AllFacts } from './facts/facts.ts';
import type { NamedFinding } from './finding.ts';
import { REPOSITORY_RULES } from './repository-rules.ts';
import type { Finder } from './rule.ts';
import type { Step, Visit } from './steps.ts';
import { RULES } from './table.ts';

const rulesTaking = memoize((step: Step) => RULES.filter(({ on }) => step in on));

export function findingsOf(visits: Visit[], facts: AllFacts): NamedFinding[] {
  return visits.flatMap(([step, subject]) => {
    // `Visit` ties each step to its type of subject, but the compiler loses that tie here.
    function run<Found>(finder: Finder<never, Found> | undefined): Found[] {
      const found = finder?.(subject as never, facts) ?? [];
      return Array.isArray(found) ? found : [found];
    }
    const ownRules: Partial<Record<Step, Finder<never, NamedFinding>>> = REPOSITORY_RULES;
    return [
      ...run(ownRules[step]),
      ...rulesTaking(step).flatMap(({ id, on }) => run(on[step]).map((finding) => ({ ...finding, rule: id }))),
    ];
  });
}
