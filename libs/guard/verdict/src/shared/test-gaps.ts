// Finds the changed files that no passing test has seen, and says why.
import { reportsEachTest } from '@oguard/common';
import type { ChangedFile, CheckOutcome, Obstacle, SideSuite } from '@oguard/model';
import { unique } from '@oguard/util';
import type { Facts } from '../facts/facts.ts';
import { isOpen, isRunnableChange, needsTest, testsCovering } from './outcomes.ts';

export type TestGap = { change: ChangedFile } & (
  | { why: 'dangling-import'; obstacle: Obstacle }
  | { why: 'suite-is-off'; suite: SideSuite }
  | { why: 'no-test' | 'no-runner' }
  | { why: 'tests-did-not-run'; tests: CheckOutcome[] }
);

type Needed = Facts<'impact' | 'checkOutcomes' | 'sideSuites' | 'undiscovered' | 'postponed' | 'untestable'>;

export function testGaps(facts: Needed): TestGap[] {
  const covering = testsCovering(facts.checkOutcomes);
  return facts.impact.changes.flatMap((change) => gapIn(change, covering.get(change.path) ?? [], facts) ?? []);
}

function gapIn(change: ChangedFile, covering: CheckOutcome[], facts: Needed): TestGap | undefined {
  const { path, role, dangling, barrel } = change;
  if (dangling && facts.checkOutcomes.every(({ introduced }) => introduced.length === 0))
    return { change, why: 'dangling-import', obstacle: dangling };
  const untestable = facts.untestable.get(path);
  if (!isRunnableChange(change) || (untestable && untestable !== 'no-runner')) return undefined;

  const isRunApart = facts.sideSuites.some(({ isOn, reaches }) => isOn && reaches.includes(path));
  const suite = isRunApart || barrel ? undefined : facts.sideSuites.find(({ isOn, alone }) => !isOn && alone.includes(path));
  if (suite) return { change, why: 'suite-is-off', suite };

  const tests = unique(covering).filter((outcome) => !holdsNoTest(outcome));
  if (tests.length === 0) {
    const mayBeTested = isRunApart || facts.undiscovered || facts.postponed.some(({ kind }) => kind === 'test');
    if (!needsTest(change) || mayBeTested) return undefined;
    return { change, why: untestable ?? 'no-test' };
  }
  if (tests.some((outcome) => provesSomething(outcome) || isOpen(outcome))) return undefined;
  // A test file whose own tests are all skipped takes nothing from the code's proof. Inherited failures have their own rule.
  if (role === 'test' || tests.some(({ inherited }) => inherited.length > 0)) return undefined;
  return { change, why: 'tests-did-not-run', tests };
}

function provesSomething({ check, result, flaky }: CheckOutcome): boolean {
  if (flaky.length > 0) return true;
  if (!reportsEachTest(check.command)) return result?.status === 'passed';
  return result?.tests.some((test) => test.status === 'passed') ?? false;
}

/** Every Rust library is run as a test, whether or not it holds any. */
const holdsNoTest = ({ check, result }: CheckOutcome): boolean =>
  check.command.provided?.language !== undefined && result?.status === 'passed' && result.tests.length === 0;
