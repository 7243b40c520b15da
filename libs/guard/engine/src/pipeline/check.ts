// The pipeline: contract, change, impact, plan, run, evidence, verdict.
import type { Review, Verdict } from '@oguard/model';
import type { Plan } from '@oguard/planner';
import type { Waiting } from '@oguard/runner';
import type { Presence, Repository } from '@oguard/store';
import { inspect, type Inspection } from '../inspection/inspect.ts';
import type { Question } from '../inspection/question.ts';
import { mayExpire } from '../inspection/terms.ts';
import { openResults, type Sharing } from '../results/open.ts';
import { gatherEvidence } from './evidence.ts';
import { makePlan } from './plan.ts';
import { carriedOver } from './unfinished.ts';
import { editedDuring, Judge, receiptOf, saveVerdict } from './verdict.ts';

export type CheckRequest = Question & Waiting & Sharing;

/** What a verdict was reached from. */
export interface Workings {
  inspection: Inspection;
  plan: Plan;
  reviewed: Review;
  /** Every result that it used would serve the next check too. */
  lasting: boolean;
}

export async function check(
  repository: Repository,
  request: CheckRequest & { presence: Presence },
): Promise<{ verdict: Verdict; workings: Workings }> {
  const startedAt = Date.now();
  // A final check first sees what of that work it can take over.
  if (request.mode === 'fast') repository.store.jobs.removeAhead();
  const carried = await carriedOver(repository, request);

  // Contract, change and impact
  const inspection = await inspect(repository, request);

  // Plan
  const plan = await makePlan(inspection);

  // Run and evidence
  const results = openResults(inspection, plan, request);
  const judge = new Judge(inspection, plan, request, { startedAt, carried, since: results.since, owns: results.owns });
  const evidence = await gatherEvidence(inspection, plan, results, judge, request);
  const notes = await results.publish();

  // Verdict
  const verdict = {
    ...judge.verdictOn(evidence, { notes, moved: editedDuring(inspection, request) }),
    ...results.attachments(),
    ...(await receiptOf(inspection, request)),
  };
  saveVerdict(inspection, verdict);

  const lasting = results.isLasting() && !mayExpire(inspection) && inspection.signed.refused.length + notes.length === 0;
  return { verdict, workings: { inspection, plan, reviewed: evidence.review, lasting } };
}
