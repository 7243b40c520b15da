// Only final mode plans experiments, so a fast check does not load this.
import { planExperiments, type PlanInput } from '@oguard/planner';
import type { ReviewPlan } from '@oguard/proof';
import { memoize } from '@oguard/util';
import type { InspectedPlan } from './plan.ts';

/** They are planned when they are first asked for. */
export function experimentsFor(input: PlanInput, plan: InspectedPlan, deadline: number): ReviewPlan['experiments'] {
  const experimentsOf = memoize((planned: InspectedPlan) => planExperiments({ ...input, deadline }, planned));
  return () => experimentsOf(plan);
}
