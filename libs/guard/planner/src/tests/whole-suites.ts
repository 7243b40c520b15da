// Mocha and Bun run all test files in one process, where one can break another through a global, a package or a service.
// Nothing shows that it does not. So where a change reaches such a suite at all, final mode runs the whole of it, once.
import { inWholeSuite } from '@oguard/common';
import { pathsOf } from '@oguard/impact';
import type { PlannedCheck, SelectedTest, Suite } from '@oguard/model';
import { isInside } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Keys } from '../keys/keys.ts';

/** Each test file that is needed only because its suite runs whole, with the reason. */
export function filesSharingProcess(
  { mode, change, analysis }: Pick<PlanInput, 'mode' | 'change' | 'analysis'>,
  suites: Suite[],
  selected: SelectedTest[],
): Map<string, string> {
  const sharing = suites.filter(({ runsInOneProcess }) => mode === 'final' && runsInOneProcess);
  const entries = sharing.flatMap((suite) => {
    const chosen = new Set(selected.filter((test) => test.suite === suite).map(({ file }) => file));
    // Another file may have relied on what it set up.
    const gone = analysis.changes
      .flatMap(pathsOf)
      .find((path) => !change.subject.files.has(path) && isInside(path, suite.command.cwd) && analysis.graph.isTestSide(path));
    const [first] = chosen;
    if (first === undefined && gone === undefined) return [];
    const reason = first
      ? `it runs in one process with ${first}, which may leave state behind`
      : `it ran in one process with ${gone}, which is gone`;
    return suite.tests.filter((file) => !chosen.has(file)).map((file) => [file, reason] as const);
  });
  return new Map(entries);
}

/** Has the files of each such suite run together. Each one's result then rests on all that the others use. */
export function inWholeSuites(checks: PlannedCheck[], keys: Keys): PlannedCheck[] {
  const suites = new Set(checks.map(({ suite }) => suite).filter((suite) => suite?.runsInOneProcess && suite.tests.length > 1));
  const joined = new Map<PlannedCheck, PlannedCheck>();
  for (const suite of suites) {
    const members = checks.filter((check) => check.suite === suite && check.files.length > 0);
    const shared = keys.together(members);
    members.forEach((check, index) => joined.set(check, { ...inWholeSuite(check), ...shared[index]! }));
  }
  return checks.map((check) => joined.get(check) ?? check);
}
