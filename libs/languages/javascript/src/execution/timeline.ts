// Divides the run of one test file into parts. Each cut between two parts costs 5 to 50 ms.
import { performance } from 'node:perf_hooks';
import type { TestPart } from '@oguard/model';

export interface CapturedPart extends TestPart {
  loadsModule?: true;
  /** It goes on past the start or the end of a suite, where a shared hook may have run. */
  crossesSuites?: true;
  /** The other parts whose timers fired in it. */
  guests: number[];
}

/** The share of the tests' own time that cuts may take. */
const MOST_COST = 0.1;
const USUAL_CUT_MS = 10;
/** A part this long is cut off from a hook whatever that costs, or all that it ran might count for the whole file. */
const LONG_PART_MS = 200;

// Taken now, as a test may fake the clock.
const clock = performance.now.bind(performance);

export class Timeline {
  readonly parts: CapturedPart[] = [{ tests: [], ms: 0, guests: [] }];
  /** The part that is running. */
  current = 0;
  private since = 0;

  /** `cut` notes what has run since the last cut as the given part's, and returns what that cost. `spareMs` may be spent at once. */
  constructor(
    private spareMs: number,
    private readonly cut: (part: number) => number,
    private readonly now: () => number = clock,
  ) {}

  beginTest(id: number): void {
    this.countTime();
    if (this.current === 0 || this.spareMs >= USUAL_CUT_MS) {
      this.moveTo(this.parts.length);
      this.parts.push({ tests: [], ms: 0, guests: [] });
    }
    this.parts[this.current]!.tests.push(id);
  }

  /** From here on, hooks may run that serve several tests. */
  beginHooks(): void {
    if (this.current === 0) return;
    this.countTime();
    if (this.spareMs >= USUAL_CUT_MS || this.parts[this.current]!.ms >= LONG_PART_MS) this.moveTo(0);
    else this.note('crossesSuites');
  }

  note(what: 'loadsModule' | 'crossesSuites'): void {
    this.parts[this.current]![what] = true;
  }

  noteTimerOf(origin: number): void {
    const { guests } = this.parts[this.current]!;
    if (origin !== this.current && !guests.includes(origin)) guests.push(origin);
  }

  end(): void {
    this.countTime();
  }

  private countTime(): void {
    const ms = this.current === 0 ? 0 : this.now() - this.since;
    this.parts[this.current]!.ms += ms;
    this.spareMs += MOST_COST * ms;
    this.since = this.now();
  }

  private moveTo(part: number): void {
    this.spareMs -= this.cut(this.current);
    this.current = part;
    this.since = this.now();
  }
}
