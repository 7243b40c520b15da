import { Execution } from '@oguard/impact';
import type { ExecutionRecord, Key, PlannedCheck, RecordShelf, Skipped } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Keys } from '../keys/keys.ts';
import type { Narrowed, Recorded } from './by-names.ts';
import { isRecording } from './recording.ts';
import { mayRunInPart, subsetKey, subsetOf } from './subsets.ts';

const WHOLE = ['final', 'fast'] as const;

/** Compares each test's execution record with the tree. Fast mode leaves out the files and the tests that run nothing which changed. */
export function narrowByRecords(
  input: Pick<PlanInput, 'repository' | 'mode' | 'change' | 'analysis' | 'contract'>,
  keys: Keys,
  checks: PlannedCheck[],
): Narrowed & Recorded {
  const { repository, mode, change, analysis, contract } = input;
  const { store, trees } = repository;
  const { subject, baseline } = change;
  const before = trees.list(baseline.tree).files;
  const recordsOf = ({ id, setting, suite }: PlannedCheck): [RecordShelf, ExecutionRecord][] =>
    (suite?.recorder ? WHOLE : []).flatMap((shelf) => {
      const record = store.records.execution(id, setting, shelf);
      return record ? [[shelf, record]] : [];
    });
  const records = new Map(checks.map((check) => [check, recordsOf(check)]));
  const execution = new Execution(
    [...records.values()].flat().map(([, record]) => record),
    subject,
    analysis.outlines,
  );

  /** The test would do now exactly what it did then. */
  const holds = (record: ExecutionRecord): boolean =>
    !Object.entries(record.files).some(([path, [blob]]) => execution.mayRunChange(record, path, blob));

  /** Only the recorder can leave tests out, and it does not run in a copy. */
  const mayLeaveOut = mode === 'fast' && isRecording() && subject.id === change.worktree && !change.lender;
  const withSubset = (check: PlannedCheck, comparable: [RecordShelf, ExecutionRecord][]): PlannedCheck => {
    const [subset] = (mayLeaveOut && mayRunInPart(check, contract) ? comparable : [])
      .flatMap(([shelf, record]) => {
        const parts = record.passed ? store.records.detail(check.id, shelf, record)?.parts : undefined;
        return (parts && subsetOf(check, record, parts, execution)) ?? [];
      })
      .toSorted((a, b) => a.tests.length - b.tests.length);
    if (!subset) return check;
    const last = store.records.execution(check.id, check.setting, 'subset');
    const stands = last && subset.tests.every((id) => last.tests!.includes(id)) && keys.differsOnlyIn(check, last);
    return {
      ...check,
      reason: `${check.reason}; by its execution record, ${subset.tests.length} of its ${subset.of} tests may notice`,
      subset: { ...subset, standIn: stands && holds(last) ? subsetKey(last.key, last.tests!) : undefined },
    };
  };

  const comparableById = new Map<string, ExecutionRecord[]>();
  const idle: PlannedCheck[] = [];
  const kept = checks.flatMap((check): PlannedCheck | [] => {
    const comparable = records.get(check)!.filter(([, record]) => keys.differsOnlyIn(check, record));
    comparableById.set(
      check.id,
      comparable.map(([, each]) => each),
    );
    const record = comparableById.get(check.id)!.find(holds);
    if (!record) return { ...withSubset(check, comparable), needsRecord: true };
    if (mode === 'final' || !check.byImportsAlone) return check;
    if (check.covers.some((path) => execution.mayRunChange(record, path, before.get(path))))
      return { ...check, standIn: record.passed ? (record.key as Key) : undefined };
    idle.push(check);
    return [];
  });
  const skipped = [...groupBy(idle, ({ command }) => command.id).values()].map((group): Skipped => {
    const { id, kind, project } = group[0].command;
    return {
      id,
      kind,
      project,
      files: group.flatMap(({ files }) => files),
      reason: 'by its execution record it runs no changed function; final mode runs it',
    };
  });
  return { checks: kept, skipped, execution, comparable: comparableById };
}
