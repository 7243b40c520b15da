// Vitest keys a transformed module by its text, though a plugin may have read other files to make it.
// It also remembers each module's key, so a runner that stays alive would never see an edit.

interface Configured {
  config: { fsModuleCache?: unknown; experimental?: { fsModuleCache?: unknown }; changed?: unknown };
}

interface ModuleCache {
  getMemoryCachePath?: () => null;
}

interface Caching extends Configured {
  projects: Configured[];
  /** Vitest 4. */
  _fsCache?: ModuleCache;
  /** Vitest 5. */
  cache?: { _modules?: ModuleCache };
}

/**
 * Has Vitest run the files that it is given, from their sources. No flag does that for every project in every version,
 * so this is called on the instance, before its first run.
 */
export function turnCachesOff(instance: object): void {
  const vitest = instance as Caching;
  const configs = [vitest, ...vitest.projects].map(({ config }) => config);
  vitest.config.changed = false;
  if (!configs.some((config) => config.fsModuleCache || config.experimental?.fsModuleCache)) return;

  const cache = vitest._fsCache ?? vitest.cache?._modules;
  if (!cache?.getMemoryCachePath)
    throw new Error("This Vitest's module cache cannot be turned off. Set `fsModuleCache: false` in its config.");
  // All projects share this object, and its null means that a module is not to be cached.
  cache.getMemoryCachePath = () => null;
  for (const config of configs) {
    config.fsModuleCache &&= false;
    if (config.experimental) config.experimental.fsModuleCache &&= false;
  }
}
