// When a call may begin. A model may send many at once, such as `start`, `prove` and `check`.

/** Each is a process, and several may be waiting for the same long run. */
const MOST_AT_ONCE = 8;

/** Calls run side by side, but none begins before the changes to the contract that were asked for ahead of it. */
export class Turns {
  private lastWrite: Promise<unknown> = Promise.resolve();
  private readonly waiting: (() => void)[] = [];
  private running = 0;

  take<T>(writes: boolean, work: () => Promise<T>): Promise<T> {
    const result = this.lastWrite.then(() => this.withPlace(work));
    if (writes) this.lastWrite = Promise.allSettled([result]);
    return result;
  }

  private async withPlace<T>(work: () => Promise<T>): Promise<T> {
    if (this.running < MOST_AT_ONCE) this.running++;
    else await new Promise<void>((begin) => this.waiting.push(begin));
    try {
      return await work();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }
}
