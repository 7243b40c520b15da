// Where code is built a unit at a time, a check sees all of its unit and of those that it depends on.
import type { Change, Command } from '@oguard/model';
import { concerns } from '@oguard/registry';
import { baseName, isProse } from '@oguard/util';
import type { Graph } from './imports/graph.ts';
import type { Reach, Walker } from './imports/reach.ts';

/** What is needed of an `Analysis`. */
interface UnitAnalysis {
  graph: Graph;
  changes: Change[];
  ownerOf(path: string): string;
  wordsIn(path: string, others: string[]): ReadonlySet<string>;
  walker(): Walker;
}

/** With `test`, one of `tests`: the others are left out, unless it or a helper names them. */
export function unitReach(analysis: UnitAnalysis, { project, provided }: Command, test?: string, tests: string[] = []): Reach {
  const { graph } = analysis;
  const units = graph.withDependencies([project]);
  const gone = analysis.changes.flatMap(({ path, from, status }) => (status === 'deleted' ? path : (from ?? [])));
  const files = [
    ...[...units].flatMap((name) => graph.filesOf(name)),
    ...gone.filter((path) => units.has(analysis.ownerOf(path))),
  ].filter((path) => !isProse(path) && concerns(provided!, path));
  const listed = new Set(tests);
  const isOptional = (path: string): boolean =>
    path !== test &&
    (graph.isTestSide(path) || !provided!.language) &&
    (listed.has(path) || (graph.isTestSide(path) && analysis.ownerOf(path) !== project));
  const seen = new Set(files.filter((path) => !isOptional(path)));
  const optional = files.filter(isOptional);
  for (const path of optional.length > 0 ? seen : []) {
    if (!((graph.isTestSide(path) && graph.languageAt(path)) || path === test) || !graph.tree.files.has(path)) continue;
    const words = analysis.wordsIn(path, files);
    for (const other of optional) if (words.has(baseName(other).split('.')[0]!)) seen.add(other);
  }
  const reach = analysis.walker().from([...seen]);
  for (const path of reach.files.keys()) reach.files.set(path, path === test ? 0 : analysis.ownerOf(path) === project ? 1 : 2);
  return reach;
}
