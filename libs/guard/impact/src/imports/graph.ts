import { posix } from 'node:path';
import type { LanguageDescriptor } from '@oguard/common';
import { isLink } from '@oguard/git';
import type { Project, RepositoryModel, Tree } from '@oguard/model';
import { claimsOf } from '@oguard/registry';
import {
  baseName,
  folderLookup,
  folderOf,
  getOrInsert,
  groupBy,
  isCode,
  isFixture,
  isGuardFile,
  isInside,
  isLockfile,
  isNamedAsTest,
  isProse,
  isTestSide,
  isToolConfig,
  unique,
} from '@oguard/util';
import type { Edges } from './edges.ts';
import type { Link, Module, Modules } from './modules.ts';
import { isRelative, stemOf, withoutQuery } from './resolver.ts';

const LARGE_PROJECT = 1000;

export const isRunnerConfig = (path: string): boolean =>
  /(^|\/)(vite|vitest|jest)\.([\w-]+\.)?(config|workspace|projects)(\.[\w-]+)?\.([cm]?[jt]s|json)$/.test(path);

/** Jest and Vitest keep a test's snapshots in a folder beside it; node:test keeps them next to it. */
export const snapshotsOf = (test: string): string[] => [
  posix.join(posix.dirname(test), '__snapshots__', `${baseName(test)}.snap`),
  `${test}.snapshot`,
];

/** The test file that a snapshot belongs to. Any other path is given back. */
export const testOfSnapshot = (path: string): string => path.replace(/__snapshots__\/([^/]+)\.snap$|\.snapshot$/, '$1');

/** Files, projects and the imports between them, as any tool might see them. */
export class Graph {
  readonly projects: ReadonlyMap<string, Project>;
  readonly root: Project;
  readonly ownerOf: (path: string) => Project;
  readonly languageAt: (path: string) => LanguageDescriptor | undefined;
  readonly modules: Modules;
  /** For each project, the projects that its files import. */
  readonly imported: ReadonlyMap<string, ReadonlySet<string>>;
  private readonly roots: Project[];
  private readonly byProject: ReturnType<Edges['byProject']>;
  private readonly unplaced = new Map<string, string[]>();
  private readonly linked: Map<string, { to: string }[]>;
  private users: Map<string, { name: string }[]> | undefined;

  constructor(
    readonly tree: Tree,
    readonly edges: Edges,
    model: RepositoryModel,
    links: [path: string, target: string][],
  ) {
    this.projects = new Map(model.projects.map((project) => [project.name, project]));
    this.ownerOf = folderLookup(model.projects.map((project) => [project.root, project])) as (path: string) => Project;
    this.root = this.ownerOf('.');
    this.roots = model.projects.filter(({ name }) => this.isRoot(name));
    this.languageAt = claimsOf(model.languages);
    this.modules = edges.modules;
    this.byProject = edges.byProject();
    this.imported = new Map(Array.from(this.byProject, ([name, { imported }]) => [name, imported]));
    this.linked = groupBy(
      links.map(([path, target]) => ({ from: this.ownerOf(path).name, to: this.ownerOf(target).name })),
      ({ from }) => from,
    );
    const atRoot = this.byProject.get(this.root.name)!;
    atRoot.files = atRoot.files.filter((path) => !isGuardFile(path));
  }

  /** The repository's root, or that of a workspace below it. Its own files may bear on every project in it. */
  isRoot(project: string): boolean {
    return project === this.root.name || this.projects.get(project)!.holdsMembers === true;
  }

  /** For a root, the projects in it; for any other project, itself. */
  heldBy(project: string): string[] {
    if (!this.isRoot(project)) return [project];
    const { root } = this.projects.get(project)!;
    return [...this.projects.values()].filter((each) => isInside(each.root, root)).map(({ name }) => name);
  }

  rootsAbove(projects: Iterable<string>): string[] {
    const folders = Array.from(projects, (name) => this.projects.get(name)!.root);
    return this.roots
      .filter(({ root }) => root === '.' || folders.some((folder) => isInside(folder, root)))
      .map(({ name }) => name);
  }

  filesOf(project: string): string[] {
    return this.byProject.get(project)?.files ?? [];
  }

  /** The modules that name paths or prose, or have an import that leads nowhere yet. */
  notable(): [string, Module][] {
    return this.edges.notable.map((path) => [path, this.modules.get(path)!]);
  }

  /** Where a module's paths may lead in other projects. One may be meant from the module's folder, or from its project's. */
  namedBy(path: string, { hints = [] }: Module): string[] {
    const { root } = this.ownerOf(path);
    return hints
      .flatMap((hint) => [folderOf(path), root].map((from) => posix.join(from, hint).replace(/\/$/, '')))
      .filter((target) => !target.startsWith('..') && !isInside(target, root) && !isInside(root, target));
  }

  isTestSide(path: string): boolean {
    const folders = this.languageAt(path)?.tests.folders;
    return folders ? folders.test(path) : isTestSide(this.asNamedInside(path));
  }

  /** A file that a project's build may read. */
  isBuildInput(path: string): boolean {
    return !this.isTestSide(path) && !isProse(path) && !/(^|\/)(vitest|jest|eslint|prettier)\.[^/]*$/.test(path);
  }

  /** For a file that is gone: the files whose imports named it. */
  importersOf(path: string): string[] {
    const throughOutput = this.isBuildInput(path) ? this.byProject.get(this.ownerOf(path).name)!.outputUsers : [];
    if (this.tree.files.has(path)) return unique([...this.edges.importersOf(path), ...throughOutput]);
    const named = [...this.modules]
      .filter(([from, { links }]) => links.some((link) => this.named(from, link, path)))
      .map(([from]) => from);
    return unique([...named, ...throughOutput]);
  }

