// What Jest and its transformers keep from one run to the next, and a fresh start would not have.
import { statSync } from 'node:fs';
import { getOrInsert } from '@oguard/util';
import { loadedModules, partOfJest, type Test } from './loaded.ts';

interface TsJest {
  TsJestTransformer: { _cachedConfigSets: { configSet: { isolatedModules?: boolean } }[] };
}

/** Every module then goes through the transformer's own key and the cache on disk, as in a fresh run. */
export async function forgetTransforms(tests: Test[]): Promise<void> {
  for (const config of new Set(tests.map(({ context }) => context.config)))
    (await partOfJest('@jest/transform').createScriptTransformer(config))._cache.transformedFiles.clear();
  for (const [path, module] of Object.entries(loadedModules)) {
    if (!/[\\/]ts-jest-transformer\.js$/.test(path)) continue;
    // Unless it compiles each module alone, ts-jest holds the text of every file that it has met.
    const kept = (module!.exports as TsJest).TsJestTransformer._cachedConfigSets;
    kept.splice(0, kept.length, ...kept.filter(({ configSet }) => configSet.isolatedModules));
  }
}

/** The repository's code that Jest runs outside the tests, such as an environment or a resolver. Node loads it only once. */
export class OwnModules {
  private readonly stamps = new Map<string, number | undefined>();

  /** Call it after each run too, so that each module is stamped as it was when it was loaded. */
  haveChanged(): boolean {
    const paths = Object.keys(loadedModules).filter((path) => !path.includes('node_modules'));
    const changed = paths.filter((path) => {
      const stamp = statSync(path, { throwIfNoEntry: false })?.ctimeMs;
      return getOrInsert(this.stamps, path, () => stamp) !== stamp;
    });
    return changed.length > 0;
  }
}
