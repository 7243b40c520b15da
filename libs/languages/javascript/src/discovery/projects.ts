import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { DISCOVERED_KINDS, isDiscoveredKind } from '@oguard/common';
import type { Command, Discovery, Project, Provision, RepositoryModel, ScriptCheck, Tree, Unit } from '@oguard/model';
import { findInstalled, readText, usesPlugAndPlay } from '@oguard/os';
import { byText, folderLookup, groupBy, isInside, unique } from '@oguard/util';
import { managerOf } from '../packages/package-manager.ts';
import { onPath } from '../packages/script-variables.ts';
import { frameworkOf } from '../tools/table.ts';
import { withoutStaleBuildInfo } from './build-info.ts';
import { Builds } from './builds.ts';
import { findCheckers } from './checkers.ts';
import { findTests, type Findings } from './commands.ts';
import { withFrameworkChecks } from './framework-checks.ts';
import { frameworkGenerators } from './framework-types.ts';
import { findGenerators } from './generators.ts';
import { foldersWith, standsAlone, type Member } from './homes.ts';
import { inferBunTest, inferTypecheck, isCoveredBy, typecheckByBuild } from './inferred.ts';
import { detectPackageManager, hasHooks, manifestOf, readPackageJson } from './manifests.ts';
import { namedCommands, namedSuites, overrideOf } from './named.ts';
import { findOtherSuites } from './other-suites.ts';
import type { Discovered } from './script-names.ts';
import type { TargetSource } from './targets.ts';

interface JavaScriptUnit extends Unit, Pick<Project, 'manifest' | 'refused' | 'otherSuites' | 'holdsMembers'> {
  checks: ScriptCheck[];
  build: Command | undefined;
}

/** The SDK's units, with the builds and scripts that only a package manager has. One unit is always rooted at `.`. */
export interface JavaScriptDiscovery
  extends Discovery, Pick<RepositoryModel, 'packageManager' | 'usesNx' | 'builds' | 'named' | 'doubts'> {
  units: JavaScriptUnit[];
  /** The script files that were looked into, with their blob ids, or null for one that was missing. */
  filesRead: [path: string, blob: string | null][];
}

