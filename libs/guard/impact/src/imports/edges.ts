// Who imports what in the whole repository, without reading every module: a snapshot in numbers, and the few files that differ from it.
import { isLink, type Trees } from '@oguard/git';
import type { RepositoryModel, Tree, TreeId } from '@oguard/model';
import { buildId } from '@oguard/os';
import type { Memos } from '@oguard/store';
import { baseName, digest, folderLookup } from '@oguard/util';
import { Confirmed } from './confirmed.ts';
import type { Cruiser } from './cruiser.ts';
import { isForeign, isSettled, isThroughLoader, Modules, type Module } from './modules.ts';
import type { Resolver } from './resolver.ts';

/** Files and projects are given by their places in the tree and in the model. */
interface Snapshot extends Pairs {
  tree: TreeId;
  layout: string;
  owners: number[];
  /** Files that say more than their edges do, or whose imports may resolve otherwise tomorrow. */
  notable: number[];
  /** Files of which a walk must know more than the files that they import. */
  eventful: number[];
  /** Files that import a package, a file that is no code, or one through a loader. */
  outward: number[];
}

/** Flat lists: importer and file; importer, project and 1 if the import certainly leads to its build output. */
interface Pairs {
  imports: number[];
  outputs: number[];
}

export interface IndexSetting {
  tree: Tree;
  trees: Trees;
  memos: Memos;
  resolver: Resolver;
  cruiser: Cruiser;
  model: RepositoryModel;
  /** A digest of the installed packages. */
  installed: string;
}

const MOST_DIFFERING = 200;

const configures = (path: string): boolean => /^(package|project|[tj]sconfig.*)\.json$/.test(baseName(path));
const isNotable = ({ hints, prose, links, needsCruiser }: Module): boolean =>
  Boolean(hints?.length ?? 0) || prose !== undefined || needsCruiser === true || !links.every(isSettled);

/** It imports the tree's files and packages, and reads nothing else. */
const isPlain = (module: Module): boolean =>
  !isNotable(module) &&
  !module.opaque &&
  !module.variables?.length &&
  module.links.every(({ output, ignored, specifier }) => !output && !ignored && specifier !== 'node:sqlite');

export class Edges {
  private readonly paths: string[];
  private readonly places = new Map<string, number>();
  private readonly names: string[];
  private pairs: Pairs = { imports: [], outputs: [] };
  private owners: number[] = [];
  private chained: { last: Int32Array; earlier: Int32Array } | undefined;
  /** For each file, one more than the place of its first pair. A file's pairs stand together. */
  private firstPairs: Int32Array | undefined;
  private eventful = new Set<number>();
  private outward = new Set<number>();
  /** 1 for each file whose edges may differ from the snapshot's. */
  private edited = new Uint8Array();
  private readonly memos: Memos;
  notable: string[] = [];

  private constructor(
    readonly modules: Modules,
    { tree, model, memos }: IndexSetting,
    private readonly snapshotTree: TreeId,
  ) {
    this.memos = memos;
    this.paths = [...tree.files.keys()];
    this.paths.forEach((path, place) => this.places.set(path, place));
    this.names = model.projects.map(({ name }) => name);
  }

  static async of(setting: IndexSetting): Promise<Edges> {
    const { tree, trees, memos, resolver, cruiser, model, installed } = setting;
    const stamp = digest(
      buildId(),
      installed,
      cruiser.loaders,
      model.languages,
      model.projects.map(({ name, root }) => [name, root]),
    );
    const snapshot = memos.get('edges', 'snapshot', stamp) as Snapshot | undefined;
    const edited = snapshot && trees.editedBetween(snapshot.tree, tree.id);
    const holds = snapshot && edited && edited.size <= MOST_DIFFERING && ![...edited.keys()].some(configures);
    const layout = holds
      ? snapshot.layout
      : digest(
          stamp,
          Array.from(tree.files, ([path, blob]) => (configures(path) || isLink(blob) ? `${path} ${blob}` : path)),
        ).slice(0, 12);
    const edges = new Edges(new Modules(tree, trees, memos, resolver, cruiser, layout), setting, holds ? snapshot.tree : tree.id);
    if (holds) await edges.update(snapshot, [...edited.keys(), ...snapshot.notable.map((place) => edges.paths[place]!)]);
    else {
      const ownerOf = folderLookup(model.projects.map(({ root }, place) => [root, place]));
      const owners = edges.paths.map((path) => ownerOf(path)!);
      await edges.update({ imports: [], outputs: [], eventful: [], outward: [], owners }, edges.paths);
      edges.edited.fill(0);
      const notable = edges.notable.map((path) => edges.places.get(path)!);
      memos.put('edges', 'snapshot', stamp, {
        ...edges.pairs,
        tree: tree.id,
        layout,
        owners: edges.owners,
        notable,
        eventful: [...edges.eventful],
        outward: [...edges.outward],
      } satisfies Snapshot);
      edges.modules.forgetDeleted();
    }
    return edges;
  }

  importersOf(path: string): string[] {
    const { imports } = this.pairs;
    const { last, earlier } = this.chains();
    const found: number[] = [];
    for (let pair = last[this.places.get(path) ?? -1] ?? -1; pair >= 0; pair = earlier[pair]!) found.push(imports[2 * pair]!);
    return found.toSorted((a, b) => a - b).map((place) => this.paths[place]!);
  }

