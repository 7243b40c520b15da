// Takes away what one load of a test file leaves in its process, so that the next load does not meet it.
import { createRequire } from 'node:module';

type Timer = { hasRef?(): boolean };

const TIMERS = [
  ['setTimeout', 'clearTimeout'],
  ['setInterval', 'clearInterval'],
  ['setImmediate', 'clearImmediate'],
] as const;

const INSTALLED = /[\\/]node_modules[\\/]/;

/** Node then loads the repository's CommonJS modules anew. `script` is the one that asks, and is kept. */
export function forgetRequired(script: string): void {
  const { cache } = createRequire(script);
  for (const path of Object.keys(cache)) if (path !== script && !INSTALLED.test(path)) delete cache[path];
}

export class Leftovers {
  private readonly names: Set<string | symbol>;
  private readonly timers = new Map<Timer, (timer: Timer) => void>();

  constructor(private readonly global: object) {
    this.names = new Set(Reflect.ownKeys(global));
    for (const [set, clear] of TIMERS) this.follow(set, Reflect.get(global, clear) as (timer: Timer) => void);
  }

  remove(): void {
    // A timer that keeps no process alive is mostly a package's housekeeping, and packages stay loaded.
    for (const [timer, clear] of this.timers) if (timer.hasRef?.()) clear(timer);
    this.timers.clear();
    for (const name of Reflect.ownKeys(this.global)) if (!this.names.has(name)) Reflect.deleteProperty(this.global, name);
  }

  private follow(name: string, clear: (timer: Timer) => void): void {
    const original: unknown = Reflect.get(this.global, name);
    if (typeof original !== 'function') return;
    const apply = (set: typeof original, self: unknown, given: unknown[]): Timer => {
      const timer = Reflect.apply(set, self, given) as Timer;
      this.timers.set(timer, clear);
      return timer;
    };
    Reflect.set(this.global, name, new Proxy(original, { apply }));
  }
}
