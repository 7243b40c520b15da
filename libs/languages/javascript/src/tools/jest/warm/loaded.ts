// The parts of the repository's own Jest (29 or 30) that this process has loaded.
import { createRequire } from 'node:module';

export interface GlobalConfig {
  reporters: [path: string, options: object][];
}

export interface Test {
  path: string;
  duration?: number;
  context: { config: object };
}

export interface AllResults {
  success: boolean;
  testResults: object[];
}

interface Scheduler {
  addReporter(reporter: object): void;
  scheduleTests(tests: Test[], watcher: Watcher): Promise<AllResults>;
}

interface Watcher {
  setState(state: { interrupted: boolean }): Promise<void>;
}

interface Packages {
  '@jest/core': { createTestScheduler(globalConfig: object, context: object): Promise<Scheduler> };
  '@jest/test-result': { formatTestResults(results: AllResults): object };
  '@jest/transform': { createScriptTransformer(config: object): Promise<{ _cache: { transformedFiles: Map<string, unknown> } }> };
  'jest-watcher': { TestWatcher: new (options: { isWatchMode: boolean }) => Watcher };
}

/** Node's own modules, by path. The tests' modules are not among them. */
export const loadedModules = createRequire(import.meta.url).cache;

export function partOfJest<Name extends keyof Packages>(name: Name): Packages[Name] {
  const core = Object.keys(loadedModules).find((path) => /@jest[\\/]core[\\/]build[\\/]index\.js$/.test(path))!;
  return createRequire(core)(name) as Packages[Name];
}
