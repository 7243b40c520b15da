// When a call may begin. A model may send many at once, such as `start`, `prove` and `check`.
import type { Tool } from './tools.ts';

/** Each is a process, and several may be waiting for the same long run. */
const MOST_AT_ONCE = 8;

/**
 * Calls run side by side, but none begins before the changes to the contract that were asked for ahead of it. Such a change
 * also waits for an earlier `finish`, or it would replace the session that is being judged.
 */
export class Turns {
  private lastWrite: Promise<unknown> = Promise.resolve();
  private lastClose: Promise<unknown> = Promise.resolve();
  private readonly waiting: (() => void)[] = [];
  private running = 0;

  take<T>(effect: Tool['effect'], work: () => Promise<T>): Promise<T> {
    const changesSession = effect === 'writes' || effect === 'closes';
    const result = Promise.all([this.lastWrite, changesSession && this.lastClose]).then(() => this.withPlace(work));
    if (effect === 'writes') this.lastWrite = Promise.allSettled([result]);
    if (effect === 'closes') this.lastClose = Promise.allSettled([result]);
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
