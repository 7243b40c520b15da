// The tests of a file that fast mode runs in place of the whole.
import { partsToRun, type Execution, type PartsReached } from '@oguard/impact';
import type { ExecutionRecord, Key, PlannedCheck, RecordShelf, Subset, TestParts } from '@oguard/model';
import { digest, isTestSide } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Keys } from '../keys/keys.ts';
import { isRecording, splittingOf } from './recording.ts';

/** Gives the parts of a recorded run that meet the change. Undefined where that cannot be told. */
type Reaching = (record: ExecutionRecord, parts: TestParts) => PartsReached | undefined;

const keyOf = (wholeKey: string, tests: number[]): Key => digest(wholeKey, tests);

export class Subsets {
  constructor(
    private readonly input: Pick<PlanInput, 'repository' | 'mode' | 'change' | 'contract'>,
    private readonly keys: Keys,
    private readonly execution: Execution,
    private readonly shelves: ReadonlyMap<ExecutionRecord, RecordShelf>,
  ) {}

  /** Gives a check its subset, if one of these records allows that. They are of trees that differ only in files which they traced. */
  narrow(check: PlannedCheck, comparable: ExecutionRecord[], reaching: Reaching): PlannedCheck {
    const { records } = this.input.repository.store;
    const [subset] = (this.mayRunInPart(check) ? comparable : [])
      .flatMap((record) => {
        const parts = record.passed ? records.detail(check.id, this.shelves.get(record)!, record)?.parts : undefined;
        const reached = parts && reaching(record, parts);
        return (reached && subsetOf(check, parts, reached)) ?? [];
      })
      .toSorted((a, b) => a.tests.length - b.tests.length);
    if (!subset) return check;

    const last = records.execution(check.id, check.setting, 'subset');
    const stands =
      last &&
      subset.tests.every((id) => last.tests!.includes(id)) &&
      this.keys.differsOnlyIn(check, last) &&
      this.execution.holds(last);
    return {
      ...check,
      reason: `${check.reason}; by its execution record, ${subset.tests.length} of its ${subset.of} tests may notice`,
      subset: { ...subset, standIn: stands ? keyOf(last.key, last.tests!) : undefined },
    };
  }

  private mayRunInPart({ id, command, files, covers, byImportsAlone }: PlannedCheck): boolean {
    const { mode, change, contract } = this.input;
    // Only the recorder can leave tests out, and it does not run in a copy.
    if (mode !== 'fast' || !isRecording() || change.subject.id !== change.worktree || change.lender) return false;
    // What is asked of a changed test file, or of a suite that a criterion names, is asked of all its tests.
    const required = contract.acceptance.flatMap(({ require }) => require).flatMap((each) => ('check' in each ? each.check : []));
    return (
      byImportsAlone === true &&
      !covers.some((path) => files.includes(path) || isTestSide(path)) &&
      !required.some((name) => [id, command.id, command.kind].includes(name))
    );
  }
}

function subsetOf(check: PlannedCheck, parts: TestParts, reached: PartsReached): Subset | undefined {
  const run = partsToRun(parts, reached.parts)?.map((index) => parts.list[index]!);
  const msOf = (list: TestParts['list']): number => list.reduce((sum, { ms }) => sum + ms, 0);
  if (!run || msOf(parts.list) - msOf(run) < splittingOf(check.suite!).leastMs) return undefined;
  const [all, tests] = [parts.list.flatMap((part) => part.tests), run.flatMap((part) => part.tests)];
  return {
    key: keyOf(check.key, tests),
    titles: parts.titles,
    tests,
    of: all.length,
    lead: all.findIndex((id) => !tests.includes(id)),
    ms: msOf(run),
    bodies: reached.bodies,
  };
}
