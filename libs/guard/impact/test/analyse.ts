// Analyses a change between two sets of files in this process. Manifests stand in for Nx, and file names for a runner.
import { describeSuites } from '@oguard/javascript';
import type { Command, RepositoryModel, Suite, Tree, Workspace } from '@oguard/model';
import { folderOf, isInside } from '@oguard/util';
import { twoTrees, type Files, type TwoTrees } from '../../../../tests/support/two-trees.ts';
import { findHomes, membersOf } from '../../../languages/javascript/src/discovery/homes.ts';
import { describeRepository } from '../../../languages/javascript/src/discovery/projects.ts';
import { Analysis } from '../src/analysis.ts';
import type { AskCruiser } from '../src/imports/cruiser.ts';
import { join } from '../src/workspace/join.ts';

/** The projects and commands of a tree that is on disk in `dir`. */
export function discover({ trees }: TwoTrees, dir: string, tree: Tree): RepositoryModel {
  const projects = [...tree.files.keys()]
    .filter((path) => path.endsWith('/package.json'))
    .map((path) => {
      const { name, dependencies = {} } = JSON.parse(trees.read(tree.id, path)!);
      return { name, root: folderOf(path), dependencies: Object.keys(dependencies), targets: {} };
    });
  const homes = findHomes(dir, tree);
  const members = membersOf(homes.map((home) => [home, projects]));
  return join(describeRepository(dir, tree, homes, members, []), [], { checks: [], tree });
}

/** Node's runner is described without being started. Vitest is taken to run each `*.test.js`. */
export async function suitesOf({ store }: TwoTrees, dir: string, tree: Tree, model: RepositoryModel, commands: Command[]) {
  const setting = { dir, tree, model, memos: store.memos, workDir: dir, installed: () => '' };
  const { suites } = await describeSuites(
    setting,
    commands.filter(({ tool }) => tool !== 'vitest'),
  );
  const byName = (command: Command): Suite => {
    const tests = [...tree.files.keys()].filter((path) => isInside(path, command.cwd) && path.endsWith('.test.js'));
    return { command, tests, configFiles: [], setup: [], aliases: [], conditions: [], sequential: false };
  };
  return [...suites, ...commands.filter(({ tool }) => tool === 'vitest').map(byName)];
}

export async function analyse(files: Files, edits: Files, askCruiser?: AskCruiser, languages?: RepositoryModel['languages']) {
  const sides = twoTrees(files, edits);
  const model = { ...discover(sides, sides.dir, sides.subject), ...(languages && { languages }) };
  const adapter: Workspace = {
    discover: async () => model,
    affectedUnits: async () => [],
    noteCrossImports: () => false,
    lockfileImpact: async () => undefined,
    installed: () => '',
    obstacleTo: () => undefined,
  };
  return { ...sides, adapter, analysis: await Analysis.of({ ...sides, tree: sides.subject, adapter, askCruiser }) };
}
