// Divides the run of one test file into parts. Each cut between two parts costs some milliseconds.
import { performance } from 'node:perf_hooks';
import type { TestPart } from '@oguard/model';

export interface CapturedPart extends TestPart {
  /** It may have run a shared hook, or loaded a module. */
  shared: boolean;
  /** The other parts whose timers fired in it. */
  guests: number[];
}

/** The share of the tests' own time that cuts may take. */
const MOST_COST = 0.05;
const FIRST_GUESS_MS = 10;

// Taken now, as a test may fake the clock.
const clock = performance.now.bind(performance);

export class Timeline {
  readonly parts: CapturedPart[] = [{ tests: [], ms: 0, shared: true, guests: [] }];
  /** The part that is running. */
  current = 0;
  private cuts = 0;
  private spentMs = 0;
  private testsMs = 0;
  private since = 0;

  /** `cut` notes what has run since the last cut as the given part's. */
  constructor(
    private readonly freeCuts: number,
    private readonly cut: (part: number) => void,
    private readonly now: () => number = clock,
  ) {}

  beginTest(id: number): void {
    this.countTime();
    if (this.current === 0 || this.canAffordCut()) {
      this.moveTo(this.parts.length);
      this.parts.push({ tests: [], ms: 0, shared: false, guests: [] });
    }
    this.parts[this.current]!.tests.push(id);
  }

  /** From here on, hooks may run that serve several tests. */
  beginHooks(): void {
    if (this.current === 0) return;
    this.countTime();
    if (this.canAffordCut()) this.moveTo(0);
    else this.share();
  }

  /** What runs in the present part counts for the whole file. */
  share(): void {
    this.parts[this.current]!.shared = true;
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
    this.testsMs += ms;
    this.since = this.now();
  }

  private canAffordCut(): boolean {
    const cost = this.cuts > 1 ? this.spentMs / (this.cuts - 1) : FIRST_GUESS_MS;
    return this.cuts < this.freeCuts || this.spentMs + cost <= MOST_COST * this.testsMs;
  }

  private moveTo(part: number): void {
    const began = this.now();
    this.cut(this.current);
    this.current = part;
    this.since = this.now();
    // The first cut reports all that was loaded, which a record with no parts pays for too.
    if (this.cuts++ > 0) this.spentMs += this.since - began;
  }
}
