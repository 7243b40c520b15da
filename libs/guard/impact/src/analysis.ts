// Sets a change in the import graph and the project graph, and answers questions about what it can reach.
import { posix } from 'node:path';
import { isLink, type Trees } from '@oguard/git';
import { testsUsing } from '@oguard/javascript';
import type { Change, ChangedFile, Command, Footprint, Radius, RepositoryModel, Suite, Tree, Workspace } from '@oguard/model';
import { languageOfFile, OTHER_SOURCES } from '@oguard/registry';
import type { Store } from '@oguard/store';
import {
  baseName,
  counted,
  digest,
  getOrInsert,
  isCode,
  isGuardFile,
  isInside,
  isProse,
  matcher,
  unique,
  wordsOf,
} from '@oguard/util';
import { describeChanges } from './changes.ts';
import { Footprints } from './footprints.ts';
import { Cruiser, type AskCruiser } from './imports/cruiser.ts';
import { Edges } from './imports/edges.ts';
import { Graph } from './imports/graph.ts';
import { linksIn } from './imports/links.ts';
import { Walker, type Reach } from './imports/reach.ts';
import { Resolver } from './imports/resolver.ts';
import { UNREAD_IMPORT } from './imports/scan.ts';
import { Outlines } from './symbols/outlines.ts';
import { unitReach } from './units.ts';
import { findUpgrades } from './upgrades.ts';

export interface AnalysisSetting {
  /** Where the tree is on disk. */
  dir: string;
  tree: Tree;
  baseline: Tree;
  changes: Change[];
  trees: Trees;
  store: Store;
  adapter: Workspace;
  /** Given where there is time to wait for dependency-cruiser. */
  askCruiser?: AskCruiser | undefined;
}

/** Each name costs a search, so past this many the answer is taken to be yes. */
const MOST_SEARCHES = 20;
const HELPER = /^(test(s|ing)?|mocks?|fixtures?|fakes?|stubs?)$/;
const NEW_HELPER = /^(helpers?|factor(y|ies))$/;

export class Analysis implements Radius {
  readonly changes: ChangedFile[];
  readonly outlines: Outlines;
  upgraded: ReadonlyMap<string, string> = new Map();
  affected: ReadonlySet<string> = new Set();
  doubts: string[] = [];
  private readonly footprints: Footprints;
  private readonly changedInputs = new Map<Command, string[]>();
  private readonly walkers = new Map<string, Walker>();
  private readonly importers = new Map<string, string[]>();
  private readonly namedByOthers = new Map<string, boolean>();
  private readonly words = new Map<string, ReadonlySet<string>>();

  private constructor(
    private readonly setting: AnalysisSetting,
    readonly model: RepositoryModel,
    readonly graph: Graph,
    private readonly resolver: Resolver,
  ) {
    this.outlines = new Outlines(setting.trees, setting.store.memos, resolver.isSource);
    this.changes = describeChanges(setting.changes, setting.baseline, graph, this.outlines);
    this.footprints = new Footprints(graph, new Set(this.changes.flatMap(pathsOf)));
  }

