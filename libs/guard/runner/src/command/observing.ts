// Has one run observed, and reads what was seen.
import { join } from 'node:path';
import { observerEnvironment, readLog, readObserved, stampFiles } from '@oguard/git';
import type { Observed, RunSpec } from '@oguard/model';
import { workDirOf } from '@oguard/os';
import { inputName } from '@oguard/util';
import { TransformCache } from './transform-cache.ts';

export interface Observation {
  /** To be added to the command's. */
  env: Record<string, string>;
  finish(): Observed | undefined;
}

/** The variable that gives Jest its folder for transformed modules, and the cache there if it is kept with a log. */
export function transformCacheFor(
  { dir, home, transformCache }: RunSpec,
  scratch: string,
): { forJest: Record<string, string>; cache: TransformCache | undefined } {
  const isLogged = transformCache !== undefined && transformCache !== 'none' && transformCache !== 'plain';
  const cache = isLogged ? new TransformCache(home, transformCache) : undefined;
  // Jest's usual folder is open to every user, and would keep the code of a copy that is long gone.
  const unlogged = transformCache === 'plain' ? join(workDirOf(dir), 'cache/jest/plain') : join(scratch, 'jest-cache');
  return { forJest: transformCache ? { OGUARD_JEST_CACHE: cache?.folder ?? unlogged } : {}, cache };
}

export function beginObserving(spec: RunSpec, scratch: string, env: NodeJS.ProcessEnv): Observation {
  const { dir, cwd, observe } = spec;
  const { forJest, cache } = transformCacheFor(spec, scratch);
  if (!observe) return { env: forJest, finish: () => undefined };

  const [log, startedAt] = [join(scratch, 'observed.log'), Date.now()];
  const inCopy = dir !== spec.home;
  const orders = { root: dir, log, runner: observe.runner, searches: observe.searches, transformLog: cache?.log };
  return {
    env: { ...forJest, ...(observe.preloads && observerEnvironment(orders, env)) },
    finish() {
      const observed = readObserved(
        [...readLog(log), ...(cache?.entries() ?? [])],
        dir,
        startedAt,
        observe.known,
        observe.runner === 'mocha',
      );
      const missedSome = observe.blind || [observed.runner, ...Object.values(observed.tests)].some(({ unseen }) => unseen);
      // Only the working tree has the user's ignored files.
      if (missedSome && !inCopy) Object.assign(observed.stamps, stampFiles(dir, [inputName('ignored', cwd)]));
      return { ...observed, inCopy };
    },
  };
}
