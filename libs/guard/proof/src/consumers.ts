// Syntax cannot tell whether an edit changed an inferred type. The file's own type check can, so other checks wait for that.
import type { CheckOutcome, PlannedCheck } from '@oguard/model';

/** The outcome of each check, less those that wait for a change of declarations which did not happen. */
export function withoutIdleConsumers(
  checks: PlannedCheck[],
  outcomeOf: (check: PlannedCheck) => CheckOutcome,
): { outcomes: CheckOutcome[]; idle: PlannedCheck[] } {
  const outcomes = new Map(checks.filter(({ unlessSame }) => !unlessSame).map((check) => [check, outcomeOf(check)]));
  const comparing = [...outcomes.values()].filter(({ check }) => check.since?.compare.length);
  const stateOf = (path: string): 'same' | 'pending' | 'changed' => {
    const own = comparing.filter(({ check }) => check.since!.compare.includes(path));
    if (own.some(({ result }) => result?.comparison?.sameDeclarations.includes(path))) return 'same';
    return own.some(({ result, pending }) => pending && !result) ? 'pending' : 'changed';
  };

  const idle: PlannedCheck[] = [];
  for (const check of checks.filter(({ unlessSame }) => unlessSame)) {
    const states = check.unlessSame!.map(stateOf);
    if (states.includes('changed')) outcomes.set(check, outcomeOf(check));
    else if (!states.includes('pending')) idle.push(check);
    else
      outcomes.set(check, { check, result: undefined, pending: true, introduced: [], suspected: [], inherited: [], flaky: [] });
  }
  return { outcomes: checks.flatMap((check) => outcomes.get(check) ?? []), idle };
}
