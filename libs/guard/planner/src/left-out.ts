// The checks that a repository has and the guard does not run, each with the reason.
import type { Analysis } from '@oguard/impact';
import { runnerOf } from '@oguard/javascript';
import type { Command, NotChecked, Postponed, Project, SideSuite, Skipped } from '@oguard/model';

/** What a project has and the guard does not run. */
export function leftOutOf(project: Project, sideSuites: SideSuite[]): Skipped[] {
  const off = (project.otherSuites ?? []).filter(({ id }) => !sideSuites.some((suite) => suite.id === id && suite.isOn));
  return [
    ...project.refused.map(({ kind, name, reason }) => ({ kind, name, reason: `${name} is never run, because ${reason}` })),
    ...off.map(({ name, commands }) => ({
      kind: 'test' as const,
      name,
      reason: `${name} may touch real services, so it runs only when the policy, the contract or a criterion's test names it${lackOf(commands)}`,
    })),
  ].map(({ kind, name, reason }) => ({ id: `${name}:${project.name}`, kind, project: project.name, files: [], reason }));
}

function lackOf(commands: Command[]): string {
  const lack = commands.map((command) => runnerOf(command)?.lacks?.()).find(Boolean);
  return lack ? `. ${lack}` : '';
}

/** The affected projects, and the workspaces that hold them. */
export const concernedProjects = ({ graph, affected }: Analysis): Set<string> =>
  new Set(affected.size > 0 ? [...affected, ...graph.rootsAbove(affected)] : []);

export function notChecked(
  analysis: Analysis,
  { postponed, sideSuites }: { postponed: Postponed[]; sideSuites: SideSuite[] },
): NotChecked[] {
  const concerned = concernedProjects(analysis);
  // An end-to-end suite may test any project.
  const endToEndOf = (project: Project): Project => ({
    ...project,
    refused: [],
    otherSuites: project.otherSuites?.filter(({ commands }) => concerned.size > 0 && commands.some(({ endToEnd }) => endToEnd)),
  });
  const entries = [
    ...analysis.model.projects.flatMap((project) =>
      leftOutOf(concerned.has(project.name) ? project : endToEndOf(project), sideSuites),
    ),
    ...postponed.filter(({ when }) => when === 'ci').map(({ id }) => ({ id, reason: 'The policy leaves it to CI' })),
  ];
  return [...new Map(entries.map(({ id, reason }) => [id, { id, reason }])).values()];
}