  static async of(setting: AnalysisSetting): Promise<Analysis> {
    const { dir, tree, trees, store, adapter } = setting;
    const model = await adapter.discover();
    const resolver = new Resolver(dir, tree, model);
    const isOnlyProse = setting.changes.length > 0 && setting.changes.flatMap(pathsOf).every(isProse);
    const cruiser = new Cruiser(dir, tree, model.projects, store.memos, isOnlyProse ? undefined : setting.askCruiser);
    const installed = digest(
      model.projects.filter(({ root, holdsMembers }) => root === '.' || holdsMembers).map((root) => adapter.installed(root)),
    );
    const graph = new Graph(
      tree,
      await Edges.of({ tree, trees, memos: store.memos, resolver, cruiser, model, installed }),
      model,
      linksIn(dir, tree),
    );
    if (adapter.noteCrossImports(digest([...graph.imported].map(([name, imported]) => [name, [...imported].toSorted()]))))
      return Analysis.of(setting);

    const analysis = new Analysis(setting, model, graph, resolver);
    const paths = analysis.changes.filter((change) => !['prose', 'guard', 'lockfile'].includes(change.role)).flatMap(pathsOf);
    // Nx reads the root manifest against the lockfile, which is asked about apart.
    const [byNx, upgrades] = await Promise.all([
      adapter.affectedUnits(paths.filter((path) => path !== 'package.json')),
      findUpgrades(analysis.changes, graph, adapter, setting.baseline.id),
    ]);
    const owners = [...paths, ...graph.dependantsOf(paths)].map((path) => graph.ownerOf(path).name);
    const held = unique(analysis.changes.filter(({ role }) => role === 'unplaced').map(({ project }) => project)).flatMap(
      (name) => graph.heldBy(name),
    );
    analysis.affected = new Set([...graph.withDependants([...owners, ...byNx]), ...upgrades.projects.keys(), ...held]);
    analysis.upgraded = upgrades.projects;
    const unparsed = analysis.changes
      .map(({ path }) => [path, tree.files.get(path)] as const)
      .filter(([path, blob]) => !isLink(blob) && analysis.outlines.of(path, blob, 'after')?.unparsed)
      .map(([path]) => `${path} is too large to parse, or Git LFS keeps it, so the rules that read syntax did not see it.`);
    analysis.doubts = [...model.doubts, ...upgrades.doubts, ...unparsed, ...(paths.length > 0 ? unfetched(graph, trees) : [])];
    return analysis;
  }

  walker(suite?: Pick<Suite, 'aliases' | 'conditions' | 'platforms'>): Walker {
    const view = JSON.stringify([suite?.aliases, suite?.conditions, suite?.platforms]);
    return getOrInsert(this.walkers, view, () => new Walker(this.graph, this.resolver, suite));
  }

  read(paths: string[]): string[] {
    return this.setting.trees.readBlobs(paths.map((path) => this.graph.tree.files.get(path)!));
  }

  readBaseline(path: string): string | undefined {
    return this.setting.trees.read(this.setting.baseline.id, path);
  }

  /** The test-side files among `others` are read with it, as each read starts git. */
  wordsIn(path: string, others: string[]): ReadonlySet<string> {
    if (!this.words.has(path)) {
      const unread = others.filter(
        (each) => this.graph.isTestSide(each) && this.graph.languageAt(each) && this.graph.tree.files.has(each),
      );
      const paths = unique([path, ...unread]).filter((each) => !this.words.has(each));
      this.read(paths).forEach((text, index) => this.words.set(paths[index]!, new Set(text.match(/\w+/g))));
    }
    return this.words.get(path)!;
  }

  /** Whether Python, Rust or Java names a file, or the folder at the root that holds it. */
  isNamedByOtherLanguage(path: string): boolean {
    if (!this.model.languages) return false;
    const top = path.split('/')[0]!;
    // A bare `src` is the unit's own.
    return [baseName(path), top === 'src' ? '../src' : top].some((name) => {
      const { trees, tree } = this.setting;
      const pattern = `["'/]${name.replace(/[^\w/-]/g, (mark) => (mark === '.' ? '[.]' : '.+'))}["'/<]`;
      return getOrInsert(
        this.namedByOthers,
        name,
        () => this.namedByOthers.size >= MOST_SEARCHES || trees.matching(tree.id, pattern, OTHER_SOURCES).length > 0,
      );
    });
  }

  ownerOf(path: string): string {
    return this.graph.ownerOf(path).name;
  }

  importersOf(path: string): string[] {
    return getOrInsert(this.importers, path, () => this.graph.importersOf(path));
  }

  dependantsOf(paths: string[]): Set<string> {
    return this.graph.dependantsOf(paths);
  }

  inputsChanged(command: Command): string[] {
    return getOrInsert(this.changedInputs, command, () => {
      const steps = [command, ...command.needs.flatMap((id) => this.model.builds[id] ?? [])];
      const matches = matcher(steps.flatMap((each) => each.inputs.globs));
      return this.changes.flatMap(pathsOf).filter((path) => matches(path) && !isGuardFile(path));
    });
  }

  footprintOfFiles(project: string, files: string[]): Footprint {
    return this.footprint(project, this.walker().from(files), false);
  }

  footprintOfProject(project: string): Footprint {
    return this.footprint(project, this.walker().fromMany(this.filesUnder(project)), false);
  }

