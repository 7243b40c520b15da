// Fast mode leaves out a test that imports a change, if no name that it uses leads there.
import { isTypeTest, Leads, NameTables, type Execution, type ImportingTest } from '@oguard/impact';
import type { ExecutionRecord, PlannedCheck, Skipped, Tree } from '@oguard/model';
import { baseName, groupBy, listed } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { Subsets } from './subsets.ts';

export interface Narrowed {
  checks: PlannedCheck[];
  skipped: Skipped[];
}

export interface Recorded {
  execution: Execution;
  subsets: Subsets;
  /** By a check's id, its records of trees that differ from today's only in files which they traced. */
  comparable: ReadonlyMap<string, ExecutionRecord[]>;
}

type Input = Pick<PlanInput, 'repository' | 'change' | 'analysis'>;

/** A test that need not run for its own sake. */
interface Idle {
  check: PlannedCheck;
  reason: string;
  /** The files that it loads, of those that the change may keep from loading. */
  loads: string[];
}

/** A check beyond this distance was not chosen by an import. */
const FURTHEST = 99;

export function narrowByNames(input: Input, recorded: Narrowed & Recorded): Narrowed {
  const { checks, skipped } = recorded;
  const { repository, change, analysis } = input;
  const { trees, store } = repository;
  const [baseline, subject] = [trees.list(change.baseline.tree), change.subject];
  const tests = new Map<PlannedCheck, ImportingTest>();
  const recordsOf = ({ id, throughBuild }: PlannedCheck): ExecutionRecord[] =>
    throughBuild ? [] : (recorded.comparable.get(id) ?? []);
  for (const check of checks) {
    const { suite, files, covers, byImportsAlone, throughBuild, readsFiles } = check;
    // A recorded run was observed too, which shows what it reads.
    const isKnown = (byImportsAlone || throughBuild) && (!readsFiles || recordsOf(check).length > 0);
    if (isKnown && suite && files.length === 1 && !wasSeenToRun(check, recorded, baseline))
      tests.set(check, { suite, file: files[0]!, covers });
  }
  const tables = new NameTables(trees, store.memos);
  const leads = new Leads(analysis, { baseline, subject, changes: analysis.changes, tables }, [...tests.values()]);

  const kept = new Map(checks.map((check) => [check, check]));
  const [unled, unread]: [Idle[], Idle[]] = [[], []];
  for (const [check, test] of tests) {
    if (!leads.canFollow(test)) continue;
    const lead = leads.of(test);
    const changed = (): string => listed(leads.changedFor(test));
    if ('loads' in lead) {
      const reason = isTypeTest(test.file) ? 'it tests only types, and none has changed' : whyUnled(changed());
      unled.push({ check, loads: lead.loads, reason: `it imports the change, but ${reason}` });
      continue;
    }
    const led = { ...check, reason: `${check.reason}; ${lead.reason}`, distance: distanceOf(check, lead.steps) };
    const records = recordsOf(check).filter((record) => isCurrent(record, check, recorded, baseline));
    const unnarrowed = check.needsRecord && !check.subset ? records : [];
    kept.set(
      check,
      recorded.subsets.narrow(led, unnarrowed, (record, parts) => leads.partsReading(test, record, parts)),
    );
    if (records.some((record) => !leads.mayHaveRead(test, record)))
      unread.push({ check, loads: check.covers, reason: `by its execution record it runs nothing that reads ${changed()}` });
  }
  // Code that no record ran may run where no record can see, so then names alone decide.
  const isRead = checks.some((check) => recordsOf(check).length > 0 && !isAmong(check, unled, unread));
  const idle = [...unled, ...(isRead ? unread : [])];
  for (const { check } of idle) kept.delete(check);

  const typesOnly = new Set(analysis.changes.flatMap((each) => (each.runtime ? [] : each.path)));
  const loadedBy = (check: PlannedCheck): string[] =>
    idle.length > 0 && tests.has(check) ? [...check.covers, ...leads.evaluatingFor(tests.get(check)!)] : check.covers;
  const running = [...kept.keys()]
    .filter(({ files }) => !files.some(isTypeTest))
    .map((check) => ({ check, loads: loadedBy(check) }));
  const dependsOnConfig = (path: string, check: PlannedCheck): boolean => leads.dependsOnConfig(path, tests.get(check)!);
  for (const [check, path] of loadersAmong(idle, running, typesOnly, dependsOnConfig))
    kept.set(check, {
      ...check,
      reason: `${check.reason}; it uses nothing that changed, but one test must show that ${path} still loads`,
    });
  const leftOut = asSkipped(idle.filter(({ check }) => !kept.has(check)));
  return { checks: checks.flatMap((check) => kept.get(check) ?? []), skipped: [...skipped, ...leftOut] };
}

