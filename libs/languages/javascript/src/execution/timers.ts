// Work can outlive the test that began it.
import type { Timeline } from './timeline.ts';

const TIMERS = ['setTimeout', 'setInterval', 'setImmediate'];

type Callback = (...given: unknown[]) => unknown;

/** Tells the timeline whose timer fires. Returns a function that ends the watch. */
export function watchTimers(realm: object, timelineOf: () => Timeline | undefined): () => void {
  /** A timer that another timer sets belongs to whoever set the first. */
  let firingFor: number | undefined;
  const traced = (callback: Callback, origin: number): Callback =>
    function (this: unknown, ...given) {
      timelineOf()?.noteTimerOf(origin);
      firingFor = origin;
      try {
        return Reflect.apply(callback, this, given);
      } finally {
        firingFor = undefined;
      }
    };

  const restorers = TIMERS.map((name) => {
    const original: unknown = Reflect.get(realm, name);
    if (typeof original !== 'function') return () => {};
    // A proxy keeps the function's name, properties and text.
    const watching = new Proxy(original, {
      apply(target, self, given: unknown[]) {
        const [[callback, ...rest], origin] = [given, firingFor ?? timelineOf()?.current];
        const isOfTest = origin && typeof callback === 'function';
        return Reflect.apply(target, self, isOfTest ? [traced(callback as Callback, origin), ...rest] : given) as unknown;
      },
    });
    Reflect.set(realm, name, watching);
    return () => Reflect.get(realm, name) === watching && Reflect.set(realm, name, original);
  });
  return () => restorers.forEach((restore) => restore());
}
