// Loads test files one by one, so that each suite is known by its file, and a file that throws fails alone.
import type { Follower, Mocha, Suite, Test } from './types.ts';

/** What one file added to the root suite. */
export interface LoadedFile {
  file: string;
  tests: Test[];
  suites: Suite[];
  /** All of its tests, in the order in which they run. */
  declared: Test[];
  error?: { thrown: unknown } | undefined;
  ms: number;
}

export const testsIn = ({ tests, suites }: Pick<Suite, 'tests' | 'suites'>): Test[] => [...tests, ...suites.flatMap(testsIn)];

// Taken now, as a test file may fake the clock.
export const now = performance.now.bind(performance);

export async function loadFile(mocha: Mocha, file: string, load: () => Promise<void>): Promise<LoadedFile> {
  const { suite: root, options } = mocha;
  const [testsBefore, suitesBefore, began] = [root.tests.length, root.suites.length, now()];
  let error: LoadedFile['error'];
  mocha.files = [file];
  try {
    await load();
  } catch (thrown) {
    error = { thrown };
    // The interface takes a suite that threw for still open, and would put the next file inside it.
    if (options.ui !== 'exports') mocha.ui(options.ui);
  }
  const added = { tests: root.tests.slice(testsBefore), suites: root.suites.slice(suitesBefore) };
  const kept = error ? { tests: [], suites: [] } : added;
  return { file, ...kept, declared: testsIn(kept), error, ms: now() - began };
}

/** Leaves only these files' tests in the root suite. The hooks of the others stay. */
export function keepTestsOf(root: Suite, files: LoadedFile[], follower: Follower): void {
  const { _onlyTests: focusedTests, _onlySuites: focusedSuites } = root;
  for (const loaded of files) {
    // A focus holds within its file, or a file's result would depend on which others run.
    Object.assign(root, {
      tests: loaded.tests,
      suites: loaded.suites,
      _onlyTests: focusedTests.filter((test) => loaded.tests.includes(test)),
      _onlySuites: focusedSuites.filter((suite) => loaded.suites.includes(suite)),
    });
    if (root.hasOnly()) root.filterOnly();
    const titles = loaded.declared.map((test) => test.titlePath());
    const chosen = loaded.error ? undefined : follower.choose?.(loaded.file, titles);
    if (chosen) keepOnly(root, new Set(loaded.declared.filter((_, id) => chosen.has(id))));
    Object.assign(loaded, { tests: root.tests, suites: root.suites });
  }
  Object.assign(root, {
    tests: files.flatMap(({ tests }) => tests),
    suites: files.flatMap(({ suites }) => suites),
    hasOnly: () => false,
  });
}

function keepOnly(suite: Suite, kept: ReadonlySet<Test>): void {
  suite.tests = suite.tests.filter((test) => kept.has(test));
  for (const inner of suite.suites) keepOnly(inner, kept);
}
