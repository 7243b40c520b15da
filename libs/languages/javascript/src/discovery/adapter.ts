import { join, posix } from 'node:path';
import type { Trees } from '@oguard/git';
import type {
  Command,
  LockfileImpact,
  Obstacle,
  Project,
  Provision,
  RepositoryAdapter,
  Tree,
  TreeId,
  Workspace,
} from '@oguard/model';
import { changedPackages, locateNx, queryAffected, queryGraph } from '@oguard/nx';
import { buildId, mapInParallel } from '@oguard/os';
import type { Memos } from '@oguard/store';
import {
  baseName,
  digest,
  folderLookup,
  folderOf,
  isInside,
  isLockfile,
  isTestSide,
  isToolConfig,
  shellQuote,
  unique,
} from '@oguard/util';
import { findHomes, membersOf, standsAlone } from './homes.ts';
import { mayHaveBunTests } from './inferred.ts';
import { Installed } from './installed.ts';
import { detectPackageManager } from './manifests.ts';
import type { JavaScriptDiscovery } from './projects.ts';

const GRAPH_FILES =
  /^((package|project|nx|lerna|angular|[tj]sconfig.*)\.json|pnpm-workspace\.yaml|\.nxignore|\.npmrc|\.yarnrc\.yml|\.eslintrc.*)$/;