  /** The files that a file imports, if that is all there is to say of it. That spares reading its module. */
  plainImportsOf(path: string, notesForeign: boolean): string[] | undefined {
    const { imports } = this.pairs;
    const place = this.places.get(path);
    if (place === undefined || this.eventful.has(place) || (notesForeign && this.outward.has(place))) return undefined;
    if (!this.firstPairs) {
      this.firstPairs = new Int32Array(this.paths.length);
      for (let at = imports.length - 2; at >= 0; at -= 2) this.firstPairs[imports[at]!] = at + 1;
    }
    const found: string[] = [];
    const first = this.firstPairs[place]! - 1;
    for (let at = first; first >= 0 && imports[at] === place; at += 2) found.push(this.paths[imports[at + 1]!]!);
    return found;
  }

  placeOf(path: string): number | undefined {
    return this.places.get(path);
  }

  /** Keeps some paths until a file comes or goes, or a manifest changes. */
  whileLayoutHolds(name: string, find: () => string[]): string[] {
    const known = this.memos.get('edges', name, this.modules.layout) as string[] | undefined;
    const paths = known ?? find();
    if (!known) this.memos.put('edges', name, this.modules.layout, paths);
    return paths;
  }

  confirmedFor(view: string): Confirmed {
    return new Confirmed(this.memos, view, `${this.modules.layout} ${this.snapshotTree}`, this.edited);
  }

  /** Gives a test for files whose imports, however far they are followed, lead only to plain files and to none of `paths`. */
  apartFrom(paths: string[], notesForeign: boolean, confirmed: Confirmed | undefined): (path: string) => boolean {
    const { imports } = this.pairs;
    const { last, earlier } = this.chains();
    const leadsThere = new Uint8Array(this.paths.length);
    const queue: number[] = [];
    const mark = (place: number): void => {
      if (!leadsThere[place]) queue.push(place);
      leadsThere[place] = 1;
    };
    for (const path of paths) if (this.places.has(path)) mark(this.places.get(path)!);
    this.eventful.forEach(mark);
    if (notesForeign) this.outward.forEach(mark);
    for (let place = 0; confirmed && place < leadsThere.length; place++) if (!confirmed.has(place)) mark(place);
    for (const place of queue) for (let pair = last[place]!; pair >= 0; pair = earlier[pair]!) mark(imports[2 * pair]!);
    return (path) => leadsThere[this.places.get(path) ?? -1] === 0;
  }

  /** By project: its files, the other projects that they import, and the files that certainly import its build output. */
  byProject(): Map<string, { files: string[]; imported: Set<string>; outputUsers: string[] }> {
    const {
      owners,
      names,
      paths,
      pairs: { imports, outputs },
    } = this;
    const projects = names.map(() => ({ files: [] as string[], imported: new Set<string>(), outputUsers: [] as string[] }));
    const note = (importer: number, project: number): void => {
      if (owners[importer] !== project) projects[owners[importer]!]!.imported.add(names[project]!);
    };
    paths.forEach((path, place) => projects[owners[place]!]!.files.push(path));
    for (let at = 0; at < imports.length; at += 2) note(imports[at]!, owners[imports[at + 1]!]!);
    for (let at = 0; at < outputs.length; at += 3) {
      note(outputs[at]!, outputs[at + 1]!);
      if (outputs[at + 2]) projects[outputs[at + 1]!]!.outputUsers.push(paths[outputs[at]!]!);
    }
    return new Map(projects.map((project, place) => [names[place]!, project]));
  }

  /** For each file, the last pair that leads to it; for each pair, the one before. */
  private chains(): { last: Int32Array; earlier: Int32Array } {
    if (this.chained) return this.chained;
    const { imports } = this.pairs;
    const [last, earlier] = [new Int32Array(this.paths.length).fill(-1), new Int32Array(imports.length / 2)];
    for (let pair = 0; pair < earlier.length; pair++) {
      earlier[pair] = last[imports[2 * pair + 1]!]!;
      last[imports[2 * pair + 1]!] = pair;
    }
    return (this.chained = { last, earlier });
  }

  /** Takes the snapshot's pairs, but those of some files from the files themselves. */
  private async update(snapshot: Pairs & Pick<Snapshot, 'owners' | 'eventful' | 'outward'>, differing: string[]): Promise<void> {
    const paths = [...new Set(differing)].filter((path) => this.modules.isSource(path));
    await this.modules.load(paths);
    const outdated = (this.edited = new Uint8Array(this.paths.length));
    for (const path of paths) outdated[this.places.get(path)!] = 1;
    const kept = (list: number[], width: number): number[] => list.filter((_, at) => !outdated[list[at - (at % width)]!]);
    const [imports, outputs] = [kept(snapshot.imports, 2), kept(snapshot.outputs, 3)];
    this.eventful = new Set(snapshot.eventful.filter((place) => !outdated[place]));
    this.outward = new Set(snapshot.outward.filter((place) => !outdated[place]));
    for (const path of paths) {
      const [module, place] = [this.modules.get(path)!, this.places.get(path)!];
      if (isNotable(module)) this.notable.push(path);
      if (!isPlain(module)) this.eventful.add(place);
      if (module.links.some((link) => isForeign(link) || isThroughLoader(link))) this.outward.add(place);
      for (const { files, output } of module.links) {
        for (const file of files) {
          if (this.places.has(file)) imports.push(place, this.places.get(file)!);
          else this.eventful.add(place);
        }
        if (output) outputs.push(place, this.names.indexOf(output.project), Number(output.certain));
      }
    }
    [this.pairs, this.owners] = [{ imports, outputs }, snapshot.owners];
  }
}
