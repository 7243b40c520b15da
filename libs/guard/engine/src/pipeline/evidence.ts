// The run and evidence steps: review the results, run what the review lacks, and review again.
import type { PlanInput } from '@oguard/planner';
import { reviewResults, type Reviewed } from '@oguard/proof';
import { CheckRun, type Waiting } from '@oguard/runner';
import type { Presence } from '@oguard/store';
import type { ResultSource } from '../results/source.ts';
import type { InspectedPlan } from './plan.ts';
import { reviewInputFor } from './review-input.ts';
import type { Judge } from './verdict.ts';

/** Goes on until the review lacks nothing, a fast check is blocked, or time is up. `lacking` is then what is still to run. */
export async function gatherEvidence(
  inspection: PlanInput,
  plan: InspectedPlan,
  results: ResultSource,
  judge: Pick<Judge, 'blocks'>,
  waiting: Waiting & { presence: Presence },
): Promise<Reviewed> {
  const input = await reviewInputFor(inspection, plan, results.owns, Date.now() + waiting.budgetMs);
  const run = new CheckRun(inspection, results, waiting);
  for (;;) {
    run.collect();
    // The review and git are slow, so they do without the write lock, which hooks wait for.
    const { review, lacking } = reviewResults(input, results);
    const evidence = { review, lacking: results.toRun(lacking) };
    // A result from another machine may raise new questions, which that machine may have answered too.
    if (await results.fetch(evidence.lacking)) continue;

    const hasFailure = review.checkOutcomes.some(({ introduced }) => introduced.length > 0);
    const isBlocked = inspection.mode === 'fast' && evidence.lacking.length > 0 && hasFailure && judge.blocks(evidence);
    if (!(await run.start(evidence.lacking, { isBlocked }))) return evidence;
    await run.wait(review.checkOutcomes.filter(({ pending }) => !pending).length, review.checkOutcomes.length);
  }
}
