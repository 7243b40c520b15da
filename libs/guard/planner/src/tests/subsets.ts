// The tests of a file that fast mode runs in place of the whole.
import { partsToRun, type Execution } from '@oguard/impact';
import type { Contract, ExecutionRecord, PlannedCheck, Subset, TestParts } from '@oguard/model';
import { digest, isTestSide } from '@oguard/util';
import { splittingOf } from './recording.ts';

/** What is asked of a changed test file, or of a suite that a criterion names, is asked of all its tests. */
export function mayRunInPart({ id, command, files, covers, byImportsAlone }: PlannedCheck, contract: Contract): boolean {
  const required = contract.acceptance.flatMap(({ require }) => require).flatMap((each) => ('check' in each ? each.check : []));
  return (
    byImportsAlone === true &&
    !covers.some((path) => files.includes(path) || isTestSide(path)) &&
    !required.some((name) => [id, command.id, command.kind].includes(name))
  );
}

export const subsetKey = (key: string, tests: number[]): Subset['key'] => digest(key, tests);

/** `record` is of a pass on a tree that differs from today's only in files which it traced. */
export function subsetOf(
  check: PlannedCheck,
  record: ExecutionRecord,
  parts: TestParts,
  execution: Execution,
): Subset | undefined {
  const reach = execution.partsReaching(record, parts);
  const chosen = reach && partsToRun(parts, reach.parts);
  if (!chosen) return undefined;
  const msOf = (list: TestParts['list']): number => list.reduce((sum, { ms }) => sum + ms, 0);
  const run = chosen.map((index) => parts.list[index]!);
  if (msOf(parts.list) - msOf(run) < splittingOf(check.suite!).leastMs) return undefined;
  const [all, tests] = [parts.list.flatMap((part) => part.tests), run.flatMap((part) => part.tests)];
  return {
    key: subsetKey(check.key, tests),
    titles: parts.titles,
    tests,
    of: all.length,
    lead: all.findIndex((id) => !tests.includes(id)),
    ms: msOf(run),
    bodies: reach.bodies,
  };
}
