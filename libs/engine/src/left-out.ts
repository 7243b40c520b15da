import type { Analysis } from '@oguard/impact';
import type { FactSet, NotChecked, Project, Skipped } from '@oguard/model';

export const refusedIn = (project: Project): Skipped[] =>
  project.refused.map(({ kind, name, reason }) => ({
    id: `${name}:${project.name}`,
    kind,
    project: project.name,
    files: [],
    reason: `${name} is never run, because ${reason}`,
  }));

/** What the affected projects, and the workspaces that hold them, have and the guard does not run. */
export function notChecked({ model, graph, affected }: Analysis, postponed: FactSet['postponed']): NotChecked[] {
  const concerned = new Set(affected.size > 0 ? [...affected, ...graph.rootsAbove(affected)] : []);
  const entries = [
    ...model.projects.filter(({ name }) => concerned.has(name)).flatMap(refusedIn),
    ...postponed.filter(({ when }) => when === 'ci').map(({ id }) => ({ id, reason: 'The policy leaves it to CI' })),
  ];
  return [...new Map(entries.map(({ id, reason }) => [id, { id, reason }])).values()];
}
