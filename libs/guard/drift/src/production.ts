// Which changed files are code that the project's users run.
import type { ChangedFile } from '@oguard/model';
import { anyNameIn, isCode, isFixture } from '@oguard/util';
import type { Diff } from './diff.ts';

/** What the rules about the quality of a change need beside its text. */
export interface Surroundings {
  /** The goal and the criteria. */
  task: string;
  testSide: ReadonlySet<string>;
  isRunAsTest(this: void, path: string): boolean;
  isGenerated(this: void, path: string): boolean;
}

const NOT_SHIPPED = anyNameIn([
  ...'example examples demo demos samples bench benches benchmark benchmarks scripts docs playground vendor third_party'.split(
    ' ',
  ),
  ...'testing test-* *-test *-tests templates *.stories.* *.bench.* *.d.ts conftest.py noxfile.py gulpfile.*'.split(' '),
]);

const isShipped = (path: string): boolean => !NOT_SHIPPED.test(path) && !isFixture(path);

export function productionChanges({ work, analysis }: Diff, { testSide, isGenerated }: Surroundings): ChangedFile[] {
  return work.filter(
    ({ path, production, status }) =>
      production &&
      status !== 'deleted' &&
      (isCode(path) || analysis.graph.languageAt(path) !== undefined) &&
      !testSide.has(path) &&
      isShipped(path) &&
      !isGenerated(path),
  );
}