  dependantsOf(paths: string[]): Set<string> {
    const found = new Set(paths.flatMap((path) => this.importersOf(path)));
    for (const path of found) for (const importer of this.importersOf(path)) found.add(importer);
    return found;
  }

  /** A file that can matter to a test in ways that no import shows. */
  isUnplaced(path: string): boolean {
    const answer = this.isUnplacedByKind(path);
    return answer ?? (this.tree.files.has(path) ? this.edges.importersOf(path) : this.importersOf(path)).length === 0;
  }

  /** Undefined for a file that is unplaced unless something imports it. The answer holds while the tree keeps its layout. */
  private isUnplacedByKind(path: string): boolean | undefined {
    if (isGuardFile(path) || isProse(path)) return false;
    // Imports lead past a link, to its target.
    if (isLink(this.tree.files.get(path))) return true;
    const language = this.languageAt(path);
    if (language && baseName(path) !== language.files.buildScript) {
      // Where folders may be called anything, one called `fixtures` holds source too.
      if (language.tests.folders || !isFixture(this.asNamedInside(path))) return false;
    }
    if (isRunnerConfig(path)) return !this.tree.files.has(path);
    if (
      isLockfile(path) ||
      isToolConfig(path) ||
      path.includes('__mocks__/') ||
      /^(package|project|[tj]sconfig.*)\.json$/.test(baseName(path))
    )
      return true;
    if (/\.snap(shot)?$/.test(path) && this.tree.files.has(testOfSnapshot(path))) return false;
    const ordinarySource =
      isCode(path) && !/\.d\.[cm]?ts$/.test(path) && (isNamedAsTest(path) || !isFixture(this.asNamedInside(path)));
    return ordinarySource ? false : undefined;
  }

  unplacedIn(project: string): string[] {
    return getOrInsert(this.unplaced, project, () => {
      const files = this.filesOf(project);
      const find = (): string[] => files.filter((path) => this.isUnplacedByKind(path) !== false);
      const possible = files.length > LARGE_PROJECT ? this.edges.whileLayoutHolds(`unplaced in ${project}`, find) : files;
      return possible.filter((path) => this.isUnplaced(path));
    });
  }

  /** The projects, and all that they depend on by Nx's graph or by an import. */
  withDependencies(projects: Iterable<string>): Set<string> {
    const found = new Set(projects);
    for (const name of found) for (const dependency of this.dependenciesOf(name)) found.add(dependency);
    return found;
  }

  withDependants(projects: Iterable<string>): Set<string> {
    const users = (this.users ??= groupBy(
      [...this.projects.keys()].flatMap((name) => this.dependenciesOf(name).map((dependency) => ({ name, dependency }))),
      (edge) => edge.dependency,
    ));
    const found = new Set(projects);
    for (const name of found) for (const user of users.get(name) ?? []) found.add(user.name);
    return found;
  }

  /** Dependencies, in Nx's graph or through a link, that no import explains. */
  implicitDependenciesOf(project: string): string[] {
    const { dependencies, builtWith } = this.projects.get(project)!;
    return [...dependencies, ...this.linkedFrom(project)].filter(
      (dependency) => !this.imported.get(project)!.has(dependency) && !builtWith?.includes(dependency),
    );
  }

  /** Whether one project imports another, itself or through further projects. */
  importsAtAll(project: string, other: string): boolean {
    const found = new Set([project]);
    for (const name of found) for (const next of this.imported.get(name)!) if (!this.isRoot(next)) found.add(next);
    return found.has(other);
  }

  /** A package with entry points is a product, even if its folder is called `test-utils`. */
  private asNamedInside(path: string): string {
    const { root, manifest } = this.ownerOf(path);
    if (root === '.') return path;
    const otherManifest = this.languageAt(path)?.files.productManifest;
    const isProduct = manifest?.entries.length || (otherManifest && this.tree.files.has(`${root}/${otherManifest}`));
    return isProduct ? path.slice(root.length + 1) : path;
  }

  private dependenciesOf(project: string): string[] {
    // A shared config at the root does not make a project depend on all that the root declares.
    const imported = [...this.imported.get(project)!].filter((name) => !this.isRoot(name));
    return [...this.projects.get(project)!.dependencies, ...imported, ...this.linkedFrom(project)];
  }

  private linkedFrom(project: string): string[] {
    return (this.linked.get(project) ?? []).map(({ to }) => to).filter((name) => name !== project && !this.isRoot(name));
  }

  /** Whether an import could have led to a file that is gone. Its importer is unchanged, or selected anyway. */
  named(from: string, link: Link, gone: string): boolean {
    const modules = this.languageAt(from)?.imports.modules;
    if (modules) return modules.couldName(from, link.specifier, gone);
    const specifier = withoutQuery(link.specifier);
    const names = [gone, stemOf(gone), gone.replace(/\.\w+$/, ''), stemOf(gone).replace(/(^|\/)index$/, '') || '.'];
    if (isRelative(specifier)) {
      const path = posix.join(posix.dirname(from), specifier);
      return link.kind === 'prefix'
        ? gone.startsWith(path.replace(/^\.\/?$/, ''))
        : names.includes(stemOf(path).replace(/\/$/, ''));
    }
    const member = this.ownerOf(gone).manifest?.name;
    if (link.unresolved && member !== undefined && `${specifier}/`.startsWith(`${member}/`)) return true;
    return (
      link.package === undefined &&
      (link.unresolved || link.files.length > 0) &&
      names.some((name) => baseName(name) === baseName(stemOf(specifier)))
    );
  }
}
