import type { Review } from '@oguard/model';
import type { ReviewContext } from './context.ts';
import { answersTo, isBound, judgeCriterion, whyNoCheck } from './criteria.ts';
import { findReproduction } from './reproduction.ts';
import { standingOf } from './standing.ts';

/** What the evidence so far shows. What it still lacks, it asks the context for. */
export function review(context: ReviewContext): Review {
  const { contract } = context;
  const standings = context.checks.map((check) =>
    standingOf(context, check, (failure, result) => isBound(context, check, failure, result)),
  );
  const invariants = contract.invariants.map(({ id, check: name }) => {
    const own = standings.filter(({ check }) => answersTo(check, name));
    // A kind of check with nothing to run is unaffected, not undefined.
    const excused = own.length > 0 || context.postponed.has(name) || /^(test|typecheck|lint)$/.test(name);
    const nextAction = `Define ${name} under \`checks\` in .oguard/policy.yaml.`;
    return {
      id,
      standings: own,
      obstacle: excused ? undefined : { reason: `${whyNoCheck(context, name)}, so the invariant ${id} is unknown`, nextAction },
    };
  });
  return {
    standings,
    invariants,
    criteria: contract.acceptance.map((criterion) => judgeCriterion(context, criterion, standings)),
    reproduction: contract.kind === 'bugfix' ? findReproduction(context, standings) : undefined,
  };
}
