import { Diff } from '@oguard/drift';
import { chooseTests, planChecks, type ChangeText, type Plan } from '@oguard/planner';
import type { Inspection } from '../inspection/inspect.ts';
import { driftOf } from './drift.ts';

/** A plan, with what the change's text showed on the way to it. */
export type InspectedPlan = Plan & ChangeText;

/** The text is read between the planner's two halves: it needs the suites, and it can call for further checks. */
export async function makePlan(inspection: Inspection): Promise<InspectedPlan> {
  const {
    repository: { trees },
    change,
    analysis,
  } = inspection;
  const tests = await chooseTests(inspection);
  const testSide = new Set(analysis.testSideChanges(tests.suites));
  const diff = new Diff(analysis, trees.list(change.baseline.tree), change.dir, trees, ({ path }) => change.isTakenIn(path));
  const text = { diff, testSide, drift: await driftOf(inspection, diff, tests.suites, testSide) };
  return { ...text, ...(await planChecks(inspection, tests, text)) };
}
