// Has one run observed, and reads what was seen.
import { join } from 'node:path';
import { inputName, type Observed, type RunSpec } from '@oguard/model';
import { observerEnvironment, readLog, readObserved, stampFiles } from '@oguard/records';
import { TransformCache } from './transform-cache.ts';

export interface Observation {
  /** To be added to the command's. */
  env: Record<string, string>;
  finish(): Observed | undefined;
}

export function beginObserving(spec: RunSpec, scratch: string, env: NodeJS.ProcessEnv): Observation {
  const { dir, cwd, observe, transformCache } = spec;
  const cache = transformCache && transformCache !== 'none' ? new TransformCache(spec.home, transformCache) : undefined;
  const forJest = transformCache && { OGUARD_JEST_CACHE: cache?.folder ?? join(scratch, 'jest-cache') };
  if (!observe) return { env: { ...forJest }, finish: () => undefined };

  const [log, startedAt] = [join(scratch, 'observed.log'), Date.now()];
  const inCopy = dir !== spec.home;
  const orders = { root: dir, log, runner: observe.runner, searches: observe.searches, transformLog: cache?.log };
  return {
    env: { ...forJest, ...(observe.preloads && observerEnvironment(orders, env)) },
    finish() {
      const observed = readObserved([...readLog(log), ...(cache?.entries() ?? [])], dir, startedAt, observe.known);
      const missedSome = observe.blind || [observed.runner, ...Object.values(observed.tests)].some(({ unseen }) => unseen);
      // Only the working tree has the user's ignored files.
      if (missedSome && !inCopy) Object.assign(observed.stamps, stampFiles(dir, [inputName('ignored', cwd)]));
      return { ...observed, inCopy };
    },
  };
}
