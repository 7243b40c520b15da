// Questions about check outcomes that several rules ask.
import { causeOf } from '@oguard/common';
import type { ChangedFile, CheckOutcome, Failure, Obstacle } from '@oguard/model';
import { isCode, isNamedAsTest, isToolConfig, languageOf } from '@oguard/util';

/** Why a check has no result. */
export function obstacleOf({ obstacle, result, check, inherited }: CheckOutcome): Obstacle | undefined {
  // The tool's own words say what to mend.
  const unread = inherited.find(({ level }) => level === 'output');
  const cause = unread ? `: ${causeOf(unread)}` : '';
  if (obstacle) return { ...obstacle, reason: obstacle.reason + cause };
  if (!result?.failedBuild || check.command.kind === 'build') return undefined;
  return { reason: `${result.failedBuild} failed, so what depends on it could not run${cause}`, nextAction: 'Mend the build.' };
}

/** It is still running, fails anew or has no result. Each of those has a finding of its own. */
export const isOpen = (outcome: CheckOutcome): boolean =>
  outcome.pending || outcome.introduced.length > 0 || obstacleOf(outcome) !== undefined;

/**
 * The failures on both sides that may hide a new one. A diagnostic hides nothing, since the tool went on to report all
 * others. A missed coverage threshold hides how far it was missed.
 */
export function inheritedFailuresOf(outcome: CheckOutcome): Failure[] {
  const { command, covers } = outcome.check;
  // These have findings of their own.
  if (outcome.pending || obstacleOf(outcome) || command.kind === 'build') return [];
  if (command.kind === 'test' && covers.length === 0) return [];
  return outcome.inherited.filter(({ level }) => level !== 'diagnostic' || command.kind === 'coverage');
}

/** The tests that can see each changed file, by its path. */
export function testsCovering(outcomes: CheckOutcome[]): Map<string, CheckOutcome[]> {
  const byPath = new Map<string, CheckOutcome[]>();
  for (const outcome of outcomes.filter(({ check }) => check.command.kind === 'test')) {
    for (const path of outcome.check.covers) {
      if (!byPath.has(path)) byPath.set(path, []);
      byPath.get(path)!.push(outcome);
    }
  }
  return byPath;
}

/** Whether a test could run what changed in a file. */
export const isRunnableChange = ({ role, status, cosmetic, runtime, syntaxError }: ChangedFile): boolean =>
  status !== 'deleted' && !cosmetic && runtime && !syntaxError && role !== 'guard' && role !== 'prose';

export function needsTest({ path, role, barrel }: ChangedFile): boolean {
  if (barrel || isToolConfig(path) || !(isCode(path) || languageOf(path))) return false;
  return role === 'source' || isNamedAsTest(path);
}
