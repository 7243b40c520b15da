// What `install` and `doctor` say of a repository. It is read as a check would read it, under the same policy and the same gate.
import { realpathSync } from 'node:fs';
import { isPointer } from '@oguard/git';
import { maskingIn } from '@oguard/masking';
import type { BlindSpot, Command, Survey } from '@oguard/model';
import { pathWithin } from '@oguard/os';
import { callsSuite } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import { inspect, type Inspection } from '../inspection/inspect.ts';
import { checksAlwaysRun } from '../inspection/invariants.ts';
import { commandSpots, type Lack } from './command-spots.ts';
import { isSample, type Overview } from './overview.ts';
import { suiteSpots } from './suites-left-out.ts';
import { testSpots } from './test-spots.ts';
import { tryCommands } from './try-commands.ts';
import { checkoutSpots, discoverySpots, languageSpots, typeSpots } from './unseen.ts';

export async function survey(repository: Repository, cwd: string): Promise<Survey> {
  const { root, trees } = repository;
  const inspection = await inspect(repository, { cwd: root, mode: 'final', forReading: true });
  const overview = overviewOf(inspection);
  const commands = [...overview.projects.flatMap((project) => project.commands), ...overview.alwaysRun];
  const lacks = lacksIn(inspection, overview);
  const attempts = await tryCommands(inspection, commands, pathWithin(root, realpathSync(cwd)) ?? '.');

  const { model } = overview;
  const submodules = [...inspection.change.subject.files].filter(([, blob]) => isPointer(blob)).map(([path]) => path);
  const ofLanguages = languageSpots(overview);
  // What seems to be lacking may only be out of sight.
  const isUnread = model.obstacle !== undefined || (ofLanguages.length > 0 && commands.length === 0);
  const ofTests = isUnread ? [] : [...testSpots(overview, attempts), ...typeSpots(overview)];
  const spots = [
    ...discoverySpots(model, inspection.policy.plugins.failed),
    ...commandSpots(overview, attempts, lacks),
    ...ofTests,
    ...suiteSpots(overview),
    ...ofLanguages,
    ...checkoutSpots(submodules, trees.seen.absent.size),
  ];
  const mask = maskingIn(root);
  return {
    blind_spots: spots.map((spot): BlindSpot => ({ ...spot, message: mask(spot.message), next_action: mask(spot.next_action) })),
    tried: attempts.filter(({ trial }) => trial.outcome !== 'untried').map(({ command }) => command.id),
    untried: attempts.flatMap(({ command: { id }, trial }) => (trial.outcome === 'untried' ? { id, reason: trial.reason } : [])),
  };
}

function overviewOf({ analysis, policy, workspace }: Inspection): Overview {
  const { model, graph } = analysis;
  const alwaysRun = checksAlwaysRun(policy.provisions).flatMap(({ check }): Command | [] =>
    Object.hasOwn(model.named, check) ? model.named[check]! : [],
  );
  const hasProduct = model.projects.some((project) => !isSample(project.root) && project.commands.length > 0);
  return {
    model,
    projects: model.projects.filter((project) => !(hasProduct && isSample(project.root))),
    alwaysRun,
    filesOf: ({ name }) => graph.filesOf(name),
    read: (paths) => analysis.read(paths),
    imports: (from, to) => graph.imported.get(from.name)?.has(to.name) ?? false,
    isOn: (suite, project) => alwaysRun.some((command) => callsSuite(command, suite, project)),
    howToInstall: (project) => workspace.howToInstall(project),
  };
}

/** The declared packages that a project with commands imports, and that are not installed. */
function lacksIn({ analysis: { graph } }: Inspection, { projects }: Overview): Lack[] {
  return projects
    .filter((project) => project.commands.length > 0)
    .map((project) => ({
      project,
      names: graph
        .filesOf(project.name)
        .flatMap((path) => graph.modules.get(path)?.links.flatMap((link) => link.missing ?? []) ?? []),
    }))
    .filter(({ names }) => names.length > 0);
}
