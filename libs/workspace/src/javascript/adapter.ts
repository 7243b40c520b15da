import {
  baseName,
  folderLookup,
  isLockfile,
  isToolConfig,
  unique,
  type Command,
  type LockfileImpact,
  type Obstacle,
  type Project,
  type Provision,
  type Workspace,
  type RepositoryModel,
  type Tree,
  type TreeId,
} from '@oguard/model';
import { changedPackages, locateNx, queryAffected, queryGraph } from '@oguard/nx';
import type { Memos } from '@oguard/store';
import { digest, buildId, type Trees } from '@oguard/system';
import { Installed } from './installed.ts';
import { readPackageJson } from './manifests.ts';

const GRAPH_FILES = /^((package|project|nx|lerna|angular|[tj]sconfig.*)\.json|pnpm-workspace\.yaml|\.nxignore|\.eslintrc.*)$/;

interface Snapshot {
  model: RepositoryModel;
  /** The imports that crossed projects when Nx made the graph; unset until they are first indexed. */
  crossImports?: string;
  /** Nx had to do without some of the repository's plugins. */
  degraded: boolean;
}

export interface AdapterSetting {
  /** Where the tree is on disk. */
  dir: string;
  tree: Tree;
  trees: Trees;
  stateDir: string;
  memos: Memos;
  checks: Provision<'check'>[];
}

/** JavaScript and TypeScript repositories, with or without Nx. */
export class JavaScriptAdapter implements Workspace {
  private readonly packages: Installed;
  private readonly stamp: string;
  private readonly place: { dir: string; stateDir: string };
  private snapshot: Snapshot | undefined;

  constructor(private readonly setting: AdapterSetting) {
    const { dir, tree, stateDir, memos, checks } = setting;
    this.packages = new Installed(dir);
    this.place = { dir, stateDir };
    // Nx's plugins make targets out of tools' configuration.
    const usesNx = tree.files.has('nx.json');
    const shapes = (path: string): boolean =>
      (!/\.tsx?$/.test(path) && (GRAPH_FILES.test(baseName(path)) || isLockfile(path))) || (usesNx && isToolConfig(path));
    this.stamp = digest(
      buildId(),
      this.packages.digestFor('.'),
      checks.map(({ id, check, from }) => [id, check, from.file]),
      [...tree.files.keys()].filter(shapes).map((path) => [path, tree.files.get(path)]),
    );
    this.snapshot = memos.get('workspace', 'snapshot', this.stamp) as Snapshot | undefined;
  }

  async discover(): Promise<RepositoryModel> {
    if (this.snapshot) return this.snapshot.model;
    const { dir, tree, checks } = this.setting;
    // The shell parser is needed only here, so an unchanged workspace does not load it.
    const { describeRepository } = await import('./projects.ts');
    const graph = this.hasMembers() ? await queryGraph(this.place, this.stamp) : { projects: [] };
    const model = describeRepository(dir, tree, graph.projects, checks);
    if (graph.problem) model.doubts.push(graph.problem);
    if (model.usesNx && !locateNx(dir).own)
      model.doubts.push('The repository has no installed Nx 21 to 24, so targets that its plugins add are not seen.');
    const blind =
      graph.problem ??
      (/"plugins"\s*:\s*\[\s*(?!"oguard[^"]*"\s*\])["{]/.test(this.setting.trees.read(tree.id, 'nx.json') ?? '')
        ? model.doubts[0]
        : undefined);
    if (blind)
      model.obstacle = {
        reason: blind,
        nextAction: 'Install the dependencies, and mend what `nx show projects` reports.',
        file: model.usesNx ? 'nx.json' : 'package.json',
      };
    this.save({ model, degraded: graph.problem !== undefined });
    return model;
  }

  noteCrossImports(crossImports: string): boolean {
    const snapshot = this.snapshot!;
    if (snapshot.crossImports === crossImports) return false;
    // Without an nx.json, Nx reads manifests only.
    const outdated = snapshot.crossImports !== undefined && snapshot.model.usesNx;
    if (outdated) this.snapshot = undefined;
    else this.save({ ...snapshot, crossImports });
    return outdated;
  }

  async affectedUnits(paths: string[]): Promise<string[]> {
    const { model, crossImports, degraded } = this.snapshot!;
    if (paths.length === 0 || model.projects.length === 1) return paths.length === 0 ? [] : [model.projects[0]!.name];
    const ownerOf = folderLookup(model.projects.map((project) => [project.root, project]));
    // Without an nx.json no target has inputs, so one answer serves every file of a project.
    const members = paths.map((path) => ownerOf(path)!).filter((project) => project.root !== '.' && project.manifest);
    const asked = unique(model.usesNx ? paths : members.map((project) => `${project.root}/package.json`)).toSorted();
    const name = digest(asked.map((path) => [path, this.setting.tree.files.has(path)]));
    const stamp = digest(this.stamp, crossImports);
    const { memos } = this.setting;
    let affected = asked.length === 0 || !this.hasMembers() ? [] : (memos.get('affected', name, stamp) as string[] | undefined);
    if (!affected) {
      affected = await queryAffected(this.place, this.stamp, asked, !degraded);
      memos.put('affected', name, stamp, affected);
    }
    return unique([
      ...paths.map((path) => ownerOf(path)!.name),
      ...affected.filter((each) => model.projects.some((project) => project.name === each)),
    ]);
  }

  async lockfileImpact(path: string, baseline: TreeId): Promise<LockfileImpact | undefined> {
    const { trees, memos, tree } = this.setting;
    const blob = trees.list(baseline).files.get(path);
    if (blob === undefined || !tree.files.has(path) || path.includes('/') || path.endsWith('.lockb')) return undefined;
    const stamp = digest(this.stamp, blob);
    let memo = memos.get('lockfile', path, stamp) as { packages?: string[] } | undefined;
    if (!memo) {
      memo = { packages: await changedPackages(this.place, path, trees.readBlobs([blob])[0]!) };
      memos.put('lockfile', path, stamp, memo);
    }
    return memo.packages && { packages: memo.packages };
  }

  installed(project: Project): string {
    return this.packages.digestFor(project.root);
  }

  obstacleTo(command: Command, project: Project, missing: string[]): Obstacle | undefined {
    return this.packages.obstacleTo(command, project, this.snapshot!.model.packageManager, missing);
  }

  /** A single package is its own graph, and needs no Nx to say so. */
  private hasMembers(): boolean {
    const { dir, tree } = this.setting;
    return (
      ['nx.json', 'pnpm-workspace.yaml', 'lerna.json'].some((name) => tree.files.has(name)) ||
      readPackageJson(dir, '.')?.workspaces !== undefined
    );
  }

  private save(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    this.setting.memos.put('workspace', 'snapshot', this.stamp, snapshot);
  }
}