const HAS_PLUGINS = /"plugins"\s*:\s*\[\s*(?!"oguard[^"]*"\s*\])["{]/;

interface Home {
  folder: string;
  /** Nx had to do without some of its plugins. */
  degraded: boolean;
  names: [nxName: string, name: string][];
}

interface Snapshot {
  found: JavaScriptDiscovery;
  /** The imports that crossed projects when Nx made the graph; unset until they are first indexed. */
  crossImports?: string;
  homes: Home[];
}

export interface AdapterSetting {
  /** Where the tree is on disk. */
  dir: string;
  tree: Tree;
  trees: Trees;
  workDir: string;
  memos: Memos;
  checks: Provision<'check'>[];
}

/**
 * JavaScript and TypeScript repositories, with or without Nx. It reads the git tree rather than a `RepositoryView`, as blob ids
 * tell whether Nx must be asked again. Its other methods say what Nx and the package manager know beyond the units.
 */
export class JavaScriptAdapter implements RepositoryAdapter, Omit<Workspace, 'discover'> {
  private readonly packages: Installed;
  private readonly stamp: string;
  private snapshot: Snapshot | undefined;

  constructor(private readonly setting: AdapterSetting) {
    const { dir, tree, memos, checks } = setting;
    this.packages = new Installed(dir);
    // Nx's plugins make targets out of tools' configuration.
    const paths = [...tree.files.keys()];
    const usesNx = paths.some((path) => path.endsWith('nx.json') && baseName(path) === 'nx.json' && !isTestSide(path));
    const shapes = (path: string): boolean =>
      (!/\.tsx?$/.test(path) && (GRAPH_FILES.test(baseName(path)) || isLockfile(path))) || (usesNx && isToolConfig(path));
    const shaping = paths.filter(shapes);
    this.stamp = digest(
      buildId(),
      this.packages.digestFor('.'),
      // A folder below the root may be installed apart, and a sparse checkout may leave one out.
      shaping
        .filter((path) => baseName(path) === 'nx.json' || isLockfile(path) || !tree.files.has('package.json'))
        .map((path) => this.packages.recordsIn(folderOf(path))),
      shaping.filter((path) => setting.trees.seen.absent.has(path)),
      checks.map(({ id, check, from }) => [id, check, from.file]),
      shaping.map((path) => [path, tree.files.get(path)]),
      mayHaveBunTests(paths),
    );
    const snapshot = memos.get('workspace', 'snapshot', this.stamp) as Snapshot | undefined;
    // A build's script file may come to deploy.
    if (snapshot?.found.filesRead.every(([path, blob]) => (tree.files.get(path) ?? null) === blob)) this.snapshot = snapshot;
  }

  async discover(): Promise<JavaScriptDiscovery> {
    if (this.snapshot) return this.snapshot.found;
    const { dir, tree, trees, checks } = this.setting;
    // The shell parser is needed only here, so an unchanged workspace does not load it.
    const { describeRepository } = await import('./projects.ts');
    const homes = findHomes(dir, tree);
    const graphs = await mapInParallel(homes, (home) => queryGraph(this.placeOf(home), this.stamp));
    const members = membersOf(homes.map((home, index) => [home, graphs[index]!.projects]));
    const found = describeRepository(dir, tree, homes, members, checks);
    for (const [index, home] of homes.entries()) {
      const { problem } = graphs[index]!;
      const nxJson = trees.read(tree.id, posix.join(home, 'nx.json'));
      const doubts = [
        ...(problem ? [problem] : []),
        ...(nxJson !== undefined && !locateNx(this.placeOf(home).dir).own
          ? [
              `${home === '.' ? 'The repository' : home} has no installed Nx 21 to 24, so targets that its plugins add are not seen.`,
            ]
          : []),
      ];
      found.doubts.push(...doubts);
      const blind = problem ?? (HAS_PLUGINS.test(nxJson ?? '') ? doubts[0] : undefined);
      if (blind)
        found.problem ??= {
          reason: blind,
          nextAction: 'Install the dependencies, and mend what `nx show projects` reports.',
          file: posix.join(home, nxJson === undefined ? 'package.json' : 'nx.json'),
        };
    }
    this.save({
      found,
      homes: homes.map((folder, index) => ({
        folder,
        degraded: graphs[index]!.problem !== undefined,
        names: members.filter(({ home }) => home === folder).map(({ nxName, name }) => [nxName, name]),
      })),
    });
    return found;
  }

  noteCrossImports(crossImports: string): boolean {
    const snapshot = this.snapshot!;
    if (snapshot.crossImports === crossImports) return false;
    // Without an nx.json, Nx reads manifests only.
    const outdated = snapshot.crossImports !== undefined && snapshot.found.usesNx;
    if (outdated) this.snapshot = undefined;
    else this.save({ ...snapshot, crossImports });
    return outdated;
  }

  async affectedUnits(paths: string[]): Promise<string[]> {
    const { found, homes } = this.snapshot!;
    if (paths.length === 0 || found.units.length === 1) return paths.length === 0 ? [] : [found.units[0]!.name];
    const ownerOf = folderLookup(found.units.map((project) => [project.root, project]));
    const affected = paths.map((path) => ownerOf(path)!.name);
    for (const home of homes) {
      const { folder } = home;
      // Nx reads a workspace's manifest against the lockfile, which is asked about apart.
      const inside = paths.filter((path) => isInside(path, folder) && path !== folder && path !== `${folder}/package.json`);
      // Without an nx.json no target has inputs, so one answer serves every file of a project.
      const members = inside.map((path) => ownerOf(path)!).filter((project) => project.root !== folder && project.manifest);
      const usesNx = this.setting.tree.files.has(posix.join(folder, 'nx.json'));
      affected.push(...(await this.affectedIn(home, usesNx ? inside : members.map(({ root }) => `${root}/package.json`))));
    }
    return unique(affected);
  }

  async lockfileImpact(path: string, baseline: TreeId): Promise<LockfileImpact | undefined> {
    const { trees, memos, tree } = this.setting;
    const blob = trees.list(baseline).files.get(path);
    const isShared = !path.includes('/') || this.snapshot!.homes.some(({ folder }) => folder === folderOf(path));
    if (blob === undefined || !tree.files.has(path) || !isShared || path.endsWith('.lockb')) return undefined;
    const stamp = digest(this.stamp, blob);
    let memo = memos.get('lockfile', path, stamp) as { packages?: string[] } | undefined;
    if (!memo) {
      memo = { packages: await changedPackages(this.placeOf(folderOf(path)), baseName(path), trees.readBlobs([blob])[0]!) };
      memos.put('lockfile', path, stamp, memo);
    }
    return memo.packages && { packages: memo.packages };
  }

  installed(project: Project): string {
    return this.packages.digestFor(project.root);
  }

  howToInstall(project: Project): string | undefined {
    return this.packages.lacksAny(project) ? `Install the dependencies: ${this.installLine(project)}` : undefined;
  }

  obstacleTo(command: Command, project: Project, missing: string[]): Obstacle | undefined {
    return this.packages.obstacleTo(command, project, this.installLine(project), missing);
  }

  private installLine(project: Project): string {
    const { dir, tree } = this.setting;
    const { found, homes } = this.snapshot!;
    const own = project.manifest && standsAlone(tree, project.root) ? project.root : '.';
    const folder = homes.find((home) => isInside(project.root, home.folder))?.folder ?? own;
    return folder === '.'
      ? `${found.packageManager} install`
      : `cd ${shellQuote(folder)} && ${detectPackageManager(dir, tree, folder)} install`;
  }

  private async affectedIn({ folder, degraded, names }: Home, paths: string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const { memos, tree } = this.setting;
    const asked = unique(paths).toSorted();
    const name = digest(asked.map((path) => [path, tree.files.has(path)]));
    const stamp = digest(this.stamp, this.snapshot!.crossImports);
    let affected = memos.get('affected', name, stamp) as string[] | undefined;
    if (!affected) {
      const inner = asked.map((path) => (folder === '.' ? path : path.slice(folder.length + 1)));
      affected = await queryAffected(this.placeOf(folder), this.stamp, inner, !degraded);
      memos.put('affected', name, stamp, affected);
    }
    const ours = new Map(names);
    return affected.flatMap((each) => ours.get(each) ?? []);
  }

  /** Nx knows a file by its path from the workspace, so each has data of its own. */
  private placeOf(home: string): { dir: string; workDir: string } {
    const { dir, workDir } = this.setting;
    return home === '.'
      ? { dir, workDir }
      : { dir: join(dir, home), workDir: join(workDir, 'nx', `below-${digest(home).slice(0, 8)}`) };
  }

  private save(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    this.setting.memos.put('workspace', 'snapshot', this.stamp, snapshot);
  }
}
