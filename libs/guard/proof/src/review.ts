import { objectivesOf } from '@oguard/contract';
import type { CheckOutcome, Key, PlannedCheck, Result, Review, RunRequest } from '@oguard/model';
import { compareWithBaselineTests } from './baseline-tests.ts';
import { boundariesAmong } from './boundaries.ts';
import { withoutIdleConsumers } from './consumers.ts';
import type { Evidence, KnownResults, ProofContext, ReviewInput } from './context.ts';
import { answersTo, boundIn, judgeCriterion, whyNoCheck } from './criteria.ts';
import { FailingFiles } from './failing-files.ts';
import { proveLines } from './line-proof/line-proof.ts';
import { offersIn } from './offers/offers.ts';
import { withOwnAssertions } from './offers/shared-assertions.ts';
import { withoutVacuous } from './offers/weak-proofs.ts';
import { checkOutcomeOf, shareInheritedCauses } from './outcome.ts';
import { reviewProgress } from './progress.ts';
import { proofsOf } from './proofs.ts';
import { mayHaveCollided } from './repeats.ts';
import { findReproduction } from './reproduction.ts';
import { repeatOf } from './requests.ts';
import { withSeenChanges } from './seen.ts';
import { outcomeInSuite } from './shared-process.ts';
import { auditReuse } from './shortened-runs.ts';
import { reviewShortcuts } from './shortcuts.ts';
import { findUnneeded } from './unneeded.ts';
import { settleWholeRuns } from './wholes.ts';

export interface Reviewed {
  review: Review;
  /** The runs that the review needs and that have no result yet. When there are none, the review is complete. */
  lacking: RunRequest[];
}

/** What the results so far prove, and which runs would tell more. It runs nothing itself. */
export function reviewResults(input: ReviewInput, results: KnownResults): Reviewed {
  const lacking = new Map<Key, RunRequest>();
  const find = (request: RunRequest): Result | undefined => {
    const result = results.find(request);
    if (!result) lacking.set(request.key, request);
    return result;
  };
  const evidence: Evidence = {
    peek: (key) => results.peek(key),
    isWaiting: () => lacking.size > 0,
    ask(request) {
      const result = find(request);
      // A copy that failed beside another job may have met it on a port or a file, so a run with nothing beside it decides.
      return result && request.tree && mayHaveCollided(request, result) ? find(repeatOf(request, result)) : result;
    },
  };
  const review = reviewAll({ ...input, evidence });
  return { review, lacking: [...lacking.values()] };
}

function reviewAll(context: ProofContext): Review {
  const { contract, plan, change } = context;
  const failing = new FailingFiles(context.mode);
  const asItStands = (check: PlannedCheck): CheckOutcome =>
    checkOutcomeOf({ ...context, isOneOfMany: failing.areEnoughWithout(check) }, check, (result) =>
      boundIn(context, check, result),
    );
  const outcomeOf = (check: PlannedCheck): CheckOutcome =>
    failing.note(withSeenChanges(change, outcomeInSuite(context, check, asItStands)));
  // A shard hands on only results of this very tree.
  const checks = plan.owns ? plan.checks.map((check) => ({ ...check, reuse: undefined, subset: undefined })) : plan.checks;
  const { outcomes, idle } = withoutIdleConsumers(checks, outcomeOf);
  const { outcomes: separately, stopped } = auditReuse(outcomes, outcomeOf);
  const { checkOutcomes, newTests } = reviewProgress(context, settleWholeRuns(context, shareInheritedCauses(change, separately)));
  const invariants = contract.invariants.map(({ id, check: name, severity }) => {
    const own = checkOutcomes.filter(({ check }) => answersTo(check, name));
    // A kind of check with nothing to run is unaffected, not undefined.
    const excused = own.length > 0 || plan.postponed.has(name) || /^(test|typecheck|lint|api-diff)$/.test(name);
    const nextAction = `Define ${name} under \`checks\` in .oguard/policy.yaml.`;
    return {
      id,
      severity,
      checkOutcomes: own,
      obstacle: excused ? undefined : { reason: `${whyNoCheck(plan, name)}, so the invariant ${id} is unknown`, nextAction },
    };
  });
  const offers = offersIn(context, checkOutcomes);
  const lineProof = proveLines(context, checkOutcomes, offers);
  const judged = contract.acceptance.map((criterion) => judgeCriterion(context, criterion, checkOutcomes));
  const criteria = withOwnAssertions(context, judged, checkOutcomes);
  const reproductions = objectivesOf(contract)
    .filter(({ kind }) => kind === 'bugfix')
    .map((objective) => findReproduction(context, objective, checkOutcomes));
  const reproduction = reproductions.find(({ state }) => state !== 'proven') ?? reproductions[0];
  const proofs = objectivesOf(contract).flatMap((objective) => proofsOf(context, objective, checkOutcomes, criteria));
  return {
    checkOutcomes,
    needless: idle.map(({ id, command: { kind, project } }) => ({
      id,
      kind,
      project,
      files: [],
      reason: 'the compiler found that no declaration which it can see changed; final mode runs it',
    })),
    stoppedReuse: stopped,
    newTests,
    invariants,
    lineProof,
    shortcuts: reviewShortcuts(context, checkOutcomes, lineProof),
    boundaries: boundariesAmong(plan, checkOutcomes),
    reproduction,
    ...withoutVacuous(context, offers, { checkOutcomes, criteria, proofs, reproduction, lineProof }),
    ...compareWithBaselineTests(context, checkOutcomes),
    unneeded: findUnneeded(context, { checkOutcomes, reproduction, lineProof }),
  };
}