  /** The projects whose build output a project's code imports, when packages are resolved with these export conditions. */
  outputsUnder(project: string, conditions: string[]): Set<string> {
    return new Set(this.walker({ aliases: [], conditions }).from(this.filesUnder(project)).outputs.keys());
  }

  footprintOfBuild(project: string): Footprint {
    return this.footprint(
      project,
      this.walker().fromMany(this.graph.filesOf(project).filter((path) => this.graph.isBuildInput(path))),
      false,
    );
  }

  footprintOfUnit(command: Command): Footprint {
    return this.footprint(command.project, unitReach(this, command), false);
  }

  /** What a command run from a project's folder can take in, nested projects included. */
  filesUnder(project: string): string[] {
    const { root } = this.graph.projects.get(project)!;
    return [...this.graph.projects.values()]
      .filter((each) => isInside(each.root, root))
      .flatMap((each) => this.graph.filesOf(each.name))
      .filter((path) => !isProse(path));
  }

  /** With `blind`, the check may read any file of the projects that it depends on. */
  footprint(project: string, reach: Reach, blind: boolean): Footprint {
    return this.footprints.of(project, reach, blind);
  }

  /** All that a test of a project is taken to read when nothing shows what it does. */
  surroundingsOf(project: string): string[] {
    return this.footprint(project, this.walker().from([]), true).files;
  }

  readsProse(project: string, reach: Reach, path: string): boolean {
    return this.footprints.readsProse(project, reach, path);
  }

  /** The changed tests with their helpers, fixtures and snapshots. */
  testSideChanges(suites: Suite[]): string[] {
    const isChangedTestFile = (path: string): boolean => {
      const declaration = languageOfFile(path)?.tests.declaration;
      if (!declaration || !this.changes.some((change) => change.path === path)) return false;
      return declaration.test(this.read([path])[0]!);
    };
    const setup = new Set(suites.flatMap((suite) => suite.setup.flatMap(({ files }) => files)));
    const listed = suites.map(({ command, tests }) => ({ isOtherLanguage: command.provided?.language, tests: new Set(tests) }));
    // Rust's libraries, and Python's modules with doctests, are run as tests and are none.
    const isTest = (path: string): boolean =>
      listed.some(({ isOtherLanguage, tests }) => tests.has(path) && (!isOtherLanguage || isChangedTestFile(path))) &&
      this.importersOf(path).length === 0;
    const servesTests = (path: string): boolean => this.graph.isTestSide(path) || setup.has(path) || isTest(path);
    const side = new Set(this.changes.flatMap(pathsOf).filter(servesTests));
    // A file that only tests import, and that is named for it, is a helper wherever it lives.
    for (const { path, status } of this.changes) {
      const words = wordsOf(posix.relative(this.graph.ownerOf(path).root, path).replace(/([a-z])([A-Z])/g, '$1 $2'));
      const named = words.some((word) => HELPER.test(word) || (status === 'added' && NEW_HELPER.test(word)));
      const importers = this.importersOf(path);
      if (named && importers.length > 0 && importers.every(servesTests)) side.add(path);
    }
    return [...side];
  }

  /** The line ranges of a file's tests that use an export which the baseline lacks. */
  testsUsingNewExports(file: string, testSide: ReadonlySet<string>): [number, number][] {
    const source = this.changes.filter((change) => change.role === 'source' && !testSide.has(change.path));
    const moved = new Set(source.flatMap((change) => change.changedExports));
    const names = new Set(source.flatMap((change) => change.newExports).filter((name) => !moved.has(name) && name !== 'default'));
    return names.size === 0 || !isCode(file) ? [] : testsUsing(file, this.read([file])[0]!, names);
  }
}

function unfetched(graph: Graph, trees: Trees): string[] {
  const { absent } = trees.seen;
  const unread =
    absent.size === 0
      ? []
      : graph.notable().filter(([path, { links }]) => absent.has(path) && links[0]?.specifier === UNREAD_IMPORT);
  return unread.length === 0
    ? []
    : [`This sparse clone never fetched ${counted(unread.length, 'source file')}, which may use what changed.`];
}

/** A moved file is a change in both places. */
export const pathsOf = (change: Change): string[] => (change.from === undefined ? [change.path] : [change.path, change.from]);
