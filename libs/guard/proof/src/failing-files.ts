// One fault can fail a whole suite. Repeating every file until chance is ruled out would take several times the suite's time.
import type { CheckOutcome, Mode, PlannedCheck } from '@oguard/model';

const ENOUGH = 3;

/** The first test files that fail by the change's doing, or still may. One that turns out flaky or inherited leaves its place to the next. */
export class FailingFiles {
  private readonly ids = new Set<string>();
  private isOneBlamed = false;

  constructor(private readonly mode: Mode) {}

  areEnoughWithout({ id }: PlannedCheck): boolean {
    return this.ids.size >= ENOUGH && !this.ids.has(id);
  }

  note(outcome: CheckOutcome): CheckOutcome {
    const { check, introduced, suspected } = outcome;
    const isBlamed = introduced.some(({ level }) => level === 'test');
    if (this.areEnoughWithout(check)) {
      // All of the first files may yet prove flaky or inherited, and two runs alone must not decide a final verdict.
      const waits = isBlamed && !this.isOneBlamed && this.mode === 'final';
      return waits ? { ...outcome, pending: true, introduced: [], suspected: [...suspected, ...introduced] } : outcome;
    }
    if (isBlamed || suspected.some(({ level }) => level === 'test')) this.ids.add(check.id);
    this.isOneBlamed ||= isBlamed;
    return outcome;
  }
}