export function describeRepository(
  dir: string,
  tree: Tree,
  homes: string[],
  members: Member[],
  checks: Provision<'check'>[],
): JavaScriptDiscovery {
  const usesNx = (home: string): boolean => tree.files.has(posix.join(home, 'nx.json'));
  const nodes = withUnlistedPackages(dir, tree, homes, members);
  const manifests = new Map(nodes.map((node) => [node.name, readPackageJson(dir, node.root)]));
  const sources = new Map(
    nodes.map((node): [string, TargetSource] => [
      node.name,
      {
        node,
        scripts: manifests.get(node.name)?.scripts ?? {},
        hooks: hasHooks(manifests.get(node.name)) ? managerOf(dir, node.root).hooks : undefined,
        usesNx: usesNx(node.home),
        has: (path) => tree.files.has(path),
        nameOf: (nxName) => members.find((other) => other.home === node.home && other.nxName === nxName)?.name ?? nxName,
      },
    ]),
  );
  const filesRead = new Map<string, string | null>();
  const read = (path: string): string | undefined => {
    filesRead.set(path, tree.files.get(path) ?? null);
    return tree.files.has(path) ? readText(posix.join(dir, path)) : undefined;
  };
  const builds = new Builds(sources, read);
  const root = [...sources.values()].find((source) => source.node.root === '.')!;
  const isBaseOnly = ({ root: folder, home }: Member): boolean =>
    folder === home &&
    nodes.some((node) => node.root !== home && isInside(node.root, home) && tree.files.has(`${node.root}/tsconfig.json`));

  const find = (source: TargetSource, kind: Discovered): Findings => {
    const overrides = checks.filter(({ id }) => id === kind);
    const own = overrides.find(({ from }) => from.folder === source.node.root);
    const context = builds.contextFor(source);
    if (own) return overrideOf(kind, own.check, source.scripts, context);
    if (overrides.some(({ from }) => from.layer !== 'module')) return { commands: [], preparations: [], refused: [] };
    if (kind === 'test') return findTests(context);
    const found = findCheckers(kind, {
      ...context,
      names: namesIn(source),
      mainBuild: () => builds.mainBuild(source.node.name),
      isInstalled: (program) =>
        usesPlugAndPlay(dir) ||
        (findInstalled(posix.join(dir, source.node.root), `.bin/${program}`) ?? onPath(program)) !== undefined,
    });
    return kind === 'typecheck' ? withImpliedTypechecks(source, found) : found;
  };

  const withImpliedTypechecks = (source: TargetSource, declared: Findings): Findings => {
    const { node } = source;
    const json = manifests.get(node.name);
    const view = {
      // Where members have configs of their own, the root's is only their base.
      isOnlyBase: isBaseOnly(node),
      isInstalled: (path: string) => findInstalled(posix.join(dir, node.root), path) !== undefined,
      declares: (name: string) => json !== undefined && name in manifestOf(json, node.root).dependencies,
    };
    const found = withFrameworkChecks(declared, view, builds.contextFor(source), read);
    const inferred = declared.commands.length > 0 || view.isOnlyBase ? [] : inferTypecheck(dir, tree, node);
    const all = [...found.commands, ...inferred.filter((command) => !isCoveredBy(found.commands, command))];
    const commands = all.map((command, index) => ({
      ...command,
      id: `typecheck:${node.name}${index > 0 ? `#${index + 1}` : ''}`,
    }));
    return { ...found, commands: commands.length > 0 ? commands : typecheckByBuild(builds.mainBuild(node.name), tree) };
  };

  const units = [...sources.values()].map((source): JavaScriptUnit => {
    const { name, root: folder, dependencies } = source.node;
    const found = DISCOVERED_KINDS.map((kind) => find(source, kind));
    const json = manifests.get(name);
    const others = findOtherSuites(namesIn(source), found[DISCOVERED_KINDS.indexOf('test')]!, builds.contextFor(source), read);
    for (const preparation of [...found, others].flatMap((each) => each.preparations)) builds.byId[preparation.id] = preparation;
    const isInstalled = (file: string): boolean => findInstalled(posix.join(dir, folder), file) !== undefined;
    const needsTypes = found[DISCOVERED_KINDS.indexOf('typecheck')]!.commands.some(
      (command) => !frameworkOf(command)?.generatesInto?.(command),
    );
    const generators = findGenerators(namesIn(source), builds.contextFor(source), read);
    if (needsTypes) generators.push(...frameworkGenerators(namesIn(source), builds.contextFor(source), generators, isInstalled));
    for (const generator of generators) builds.byId[generator.id] = generator;
    return {
      name,
      root: folder,
      manifest: json && manifestOf(json, folder),
      dependencies: dependencies.filter((dependency) => sources.has(dependency)),
      checks: DISCOVERED_KINDS.flatMap((kind, index) =>
        found[index]!.commands.map((command) => ({ ...withoutStaleBuildInfo(dir, command), kind })),
      ),
      build: builds.mainBuild(name),
      refused: [...new Map([...found, others].flatMap((each) => each.refused).map((each) => [each.name, each])).values()].map(
        ({ kind, name: script, reason, missing }) => ({ kind, name: script, reason, ...(missing && { missing }) }),
      ),
      ...(others.suites.length > 0 && { otherSuites: others.suites }),
      ...(folder !== '.' && homes.includes(folder) && { holdsMembers: true }),
    };
  });
  const isTested = ({ checks: own, refused }: JavaScriptUnit): boolean =>
    [...own, ...refused].some(({ kind }) => kind === 'test');
  if (!units.some(isTested) && !checks.some(({ id }) => id === 'test')) {
    const top = units.find((unit) => unit.root === '.')!;
    top.checks.unshift(...inferBunTest(dir, tree, top).map((command) => ({ ...command, kind: 'test' as const })));
  }
  const named = namedCommands(checks, (folder) => readPackageJson(dir, folder)?.scripts ?? {}, builds.contextFor(root));
  for (const unit of units) unit.refused.push(...builds.refusedIn(unit.name));
  // With no package at the root, the outermost ones below it lend their scripts. A name that two of them have stays undefined.
  const packages = [...sources.values()].filter(({ node }) => manifests.get(node.name));
  const tops = packages.filter((each) => !packages.some((other) => other !== each && isInside(each.node.root, other.node.root)));
  const lent = tops
    .filter((top) => top !== root)
    .flatMap((top) => Object.entries(namedCommands([], () => top.scripts, builds.contextFor(top))));
  for (const [name, same] of groupBy(lent, ([each]) => each)) if (same.length === 1) named[name] ??= same[0][1];
  const suites = units.flatMap((unit) => unit.otherSuites ?? []);
  for (const { name, otherSuites = [] } of units)
    for (const [id, command] of namedSuites(otherSuites, builds.contextFor(sources.get(name)!))) named[id] ??= command;
  // A member's suite also goes by its script's name, if no other has that name.
  for (const [name, [only, ...more]] of groupBy(suites, (suite) => suite.name))
    if (more.length === 0 && named[only.id] && !isDiscoveredKind(name)) named[name] ??= { ...named[only.id]!, id: name };
  return {
    packageManager: detectPackageManager(dir, tree, tops[0]?.node.root ?? '.'),
    usesNx: homes.some(usesNx),
    units,
    builds: builds.byId,
    named,
    doubts: [],
    filesRead: [...filesRead],
  };
}

const namesIn = ({ scripts, node, usesNx }: TargetSource): string[] =>
  unique([...Object.keys(scripts), ...(usesNx ? Object.keys(node.targets) : [])]);

/** Adds the root, each home, and packages that stand on their own outside any workspace. */
function withUnlistedPackages(dir: string, tree: Tree, homes: string[], members: Member[]): Member[] {
  const nodes = [...members];
  const ownerOf = folderLookup(members.filter(({ root, home }) => root !== home).map((node) => [node.root, node]));
  const isApart = (folder: string): boolean => {
    const home = homes.find((each) => isInside(folder, each)) ?? '.';
    return !ownerOf(folder) && standsAlone(tree, folder, home) && existsSync(posix.join(dir, folder));
  };
  for (const folder of ['.', ...homes, ...foldersWith(tree, ['package.json']).filter(isApart)]) {
    if (nodes.some((node) => node.root === folder)) continue;
    const wanted = readPackageJson(dir, folder)?.name ?? (folder === '.' ? 'root' : folder);
    const name = nodes.some((node) => node.name === wanted) ? `${wanted} (${folder})` : wanted;
    nodes.push({
      name,
      nxName: name,
      root: folder,
      home: homes.find((each) => isInside(folder, each)) ?? '.',
      dependencies: [],
      targets: {},
    });
  }
  return nodes.toSorted((a, b) => byText(a.root, b.root));
}
