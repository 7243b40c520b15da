import { objectivesOf } from '@oguard/contract';
import type { Review } from '@oguard/model';
import { compareWithBaselineTests } from './baseline-tests.ts';
import { boundariesAmong } from './boundaries.ts';
import type { ReviewContext } from './context.ts';
import { answersTo, boundIn, judgeCriterion, whyNoCheck } from './criteria.ts';
import { checkOutcomeOf, shareInheritedCauses } from './outcome.ts';
import { proofsOf } from './proofs.ts';
import { withoutCollisions } from './repeats.ts';
import { findReproduction } from './reproduction.ts';
import { withSeenChanges } from './seen.ts';
import { settleWholeRuns } from './wholes.ts';

/** What the evidence so far shows. What it still lacks, it asks the context for. */
export function review(given: ReviewContext): Review {
  const context = withoutCollisions(given);
  const { contract } = context;
  const compared = shareInheritedCauses(
    context,
    context.checks.map((check) =>
      withSeenChanges(
        context,
        checkOutcomeOf(context, check, (result) => boundIn(context, check, result)),
      ),
    ),
  );
  const checkOutcomes = settleWholeRuns(context, compared);
  const invariants = contract.invariants.map(({ id, check: name, severity }) => {
    const own = checkOutcomes.filter(({ check }) => answersTo(check, name));
    // A kind of check with nothing to run is unaffected, not undefined.
    const excused = own.length > 0 || context.postponed.has(name) || /^(test|typecheck|lint|api-diff)$/.test(name);
    const nextAction = `Define ${name} under \`checks\` in .oguard/policy.yaml.`;
    return {
      id,
      severity,
      checkOutcomes: own,
      obstacle: excused ? undefined : { reason: `${whyNoCheck(context, name)}, so the invariant ${id} is unknown`, nextAction },
    };
  });
  const criteria = contract.acceptance.map((criterion) => judgeCriterion(context, criterion, checkOutcomes));
  const reproductions = objectivesOf(contract)
    .filter(({ kind }) => kind === 'bugfix')
    .map((objective) => findReproduction(context, objective, checkOutcomes));
  return {
    checkOutcomes,
    invariants,
    criteria,
    boundaries: boundariesAmong(context, checkOutcomes),
    reproduction: reproductions.find(({ state }) => state !== 'proven') ?? reproductions[0],
    proofs: objectivesOf(contract).flatMap((objective) => proofsOf(context, objective, checkOutcomes, criteria)),
    ...compareWithBaselineTests(context, checkOutcomes),
  };
}
