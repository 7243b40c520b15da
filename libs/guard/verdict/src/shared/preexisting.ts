// Checks that cannot run, for a cause that the change did not make.
import { causeOf, dependsOnMachine } from '@oguard/common';
import type { CheckOutcome, Failure, Obstacle } from '@oguard/model';
import { isCode, isToolConfig, languageOf } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import type { Finding } from '../finding.ts';
import { obstacleOf } from './outcomes.ts';

export type SetupFacts = Facts<'impact' | 'newlyRequired' | 'testSide' | 'untestable'>;

export const PREEXISTING = { preexisting: true } as const;
export const NOT_THIS_CHANGE = 'This change did not cause it. Tell the user what is left unchecked.';

/** Whether the change edits anything but code, tests, style and prose. */
const editsSettings = ({ impact, testSide, untestable }: SetupFacts): boolean =>
  impact.changes.some(({ path }) => {
    const why = untestable.get(path);
    if (why && why !== 'no-runner') return false;
    return isToolConfig(path) || !(isCode(path) || languageOf(path) || testSide.has(path));
  });

export function isOldObstacle({ inSetup, missing }: Obstacle, facts: SetupFacts): boolean {
  if (!inSetup) return false;
  return missing ? !missing.some((name) => facts.newlyRequired.includes(name)) : !editsSettings(facts);
}

/** It says nothing of any one test: the runner or a file did not start, or a port or a service was not to be had. */
export const stopsTests = (failure: Failure): boolean => failure.level !== 'test' || dependsOnMachine(failure);

/** Whether a check has no result, for a cause that was there before the change. */
export function hasOldObstacle(outcome: CheckOutcome, facts: SetupFacts): boolean {
  const obstacle = obstacleOf(outcome);
  return (
    obstacle !== undefined && outcome.introduced.length === 0 && (outcome.inherited.length > 0 || isOldObstacle(obstacle, facts))
  );
}

/** In the tool's own words. Undefined if a new test could run. */
function whyNoTestRuns(outcome: CheckOutcome, facts: SetupFacts): string | undefined {
  if (hasOldObstacle(outcome, facts)) return obstacleOf(outcome)!.reason;
  const stop = outcome.inherited.find(({ level, line }) => level === 'run' || (level === 'load' && line === undefined));
  return stop && outcome.result?.tests.length === 0 ? causeOf(stop) : undefined;
}

/** Replaces the advice to write a test, where no test that reaches the change can run. */
export function ifTestsCannotRun(facts: SetupFacts & Facts<'checkOutcomes'>): Pick<Finding, 'nextAction' | 'marks'> | undefined {
  const tests = facts.checkOutcomes.filter(({ check }) => check.command.kind === 'test');
  const reaching = tests.filter(({ check }) => check.covers.length > 0);
  const causes = (reaching.length > 0 ? reaching : tests).map((outcome) => whyNoTestRuns(outcome, facts));
  if (causes.length === 0 || causes.includes(undefined)) return undefined;
  return { nextAction: `The tests cannot run: ${causes[0]!.replace(/\.?$/, '.')} ${NOT_THIS_CHANGE}`, marks: PREEXISTING };
}
