// The clock, the timers and the chance that a call sees. They are the same for both versions, and nothing waits for them.
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';

export interface World {
  /** A function must give the same answer in two eras, which lie on both sides of today. */
  era: 0 | 1;
  /** Rounding first drops the last bits of a float. */
  isTidy?: boolean;
}

interface Timer {
  at: number;
  every: number | undefined;
  fire(): void;
}

const STARTS = [Date.UTC(2001, 8, 9, 1, 46, 40), Date.UTC(2081, 2, 17, 15, 23, 11, 789)];

export const realNow = performance.now.bind(performance);
export const { setTimeout: realTimeout, setImmediate: realImmediate } = timers;

/** The same numbers from the same seed. */
export function randomFrom(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

const waiting = new Set<Timer>();
const thrownOnPurpose = new WeakSet();
let world: World = { era: 0 };
let elapsed = 0;
let random = randomFrom(1);

export function enter(next: World): void {
  [world, elapsed, random] = [next, 0, randomFrom(next.era === 0 ? 4242 : 40_404)];
  waiting.clear();
}

/** Moves the clock to the next timer, and runs it. False if there is none. */
export function fireNextTimer(): boolean {
  const [next] = [...waiting].toSorted((a, b) => a.at - b.at);
  if (!next) return false;
  elapsed = next.at;
  if (next.every === undefined) waiting.delete(next);
  else next.at += next.every;
  next.fire();
  return true;
}

/** Whether the engine threw it, as for a property of `undefined`. */
export const isAccident = (error: Error): boolean =>
  [TypeError, RangeError, ReferenceError].some((type) => error instanceof type) && !thrownOnPurpose.has(error);

/** Whether its words are the engine's, which change with the way in which the code is written. */
export const isWordedByEngine = (error: Error): boolean =>
  [TypeError, RangeError, ReferenceError, SyntaxError, URIError].some((type) => error instanceof type) &&
  !thrownOnPurpose.has(error);

function replaceTimers(): void {
  const schedule =
    (repeats: boolean) =>
    (callback: (...given: unknown[]) => void, ms = 0, ...given: unknown[]): Timer => {
      const delay = Math.max(1, Number(ms) || 0);
      const timer = { at: elapsed + delay, every: repeats ? delay : undefined, fire: () => callback(...given) };
      waiting.add(timer);
      return Object.assign(timer, { ref: () => timer, unref: () => timer });
    };
  const clear = (timer: Timer): void => void waiting.delete(timer);
  const sleep = (ms: number, value: unknown): Promise<unknown> => new Promise((resolve) => schedule(false)(resolve, ms, value));
  const setTimeout = Object.assign(schedule(false), { [Symbol.for('nodejs.util.promisify.custom')]: sleep });
  Object.assign(globalThis, { setTimeout, setInterval: schedule(true), clearTimeout: clear, clearInterval: clear });
  Object.assign(process.getBuiltinModule('node:timers/promises'), { setTimeout: sleep });
}

function replaceClock(): void {
  const now = (): number => STARTS[world.era]! + elapsed;
  Date.now = now;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, given, maker) => Reflect.construct(target, given.length > 0 ? given : [now()], maker) as Date,
  });
  performance.now = () => 1000 * (world.era + 1) + elapsed;
  Math.random = () => random();
}

function tidyRounding(): void {
  const tidy = (value: number): number => (world.isTidy && typeof value === 'number' ? Number(value.toPrecision(13)) : value);
  for (const name of ['round', 'floor', 'ceil', 'trunc'] as const) {
    const original = Math[name];
    Math[name] = (value) => original(tidy(value));
  }
  const toFixed = Reflect.get(Number.prototype, 'toFixed');
  Reflect.set(Number.prototype, 'toFixed', function (this: number, digits?: number) {
    return toFixed.call(tidy(this), digits);
  });
}

function markThrownErrors(): void {
  const mark = (error: object): object => (thrownOnPurpose.add(error), error);
  for (const type of [TypeError, RangeError, ReferenceError, SyntaxError, URIError]) {
    const marking = new Proxy(type, {
      construct: (target, given, maker) => mark(Reflect.construct(target, given, maker) as object),
      apply: (target, _self, given) => mark(Reflect.construct(target, given) as object),
    });
    Reflect.set(globalThis, type.name, marking);
    Reflect.set(type.prototype, 'constructor', marking);
  }
}

export function replaceWorld(): void {
  replaceTimers();
  replaceClock();
  tidyRounding();
  markThrownErrors();
  syncBuiltinESMExports();
}
