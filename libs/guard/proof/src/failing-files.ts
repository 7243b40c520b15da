// One fault can fail a whole suite. Repeating every file until chance is ruled out would take several times the suite's time.
import type { CheckOutcome, PlannedCheck } from '@oguard/model';

const ENOUGH = 3;

/** The first test files that fail by the change's doing, or still may. One that turns out flaky or inherited leaves its place to the next. */
export class FailingFiles {
  private readonly ids = new Set<string>();

  areEnoughWithout({ id }: PlannedCheck): boolean {
    return this.ids.size >= ENOUGH && !this.ids.has(id);
  }

  note(outcome: CheckOutcome): CheckOutcome {
    const fails = [...outcome.introduced, ...outcome.suspected].some(({ level }) => level === 'test');
    if (fails && this.ids.size < ENOUGH) this.ids.add(outcome.check.id);
    return outcome;
  }
}
