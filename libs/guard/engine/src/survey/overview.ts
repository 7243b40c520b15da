// The facts that blind spots are read from.
import type { BlindSpot, Command, Obstacle, OtherSuite, Project, RepositoryModel, Trial } from '@oguard/model';
import { isInside, listed, unique } from '@oguard/util';

export interface Overview {
  model: RepositoryModel;
  /** Without the samples. */
  projects: Project[];
  /** The checks that the policy adds. */
  alwaysRun: Command[];
  filesOf(this: void, project: Project): string[];
  read(this: void, paths: string[]): string[];
  imports(this: void, from: Project, to: Project): boolean;
  /** Whether the policy turns a suite on. */
  isOn(this: void, suite: OtherSuite, project: Project): boolean;
  howToInstall(this: void, project: Project): string | undefined;
}

/** A command, and what came of trying it. The output of one that fails is cut down to the tool's complaint, and masked. */
export interface Attempt {
  command: Command;
  trial: Trial | { outcome: 'held'; obstacle: Obstacle };
}

/** Examples and the like are seldom installed or tested, and nobody expects them to be. */
export const isSample = (path: string): boolean =>
  /^(examples?|samples?|demos?|bench(marks?)?|playgrounds?|sandbox(es)?|templates?)(\/|$)/.test(path);

/** The project and those around it. */
export const scopeOf = (project: Project, { model }: Overview): Project[] =>
  model.projects.filter(({ root }) => isInside(project.root, root));

/** Names projects at the end of a phrase, where there is more than one to tell apart. */
export const inProjects = (names: string[], { projects }: Overview): string =>
  projects.length > 1 && names.length > 0 ? ` in ${listed(unique(names))}` : '';

export const spot = (code: BlindSpot['code'], message: string, nextAction: string, projects: string[] = []): BlindSpot => ({
  code,
  message,
  next_action: nextAction,
  projects: unique(projects),
});

/** A person's commit puts it in force. */
export const inPolicy = (entry: string): string =>
  `add \`${entry}\` to .oguard/policy.yaml, below \`version: 1\`, and commit that`;
