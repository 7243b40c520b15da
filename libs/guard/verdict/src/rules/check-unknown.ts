// What was not seen is never a pass.
import { causeOf, OUTSIDE_THE_SANDBOX, SANDBOX_CAUSE } from '@oguard/common';
import type { CheckOutcome, Obstacle, PlannedCheck } from '@oguard/model';
import { counted, groupBy, listed } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { VIA_GUARD, type Finding } from '../finding.ts';
import { DELETED_TESTS, PENDING_IDENTITY } from '../pending.ts';
import { defineRule, WARNS_THEN_BLOCKS } from '../rule.ts';
import { provesNothing, whoFails, type InheritedCause } from '../shared/inherited.ts';
import { obstacleOf } from '../shared/outcomes.ts';
import { placeOf, placeOfChange } from '../shared/places.ts';
import {
  hasOldObstacle,
  isOldObstacle,
  NOT_THIS_CHANGE,
  PREEXISTING,
  stopsTests,
  type SetupFacts,
} from '../shared/preexisting.ts';
import { aboutProof } from '../shared/proofs.ts';

export const checkUnknown = defineRule({
  id: 'check.unknown',
  severity: WARNS_THEN_BLOCKS,
  meaning: 'Something that the verdict needs was not seen.',
  on: {
    obstacles: (facts) => [
      ...syntaxErrors(facts),
      ...checksWithoutResult(facts),
      ...otherObstacles(facts),
      ...editsMeanwhile(facts),
    ],
    inheritedFailures: (causes, facts) => causes.filter(({ unseen }) => unseen.length > 0).map((cause) => hiddenBy(cause, facts)),
    unknownProof: (proof, facts) => ({
      ...aboutProof(proof, facts),
      message: `${proof.evidence}.`,
      evidence: 'The improvement could not be measured.',
      nextAction: proof.isWithinNoise
        ? 'Make the command steadier or the gain larger. `--no-cache` measures again.'
        : 'Define the check in .oguard/policy.yaml, so that it runs in a fresh copy and prints one number on its last line.',
    }),
    testGap(gap, facts) {
      if (gap.why === 'dangling-import') return unknown(facts, gap.obstacle, 'No check has loaded that import.');
      return gap.why === 'tests-did-not-run' ? noTestRan(gap.change.path, gap.tests, facts) : [];
    },
    pendingChecks(ids, facts) {
      if (ids.length === 0) return [];
      const obstacle = {
        reason: `${ids[0] === DELETED_TESTS ? "The baseline's version of the deleted tests" : counted(ids.length, 'check')} did not finish in time`,
        nextAction: 'They go on in the background. Check again for their results.',
      };
      return { ...unknown(facts, obstacle, listed(ids)), identity: PENDING_IDENTITY, provisional: true };
    },
  },
});

function unknown(facts: Facts<'impact'>, obstacle: Obstacle, evidence: string, check?: PlannedCheck): Finding {
  return {
    identity: obstacle.approval ?? (obstacle.cause === SANDBOX_CAUSE ? SANDBOX_CAUSE : obstacle.reason),
    needsPerson: obstacle.approval !== undefined,
    coversContent: obstacle.content,
    ...placeOf(facts, { check, file: obstacle.file, line: obstacle.line }),
    message: obstacle.reason.replace(/\.?$/, '.'),
    evidence,
    reproduce: check && !check.obstacle ? { via: 'check', check } : VIA_GUARD,
    nextAction: obstacle.nextAction,
  };
}

function syntaxErrors(facts: Facts<'impact'>): Finding[] {
  return facts.impact.changes
    .flatMap(({ syntaxError }) => syntaxError ?? [])
    .map((error) => ({ ...unknown(facts, error, `${error.file} does not parse.`), identity: `syntax ${error.file}` }));
}

