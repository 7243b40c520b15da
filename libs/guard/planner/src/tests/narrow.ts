import { Execution } from '@oguard/impact';
import type { ExecutionRecord, Key, PlannedCheck, RecordShelf, Skipped } from '@oguard/model';
import { groupBy } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Keys } from '../keys/keys.ts';
import type { Narrowed, Recorded } from './by-names.ts';
import { Subsets } from './subsets.ts';

const WHOLE = ['final', 'fast'] as const;

/** Compares each test's execution record with the tree. Fast mode leaves out the files and the tests that run nothing which changed. */
export function narrowByRecords(
  input: Pick<PlanInput, 'repository' | 'mode' | 'change' | 'analysis' | 'contract'>,
  keys: Keys,
  checks: PlannedCheck[],
): Narrowed & Recorded {
  const { repository, mode, change, analysis } = input;
  const { store, trees } = repository;
  const { subject, baseline } = change;
  const before = trees.list(baseline.tree).files;
  const shelves = new Map<ExecutionRecord, RecordShelf>();
  const recordsOf = ({ id, setting, suite }: PlannedCheck): ExecutionRecord[] =>
    (suite?.recorder ? WHOLE : []).flatMap((shelf) => {
      const record = store.records.execution(id, setting, shelf);
      if (record) shelves.set(record, shelf);
      return record ?? [];
    });
  const records = new Map(checks.map((check) => [check, recordsOf(check)]));
  const execution = new Execution([...shelves.keys()], subject, analysis.outlines);
  const subsets = new Subsets(input, keys, execution, shelves);

  const comparableById = new Map<string, ExecutionRecord[]>();
  const idle: PlannedCheck[] = [];
  const kept = checks.flatMap((check): PlannedCheck | [] => {
    const comparable = records.get(check)!.filter((each) => keys.differsOnlyIn(check, each));
    comparableById.set(check.id, comparable);
    const record = comparable.find((each) => execution.holds(each));
    if (!record)
      return subsets.narrow({ ...check, needsRecord: true }, comparable, (each, parts) => execution.partsReaching(each, parts));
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
      reason: 'by its execution record it runs no changed function; final mode looks again',
    };
  });
  return { checks: kept, skipped, execution, subsets, comparable: comparableById };
}
