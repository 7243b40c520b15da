import { Execution } from '@oguard/impact';
import type { ExecutionRecord, Key, PlannedCheck, Skipped } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Keys } from '../keys/keys.ts';
import type { Narrowed, Recorded } from './by-names.ts';

/** Compares each test's execution record with the tree. Fast mode leaves out a test that runs nothing which changed. */
export function narrowByRecords(
  { repository: { store, trees }, mode, change, analysis }: Pick<PlanInput, 'repository' | 'mode' | 'change' | 'analysis'>,
  keys: Keys,
  checks: PlannedCheck[],
): Narrowed & Recorded {
  const { subject, baseline } = change;
  const before = trees.list(baseline.tree).files;
  const recordsOf = ({ id, setting, suite }: PlannedCheck): ExecutionRecord[] =>
    suite?.recorder ? (['final', 'fast'] as const).flatMap((taken) => store.records.execution(id, setting, taken) ?? []) : [];
  const records = new Map(checks.map((check) => [check, recordsOf(check)]));
  const execution = new Execution([...records.values()].flat(), subject, analysis.outlines);

  /** The test would do now exactly what it did then. */
  const holds = (record: ExecutionRecord): boolean =>
    !Object.entries(record.files).some(([path, [blob]]) => execution.mayRunChange(record, path, blob));
  const comparableById = new Map<string, ExecutionRecord[]>();
  const idle: PlannedCheck[] = [];
  const kept = checks.flatMap((check): PlannedCheck | [] => {
    const blobsOf = ({ files }: ExecutionRecord): Map<string, string> =>
      new Map(Object.entries(files).map(([path, [blob]]) => [path, blob]));
    const comparable = records.get(check)!.filter((each) => keys.keyWith(check, blobsOf(each)) === each.key);
    comparableById.set(check.id, comparable);
    const record = comparable.find(holds);
    if (!record) return { ...check, needsRecord: true };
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
