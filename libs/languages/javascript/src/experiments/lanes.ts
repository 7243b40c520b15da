// Decides how many trials run side by side. Each lane is a runner of its own, so it has to earn its start.

/** A runner starts more slowly beside others, and slows them meanwhile. */
const CROWDING = 2;

export class Lanes {
  /** How many have been started. */
  count = 1;
  private first: { ms: number; files: number; testsMs: number } | undefined;
  private trialMs: number | undefined;

  constructor(private readonly most: number) {}

  /** The first trial includes the start of a runner, and the quickest later one shows how long that took. */
  noteTrial(files: number, ms: number, testsMs: number): void {
    if (this.first) this.trialMs = Math.min(this.trialMs ?? Infinity, ms / files);
    else this.first = { ms, files, testsMs };
  }

  /** Begins the work on the items in their order. */
  async share<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
    const waiting = [...items];
    const running: Promise<void>[] = [];
    let busy = 0;
    const drain = async (): Promise<void> => {
      busy++;
      this.count = Math.max(this.count, busy);
      while (waiting.length > 0) {
        const item = waiting.shift()!;
        const done = work(item);
        if (waiting.length > 0 && this.isWorthAnother(busy, waiting.length)) running.push(drain());
        await done;
      }
    };
    running.push(drain());
    for (const lane of running) await lane;
  }

  private isWorthAnother(busy: number, waiting: number): boolean {
    if (busy < this.count) return true;
    if (busy >= this.most || !this.first) return false;
    const { ms, files, testsMs } = this.first;
    // Until a later trial has ended, all that is known of one is what its tests take.
    const trialMs = this.trialMs ?? Math.min(testsMs, ms) / files;
    const startMs = ms - files * trialMs;
    return (waiting * trialMs) / busy > CROWDING * startMs;
  }
}
