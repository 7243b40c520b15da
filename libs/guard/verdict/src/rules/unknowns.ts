import { causeOf, SANDBOX_CAUSE } from '@oguard/common';
import type { BuiltInRule, CheckOutcome, FactSet, Finding, Obstacle } from '@oguard/model';
import { counted, groupBy, listed } from '@oguard/util';
import { placeOf, viaCheck, viaGuard } from './places.ts';

export function unknown(facts: FactSet, obstacle: Obstacle, evidence: string, checkOutcome?: CheckOutcome): Finding {
  return {
    rule: 'check.unknown',
    basis: 'fact',
    identity: obstacle.approval ?? (obstacle.cause === SANDBOX_CAUSE ? SANDBOX_CAUSE : obstacle.reason),
    needsPerson: obstacle.approval !== undefined,
    coversContent: obstacle.content,
    ...placeOf(facts, { check: checkOutcome?.check, file: obstacle.file, line: obstacle.line }),
    message: obstacle.reason.replace(/\.?$/, '.'),
    evidence,
    ...(checkOutcome && !checkOutcome.check.obstacle ? viaCheck(facts, checkOutcome.check) : viaGuard(facts)),
    nextAction: obstacle.nextAction,
  };
}

export function obstacleOf({ obstacle, result, check, inherited }: CheckOutcome): Obstacle | undefined {
  // The tool's own words say what to mend.
  const unread = inherited.find(({ level }) => level === 'output');
  const cause = unread ? `: ${causeOf(unread)}` : '';
  return (
    (obstacle && { ...obstacle, reason: obstacle.reason + cause }) ??
    (result?.failedBuild && check.command.kind !== 'build'
      ? { reason: `${result.failedBuild} failed, so what depends on it could not run${cause}`, nextAction: 'Mend the build.' }
      : undefined)
  );
}

/** Checks with no result. What was not seen is never a pass. */
export const unknownChecks: BuiltInRule = (facts) => {
  const voided = facts.checkOutcomes.flatMap(({ obstacle }) => obstacle?.file ?? []);
  const moved = facts.moved.filter((path) => !voided.includes(path));
  const stopped = facts.checkOutcomes.filter(obstacleOf);
  const byCause = groupBy(stopped, (checkOutcome) => obstacleOf(checkOutcome)!.cause ?? obstacleOf(checkOutcome)!.reason);
  return [
    ...facts.impact.changes.flatMap(({ syntaxError }) =>
      syntaxError
        ? [{ ...unknown(facts, syntaxError, `${syntaxError.file} does not parse.`), identity: `syntax ${syntaxError.file}` }]
        : [],
    ),
    ...[...byCause.values()].map((group): Finding => ({
      ...unknown(facts, obstacleOf(group[0])!, `No result for ${listed(group.map(({ check }) => check.id))}.`, group[0]),
      // No script runs these, so the repository's own commands may pass although they never worked.
      basis: group.every(({ check, inherited }) => check.command.inferred && inherited.length > 0) ? 'inference' : 'fact',
    })),
    ...(facts.undiscovered ? [unknown(facts, facts.undiscovered, 'Checks may be missing from the plan.')] : []),
    ...facts.outOfSight.map((obstacle) => unknown(facts, obstacle, 'Part of the repository could not be checked.')),
    ...facts.unapplied.map((obstacle) => unknown(facts, obstacle, 'A rule of the policy could not be applied.')),
    // A syntax error is reported above.
    ...facts.boundaries.unknowns
      .filter(({ file }) => !facts.impact.changes.some(({ path, syntaxError }) => path === file && syntaxError))
      .map((obstacle) => unknown(facts, obstacle, 'A public contract could not be compared with the baseline.')),
    ...facts.untried.map((obstacle) => unknown(facts, obstacle, "A refactor must pass the baseline's tests.")),
    ...facts.invariants.flatMap(({ id, obstacle }) =>
      obstacle ? [unknown(facts, obstacle, `The invariant ${id} applies to this change.`)] : [],
    ),
    ...(moved.length > 0
      ? [
          unknown(
            facts,
            {
              reason: `${listed(moved)} changed during the check`,
              nextAction: 'Check again once editing has stopped.',
              file: moved[0],
            },
            'The verdict describes the tree as it was when the check began.',
          ),
        ]
      : []),
  ];
};

export function pendingChecks(facts: FactSet, pending: string[]): Finding[] {
  const obstacle = {
    reason: `${counted(pending.length, 'check')} did not finish in time`,
    nextAction: 'They go on in the background. Check again for their results.',
  };
  return pending.length > 0 ? [{ ...unknown(facts, obstacle, listed(pending)), identity: 'pending', provisional: true }] : [];
}