/** One finding for each cause, however many checks it stopped. */
function checksWithoutResult(facts: SetupFacts & Facts<'checkOutcomes' | 'invariants'>): Finding[] {
  // Tests that want a browser are listed in `not_checked`. That is not enough for an invariant, nor where the change chose the browser.
  const isExcused = (outcome: CheckOutcome): boolean =>
    outcome.result?.unchecked !== undefined &&
    !facts.invariants.some(({ checkOutcomes }) => checkOutcomes.includes(outcome)) &&
    !facts.impact.changes.some(({ path, status }) => status === 'modified' && outcome.check.suite?.configFiles.includes(path));
  const stopped = facts.checkOutcomes.flatMap((outcome) => {
    const obstacle = obstacleOf(outcome) ?? outcome.result?.unchecked;
    if (!obstacle) return [];
    const excused = isExcused(outcome);
    return { ...outcome, obstacle, excused, isOld: excused || hasOldObstacle(outcome, facts) };
  });
  return [...groupBy(stopped, ({ obstacle }) => obstacle.cause ?? obstacle.reason).values()].map((group) => ({
    ...unknown(facts, group[0].obstacle, `No result for ${listed(group.map(({ check }) => check.id))}.`, group[0].check),
    // No script runs these, so the repository's own commands may pass although they never worked.
    basis: group.every(({ check, inherited }) => check.command.inferred && inherited.length > 0) ? 'inference' : 'fact',
    ...(group.every(({ excused }) => excused) && { severity: 'warn' as const }),
    marks: group.every(({ isOld }) => isOld) ? PREEXISTING : undefined,
  }));
}

function otherObstacles(
  facts: SetupFacts & Facts<'undiscovered' | 'outOfSight' | 'unapplied' | 'boundaries' | 'untried' | 'invariants'>,
): Finding[] {
  const each = (obstacles: Obstacle[], evidence: string): Finding[] =>
    obstacles.map((obstacle) => ({
      ...unknown(facts, obstacle, evidence),
      marks: isOldObstacle(obstacle, facts) ? PREEXISTING : undefined,
    }));
  // A syntax error has a finding of its own.
  const uncompared = facts.boundaries.unknowns.filter(
    ({ file }) => !facts.impact.changes.some(({ path, syntaxError }) => path === file && syntaxError),
  );
  return [
    ...each(facts.undiscovered ? [facts.undiscovered] : [], 'Checks may be missing from the plan.'),
    ...each(facts.outOfSight, 'Part of the repository could not be checked.'),
    ...each(facts.unapplied, 'A rule of the policy could not be applied.'),
    ...each(uncompared, 'A public contract could not be compared with the baseline.'),
    ...each(facts.untried, "A refactor must pass the baseline's tests."),
    ...facts.invariants.flatMap(({ id, obstacle }) =>
      obstacle ? unknown(facts, obstacle, `The invariant ${id} applies to this change.`) : [],
    ),
  ];
}

function editsMeanwhile(facts: Facts<'impact' | 'checkOutcomes' | 'moved'>): Finding[] {
  const reported = facts.checkOutcomes.flatMap(({ obstacle }) => obstacle?.file ?? []);
  const moved = facts.moved.filter((path) => !reported.includes(path));
  if (moved.length === 0) return [];
  const obstacle = {
    reason: `${listed(moved)} changed during the check`,
    nextAction: 'Check again once editing has stopped.',
    file: moved[0],
  };
  return [unknown(facts, obstacle, 'The verdict describes the tree as it was when the check began.')];
}

/** For changed code whose tests all fail on the baseline too. */
function hiddenBy({ identity, failures, unseen }: InheritedCause, facts: Facts<'impact'>): Finding {
  const [{ outcome, failure }] = failures;
  const names = unseen.map(({ name }) => name);
  const paths = unseen.map(({ path }) => path);
  const finding: Finding = {
    identity: `inherited ${identity}`,
    ...placeOfChange(facts, paths),
    message: `No passing test runs ${listed(names, 2)}. ${whoFails(failures)} on the baseline too: ${causeOf(failure)}`,
    evidence: provesNothing(failures),
    reproduce: { via: 'check', check: outcome.check },
    nextAction: 'Remove that cause and check again, or add a test that passes and runs this code.',
    ...(failures.every((each) => stopsTests(each.failure)) && { nextAction: NOT_THIS_CHANGE, marks: PREEXISTING }),
  };
  // The host's sandbox may be why it fails, even if its output does not say so.
  return outcome.result?.sandboxed ? { ...finding, identity: SANDBOX_CAUSE, nextAction: OUTSIDE_THE_SANDBOX } : finding;
}

function noTestRan(path: string, tests: CheckOutcome[], facts: Facts<'impact'>): Finding {
  const obstacle = {
    reason: `No test that reaches ${path} ran: they are skipped or empty`,
    nextAction: 'Add or mend a test, so that one that passes covers this change.',
  };
  const evidence = listed(tests.map(({ check }) => check.id));
  return { ...unknown(facts, obstacle, evidence, tests[0]!.check), identity: path, ...placeOfChange(facts, [path]) };
}
