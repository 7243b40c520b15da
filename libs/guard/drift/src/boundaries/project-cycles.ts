// Finds new imports that make two projects need each other. Build outputs hide such a cycle from a look at files.
import type { Observation } from '@oguard/model';
import { isToolConfig, memoize } from '@oguard/util';
import { oldPathOf, type Diff } from '../diff.ts';
import { projectsBehind, type NewImport } from './imports.ts';

export function projectCycles(diff: Diff, added: NewImport[]): Observation[] {
  const { analysis } = diff;
  const { graph } = analysis;
  const ships = (file: string): boolean => !graph.isTestSide(file) && !isToolConfig(file);
  const keyOf = ({ file, link }: NewImport): string => `${file}\0${link.specifier}`;
  const fresh = new Set(added.map(keyOf));
  const importsOf = (project: string): NewImport[] =>
    graph
      .filesOf(project)
      .filter(ships)
      .flatMap((file) => (graph.modules.get(file)?.links ?? []).map((link) => ({ file, link })));
  const projectsIn = (imports: NewImport[]): Set<string> => new Set(imports.flatMap((entry) => projectsBehind(diff, entry)));
  const needsNow = memoize((project: string) => projectsIn(importsOf(project)));
  const neededBefore = memoize((project: string) => projectsIn(importsOf(project).filter((entry) => !fresh.has(keyOf(entry)))));
  const onlyMoved = (project: string, specifier: string): boolean =>
    diff.changes.map(oldPathOf).some((path) => analysis.ownerOf(path) === project && diff.before(path)?.includes(specifier));

  const found: Observation[] = [];
  for (const entry of added) {
    const from = analysis.ownerOf(entry.file);
    if (!ships(entry.file) || graph.isRoot(from)) continue;
    for (const to of projectsBehind(diff, entry)) {
      const cycle = shortestCycle(from, to, needsNow);
      if (!cycle || neededBefore(from).has(to) || onlyMoved(from, entry.link.specifier)) continue;
      found.push({
        kind: 'boundary',
        identity: `projects ${from} ${to}`,
        file: entry.file,
        line: entry.link.line,
        message: `This import makes the projects ${from} and ${to} depend on each other.`,
        evidence: cycle.join(' -> '),
      });
    }
  }
  return found;
}

/** The way from `from` through `to` and back, if there is one. */
function shortestCycle(from: string, to: string, needs: (project: string) => Set<string>): string[] | undefined {
  const routes = new Map([[to, [from, to]]]);
  for (const [project, route] of routes) {
    for (const next of needs(project)) if (!routes.has(next)) routes.set(next, [...route, next]);
  }
  return routes.get(from);
}
