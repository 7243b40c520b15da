// Mocha and Bun run all test files in one process, where one can break another through a global, a package or a service.
// Unless their code shows that it cannot, final mode runs the whole of such a suite, once, where a change reaches it at all.
import { inWholeSuite } from '@oguard/common';
import { pathsOf } from '@oguard/impact';
import type { PlannedCheck, SelectedTest, Suite } from '@oguard/model';
import { isInside } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Keys } from '../keys/keys.ts';

type Input = Pick<PlanInput, 'mode' | 'change' | 'analysis'>;

/** Another file may have relied on what a deleted one set up. */
const goneFrom = ({ change, analysis }: Input, { command }: Suite): string | undefined =>
  analysis.changes
    .flatMap(pathsOf)
    .find((path) => !change.subject.files.has(path) && isInside(path, command.cwd) && analysis.graph.isTestSide(path));

/** The suites of which no file may run without the others. */
export async function inseparableAmong(input: Input, suites: Suite[]): Promise<Suite[]> {
  const sharing = suites.filter(({ runsInOneProcess, tests }) => input.mode === 'final' && runsInOneProcess && tests.length > 0);
  if (sharing.length === 0) return [];
  const { areIndependent } = await import('./independence.ts');
  return sharing.filter((suite) => goneFrom(input, suite) !== undefined || !areIndependent(input, suite));
}

/** Each test file that is needed only because its suite runs whole, with the reason. */
export function filesSharingProcess(input: Input, suites: Suite[], selected: SelectedTest[]): Map<string, string> {
  const entries = suites.flatMap((suite) => {
    const chosen = new Set(selected.filter((test) => test.suite === suite).map(({ file }) => file));
    const gone = goneFrom(input, suite);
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
export function inWholeSuites(checks: PlannedCheck[], suites: Suite[], keys: Keys): PlannedCheck[] {
  const joined = new Map<PlannedCheck, PlannedCheck>();
  for (const suite of suites.filter(({ tests }) => tests.length > 1)) {
    const members = checks.filter((check) => check.suite === suite && check.files.length > 0);
    const shared = keys.together(members);
    members.forEach((check, index) => joined.set(check, { ...inWholeSuite(check), ...shared[index]! }));
  }
  return checks.map((check) => joined.get(check) ?? check);
}
