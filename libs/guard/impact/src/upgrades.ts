// Traces a change in a lockfile to the projects that it affects.
import type { ChangedFile, Project, TreeId, Workspace } from '@oguard/model';
import { listed } from '@oguard/util';
import type { Graph } from './imports/graph.ts';

// These act on code that never imports them.
const TOOLS = [
  'vite',
  'vitest',
  'jest',
  'mocha',
  'ts-jest',
  'babel-jest',
  'jsdom',
  'happy-dom',
  'typescript',
  'tsx',
  'ts-node',
  'eslint',
  'oxlint',
  'prettier',
];

const isTool = (name: string): boolean => TOOLS.includes(name) || name.startsWith('@types/');

export interface Upgrades {
  projects: Map<string, string>;
  doubts: string[];
}

/** The projects that a change to a lockfile can affect, each with the reason. */
export async function findUpgrades(
  changes: ChangedFile[],
  graph: Graph,
  adapter: Workspace,
  baseline: TreeId,
): Promise<Upgrades> {
  const upgrades: Upgrades = { projects: new Map(), doubts: [] };
  const mark = (projects: Iterable<string>, reason: string): void => {
    for (const project of graph.withDependants(projects)) upgrades.projects.set(project, reason);
  };
  for (const { path, project } of changes.filter((change) => change.role === 'lockfile')) {
    const [root, held] = [graph.projects.get(project)!, graph.heldBy(project)];
    if (held.length === 1) {
      mark([project], `${path} changed`);
      continue;
    }
    const packages = (await adapter.lockfileImpact(path, baseline))?.packages;
    const explained = changes.some((change) => change.path.endsWith('package.json'));
    if (!packages || (packages.length === 0 && !explained)) {
      upgrades.doubts.push(`The change to ${path} cannot be traced to packages, so every project is checked.`);
      mark(held, `${path} changed in a way that cannot be traced to packages`);
      continue;
    }
    const importers = importersOf(packages, graph);
    const declares = (name: string, each: Project): boolean => each.manifest?.dependencies[name] !== undefined;
    const shared = packages.filter(
      (name) => importers.get(name)!.has(root) || (declares(name, root) && (isTool(name) || importers.get(name)!.size === 0)),
    );
    for (const name of packages) {
      const users = held
        .map((each) => graph.projects.get(each)!)
        .filter((each) => each !== root && (declares(name, each) || importers.get(name)!.has(each)));
      if (users.length > 0)
        mark(
          users.map((user) => user.name),
          `${path} changed ${name}, which it uses directly or through a dependency`,
        );
    }
    if (shared.length > 0) mark(held, `${path} changed ${listed(shared)}, which the root installs for all projects`);
  }
  return upgrades;
}

function importersOf(packages: string[], graph: Graph): Map<string, Set<Project>> {
  const importers = new Map(packages.map((name) => [name, new Set<Project>()]));
  for (const [path, { links }] of graph.modules) {
    for (const link of links) importers.get(link.package ?? '')?.add(graph.ownerOf(path));
  }
  return importers;
}