const whyUnled = (changed: string): string =>
  changed ? `no name that it uses leads to ${changed}` : 'no code that it could run has changed';

const isAmong = (check: PlannedCheck, ...lists: Idle[][]): boolean =>
  lists.some((list) => list.some((each) => each.check === check));

/** What a record saw counts for more than what names say. */
function wasSeenToRun({ id, covers }: PlannedCheck, { execution, comparable }: Recorded, baseline: Tree): boolean {
  return (comparable.get(id) ?? []).some((record) =>
    covers.some((path) => execution.enteredChange(record, path, baseline.files.get(path))),
  );
}

/** All that the test would run differently since its record belongs to this change. */
function isCurrent(record: ExecutionRecord, { covers }: PlannedCheck, { execution }: Recorded, baseline: Tree): boolean {
  return Object.entries(record.files).every(
    ([path, [blob]]) =>
      (covers.includes(path) && blob === baseline.files.get(path)) || !execution.mayRunChange(record, path, blob),
  );
}

/** A file that now throws as it loads does so for every test, so one test of each runner is enough to see it, or else one of each command. */
function loadersAmong(
  idle: Idle[],
  running: Omit<Idle, 'reason'>[],
  typesOnly: ReadonlySet<string>,
  dependsOnConfig: (path: string, check: PlannedCheck) => boolean,
): Map<PlannedCheck, string> {
  const loaded = new Set<string>();
  // That a source loads says nothing of its build.
  const wayOf = ({ command, throughBuild = false }: PlannedCheck, by: 'id' | 'tool', path: string): string =>
    `${command[by]} ${throughBuild} ${path}`;
  const note = (check: PlannedCheck, loads: string[]): void => {
    for (const path of loads) loaded.add(wayOf(check, 'id', path)).add(wayOf(check, 'tool', path));
  };
  const isLoaded = (path: string, check: PlannedCheck): boolean =>
    loaded.has(wayOf(check, dependsOnConfig(path, check) ? 'id' : 'tool', path));
  for (const { check, loads } of running) note(check, loads);
  const loaders = new Map<PlannedCheck, string>();
  for (const { check, loads } of idle.toSorted((a, b) => a.check.distance - b.check.distance)) {
    const unseen = loads.find((path) => !typesOnly.has(path) && !isLoaded(path, check));
    if (unseen === undefined) continue;
    loaders.set(check, unseen);
    note(check, loads);
  }
  return loaders;
}

function asSkipped(idle: Idle[]): Skipped[] {
  return Array.from(groupBy(idle, ({ check, reason }) => `${check.command.id} ${reason}`).values(), (group) => {
    const { id, kind, project } = group[0].check.command;
    return {
      id,
      kind,
      project,
      files: group.flatMap(({ check }) => check.files),
      reason: `${group[0].reason}; final mode runs it`,
    };
  });
}

/** A file's own test comes first. Among equally near names, what the imports said decides. */
function distanceOf({ files, covers, distance }: PlannedCheck, steps: number): number {
  const stem = (path: string): string => baseName(path).split('.')[0]!.toLowerCase();
  const isOwn = covers.some((path) => stem(path) === stem(files[0]!));
  return Math.min((isOwn ? 0 : steps) + distance / 4, FURTHEST);
}
