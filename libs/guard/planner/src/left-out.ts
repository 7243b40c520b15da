// The checks that a repository has and the guard does not run, each with the reason.
import type { Analysis } from '@oguard/impact';
import type { NotChecked, Postponed, Project, SideSuite, Skipped } from '@oguard/model';

/** What a project has and the guard does not run. */
export function leftOutOf(project: Project, sideSuites: SideSuite[]): Skipped[] {
  const off = (project.otherSuites ?? []).filter(({ id }) => !sideSuites.some((suite) => suite.id === id && suite.isOn));
  return [
    ...project.refused.map(({ kind, name, reason }) => ({ kind, name, reason: `${name} is never run, because ${reason}` })),
    ...off.map(({ name }) => ({
      kind: 'test' as const,
      name,
      reason: `${name} may touch real services, so it runs only when the policy, the contract or a criterion's test names it`,
    })),
  ].map(({ kind, name, reason }) => ({ id: `${name}:${project.name}`, kind, project: project.name, files: [], reason }));
}

/** The affected projects, and the workspaces that hold them. */
export const concernedProjects = ({ graph, affected }: Analysis): Set<string> =>
  new Set(affected.size > 0 ? [...affected, ...graph.rootsAbove(affected)] : []);

export function notChecked(
  analysis: Analysis,
  { postponed, sideSuites }: { postponed: Postponed[]; sideSuites: SideSuite[] },
): NotChecked[] {
  const concerned = concernedProjects(analysis);
  const entries = [
    ...analysis.model.projects.filter(({ name }) => concerned.has(name)).flatMap((project) => leftOutOf(project, sideSuites)),
    ...postponed.filter(({ when }) => when === 'ci').map(({ id }) => ({ id, reason: 'The policy leaves it to CI' })),
  ];
  return [...new Map(entries.map(({ id, reason }) => [id, { id, reason }])).values()];
}
