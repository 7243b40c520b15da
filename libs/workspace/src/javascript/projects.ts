import { posix } from 'node:path';
import {
  baseName,
  byText,
  DISCOVERED_KINDS,
  folderLookup,
  isFixture,
  isTestSide,
  LOCKFILES,
  type Project,
  type Provision,
  type RepositoryModel,
  type Tree,
} from '@oguard/model';
import type { GraphProject } from '@oguard/nx';
import { Builds } from './builds.ts';
import { findCommands, type Discovered, type Findings } from './commands.ts';
import { inferTypecheck, typecheckByBuild } from './inferred.ts';
import { detectPackageManager, manifestOf, readPackageJson } from './manifests.ts';
import { namedCommands, overrideOf } from './named.ts';
import type { TargetSource } from './targets.ts';

export function describeRepository(
  dir: string,
  tree: Tree,
  graph: GraphProject[],
  checks: Provision<'check'>[],
): RepositoryModel {
  const usesNx = tree.files.has('nx.json');
  const nodes = withUnlistedPackages(
    dir,
    tree,
    graph.filter((node) => node.root !== '.oguard'),
  );
  const manifests = new Map(nodes.map((node) => [node.name, readPackageJson(dir, node.root)]));
  const sources = new Map(
    nodes.map((node): [string, TargetSource] => [
      node.name,
      { node, scripts: manifests.get(node.name)?.scripts ?? {}, usesNx, has: (path) => tree.files.has(path) },
    ]),
  );
  const builds = new Builds(sources);
  const root = [...sources.values()].find((source) => source.node.root === '.')!;
  const membersHaveTsconfigs = nodes.some((node) => node.root !== '.' && tree.files.has(`${node.root}/tsconfig.json`));

  const find = (source: TargetSource, kind: Discovered): Findings => {
    const overrides = checks.filter(({ id }) => id === kind);
    const own = overrides.find(({ from }) => from.folder === source.node.root);
    const context = builds.contextFor(source);
    if (own) return overrideOf(kind, own.check, source.scripts, context);
    if (overrides.some(({ from }) => from.layer !== 'module')) return { commands: [], preparations: [], refused: [] };
    const found = findCommands(kind, context);
    if (kind !== 'typecheck' || found.commands.length > 0) return found;
    // Where members have configs of their own, the root's is only their base.
    const inferred = source === root && membersHaveTsconfigs ? [] : inferTypecheck(dir, tree, source.node);
    return { ...found, commands: inferred.length > 0 ? inferred : typecheckByBuild(builds.mainBuild(source.node.name)) };
  };

  const projects = [...sources.values()].map((source): Project => {
    const { name, root: folder, dependencies } = source.node;
    const found = DISCOVERED_KINDS.map((kind) => find(source, kind));
    const json = manifests.get(name);
    for (const preparation of found.flatMap((each) => each.preparations)) builds.byId[preparation.id] = preparation;
    const build = builds.mainBuild(name);
    return {
      name,
      root: folder,
      manifest: json && manifestOf(json, folder),
      dependencies: dependencies.filter((dependency) => sources.has(dependency)),
      commands: [...found.flatMap((each) => each.commands), ...(build ? [build] : [])],
      refused: found.flatMap((each) => each.refused),
    };
  });
  const named = namedCommands(checks, (folder) => readPackageJson(dir, folder)?.scripts ?? {}, builds.contextFor(root));
  return {
    packageManager: detectPackageManager(manifests.get(root.node.name), tree),
    usesNx,
    projects,
    builds: builds.byId,
    named,
    doubts: [],
  };
}

/** Adds the root, and packages that stand on their own outside any workspace. */
function withUnlistedPackages(dir: string, tree: Tree, graph: GraphProject[]): GraphProject[] {
  const nodes = [...graph];
  const ownerOf = folderLookup(graph.filter((node) => node.root !== '.').map((node) => [node.root, node]));
  const folders = [...tree.files.keys()]
    .filter((path) => baseName(path) === 'package.json' && !isFixture(path) && !isTestSide(path))
    .map((path) => posix.dirname(path));
  const standsAlone = (folder: string): boolean =>
    !tree.files.has('package.json') || LOCKFILES.some((name) => tree.files.has(`${folder}/${name}`));
  for (const folder of ['.', ...folders.filter((each) => each !== '.' && !ownerOf(each) && standsAlone(each))]) {
    if (nodes.some((node) => node.root === folder)) continue;
    const wanted = readPackageJson(dir, folder)?.name ?? (folder === '.' ? 'root' : folder);
    const name = nodes.some((node) => node.name === wanted) ? `${wanted} (${folder})` : wanted;
    nodes.push({ name, root: folder, dependencies: [], targets: {} });
  }
  return nodes.toSorted((a, b) => byText(a.root, b.root));
}
