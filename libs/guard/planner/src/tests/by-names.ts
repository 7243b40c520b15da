// Fast mode leaves out a test that imports a change, if no name that it uses leads there.
import { Leads, NameTables, type ImportingTest } from '@oguard/impact';
import type { PlannedCheck, Skipped } from '@oguard/model';
import { baseName, groupBy, listed } from '@oguard/util';
import type { PlanInput } from '../input.ts';

interface Narrowed {
  checks: PlannedCheck[];
  skipped: Skipped[];
}

type Input = Pick<PlanInput, 'change' | 'analysis'> & { repository: Pick<PlanInput['repository'], 'trees' | 'store'> };

/** A check at this distance was not chosen by an import. */
const FURTHEST = 99;

export function narrowByNames({ repository: { trees, store }, change, analysis }: Input, { checks, skipped }: Narrowed): Narrowed {
  const importing = new Map<PlannedCheck, ImportingTest>();
  for (const check of checks) {
    const { suite, files, covers, byImportsAlone } = check;
    if (byImportsAlone && suite && files.length === 1) importing.set(check, { suite, file: files[0]!, covers });
  }
  const versions = {
    baseline: trees.list(change.baseline.tree),
    subject: change.subject,
    changes: analysis.changes,
    tables: new NameTables(trees, store.memos),
  };
  const leads = new Leads(analysis, versions, [...importing.values()]);

  const kept = new Map<PlannedCheck, PlannedCheck>();
  const unled: { check: PlannedCheck; loads: string[] }[] = [];
  for (const check of checks) {
    const test = importing.get(check);
    const lead = test && leads.canFollow(test) ? leads.of(test) : undefined;
    if (!lead) kept.set(check, check);
    else if ('loads' in lead) unled.push({ check, loads: lead.loads });
    else kept.set(check, { ...check, reason: lead.reason, distance: distanceOf(check, lead.steps) });
  }

  // A file that now throws as it loads does so for every test, so one of each command is enough to see it.
  const runs = new Set(analysis.changes.filter(({ runtime }) => runtime).map(({ path }) => path));
  const loaded = new Set([...kept.keys()].flatMap(({ command, covers }) => covers.map((path) => `${command.id} ${path}`)));
  for (const { check, loads } of unled.toSorted((a, b) => a.check.distance - b.check.distance)) {
    const unseen = loads.filter((path) => runs.has(path) && !loaded.has(`${check.command.id} ${path}`));
    if (unseen.length === 0) continue;
    for (const path of loads) loaded.add(`${check.command.id} ${path}`);
    kept.set(check, { ...check, reason: `no name that a test uses leads to the change, so this one shows that ${unseen[0]} still loads` });
  }

  const idle = unled.flatMap(({ check }) => (kept.has(check) ? [] : { check, reason: whyNot(leads.changedFor(importing.get(check)!)) }));
  const groups = groupBy(idle, ({ check, reason }) => `${check.command.id} ${reason}`);
  const leftOut = [...groups.values()].map((group): Skipped => {
    const { id, kind, project } = group[0].check.command;
    return { id, kind, project, files: group.flatMap(({ check }) => check.files), reason: group[0].reason };
  });
  return { checks: checks.flatMap((check) => kept.get(check) ?? []), skipped: [...skipped, ...leftOut] };
}

const whyNot = (changed: string[]): string =>
  changed.length === 0
    ? 'no declaration that it could run has changed; final mode runs it'
    : `it imports the change, but no name that it uses leads to ${listed(changed)}; final mode runs it`;

/** A file's own test comes first. Among equally near names, what the imports said decides. */
function distanceOf({ files, covers, distance }: PlannedCheck, steps: number): number {
  const stem = (path: string): string => baseName(path).split('.')[0]!.toLowerCase();
  const isOwn = covers.some((path) => stem(path) === stem(files[0]!));
  return Math.min((isOwn ? 0 : steps) + distance / 4, FURTHEST);
}
