// The commands that cannot run. One cause is named once, with all the projects that it hits.
import { shownLine } from '@oguard/common';
import type { BlindSpot, Command, Project } from '@oguard/model';
import { groupBy, listed, unique } from '@oguard/util';
import { inProjects, spot, type Attempt, type Overview } from './overview.ts';

/** Packages that a project's code imports, and that are not installed. */
export interface Lack {
  project: Project;
  names: string[];
}

const KINDS: Partial<Record<Command['kind'], string>> = {
  test: 'the tests',
  typecheck: 'the type check',
  lint: 'the linter',
  build: 'the build',
};

const projectsOf = (commands: Command[]): string[] => commands.map(({ project }) => project);

function checksOf(commands: Command[], overview: Overview): string {
  const kinds = unique(commands.map(({ kind, id }) => KINDS[kind] ?? id));
  const all = kinds.length > 1 ? `${kinds.slice(0, -1).join(', ')} or ${kinds.at(-1)}` : kinds[0];
  return `${all}${inProjects(projectsOf(commands), overview)}`;
}

function toSee(command: Command): string {
  // In a large workspace, the path that a line sets can be longer than a screen.
  const line = `\`${shownLine(command).replace(/^\w+=\S{80,} /, '')}\``;
  return command.cwd === '.' ? line : `${line} in ${command.cwd}`;
}

export function commandSpots(overview: Overview, attempts: Attempt[], lacks: Lack[]): BlindSpot[] {
  // A config that fails for want of such a package has the same remedy.
  const isExplained = ({ command, trial }: Attempt): boolean =>
    trial.outcome === 'fails' &&
    lacks.some(
      ({ project, names }) => project.name === command.project && names.some((name) => trial.output.includes(`'${name}`)),
    );
  const rest = attempts.filter((attempt) => !isExplained(attempt));
  return [...missingSpots(overview, attempts, lacks), ...failureSpots(overview, rest), ...heldSpots(overview, attempts)];
}

function missingSpots(overview: Overview, attempts: Attempt[], lacks: Lack[]): BlindSpot[] {
  const byName = new Map(overview.model.projects.map((project) => [project.name, project]));
  const advice = (project: Project, names: string[]): string =>
    overview.howToInstall(project) ??
    (names[0]!.includes('/') && !names[0]!.startsWith('@')
      ? `Restore ${names[0]}, or correct the script.`
      : `Install ${listed(unique(names))}, as a dev dependency or on the PATH.`);
  const wants = [
    ...attempts.flatMap(({ command, trial }) => {
      if (trial.outcome !== 'missing') return [];
      const nextAction = trial.nextAction ?? advice(byName.get(command.project)!, trial.names);
      return { names: trial.names, project: command.project, commands: [command], nextAction };
    }),
    ...lacks.map(({ project, names }) => ({ names, project: project.name, commands: [], nextAction: advice(project, names) })),
    ...overview.projects.flatMap((project) =>
      project.refused.flatMap(({ missing }) =>
        missing ? { names: [missing], project: project.name, commands: [], nextAction: advice(project, [missing]) } : [],
      ),
    ),
  ];
  return Array.from(
    groupBy(wants, ({ nextAction }) => nextAction),
    ([nextAction, same]) => {
      const names = unique(same.flatMap((each) => each.names));
      const commands = same.flatMap((each): Command[] => each.commands);
      const projects = same.map(({ project }) => project);
      const [are, them] = names.length === 1 ? ['is', 'it'] : ['are', 'them'];
      const checks = commands.length > 0 ? checksOf(commands, overview) : `what needs ${them}${inProjects(projects, overview)}`;
      return spot(
        'tool-missing',
        `${listed(names, 5)} ${are} not installed, so the guard cannot run ${checks}.`,
        nextAction,
        projects,
      );
    },
  );
}

function failureSpots(overview: Overview, attempts: Attempt[]): BlindSpot[] {
  const failures = attempts.flatMap(({ command, trial }) =>
    trial.outcome === 'fails' || trial.outcome === 'hangs' ? { command, trial } : [],
  );
  // Each project's copy of one mistake names its own folder.
  const causeOf = ({ command, trial }: (typeof failures)[0]): string =>
    `${trial.tool} ${trial.outcome === 'fails' ? trial.output.replaceAll(`${command.cwd}/`, '') : ''}`;
  return Array.from(groupBy(failures, causeOf).values(), (same) => {
    const [{ command, trial }] = same;
    const commands = same.map((each) => each.command);
    const opening = `${trial.tool} does not start, so the guard cannot run ${checksOf(commands, overview)}.`;
    const [message, nextAction] =
      trial.outcome === 'fails'
        ? [`${opening} It says: ${trial.output}`, trial.nextAction ?? `Mend that. To see the whole error, run ${toSee(command)}.`]
        : [
            `${trial.tool} took too long to start for ${checksOf(commands, overview)}.`,
            `Run ${toSee(command)} to see what it waits for.`,
          ];
    return spot('tool-fails', message, nextAction, projectsOf(commands));
  });
}

function heldSpots(overview: Overview, attempts: Attempt[]): BlindSpot[] {
  const held = attempts.flatMap(({ command, trial }) => (trial.outcome === 'held' ? { command, ...trial.obstacle } : []));
  return Array.from(groupBy(held, ({ cause, reason }) => cause ?? reason).values(), (same) => {
    const [{ reason, lacksSandbox }] = same;
    const commands = same.map(({ command }) => command);
    const opening = `The guard cannot run ${checksOf(commands, overview)}`;
    if (lacksSandbox) {
      const message = `${opening}, as this system cannot hold a command to \`network: false\`.`;
      return spot(
        'sandbox-missing',
        message,
        'Install bubblewrap, or take that setting out of the policy.',
        projectsOf(commands),
      );
    }
    const nextAction =
      'Take that step out of the script. Or, if it is safe, allow it with `oguard approve` when the first check asks.';
    return spot('step-waits', `${opening} yet. ${reason}`, nextAction, projectsOf(commands));
  });
}
