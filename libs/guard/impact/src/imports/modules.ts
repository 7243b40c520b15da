import type { Trees } from '@oguard/git';
import type { Import, PossibleImport, Scan } from '@oguard/javascript';
import type { Tree } from '@oguard/model';
import { buildId } from '@oguard/os';
import type { Memos } from '@oguard/store';
import { isCode } from '@oguard/util';
import type { Cruiser } from './cruiser.ts';
import { withoutQuery, type Resolver, type Target } from './resolver.ts';
import { scanAll } from './scan-all.ts';
import { scanFile } from './scan.ts';

export interface Link extends Import, Target {
  /** Only dependency-cruiser sees it. */
  cruised?: true;
}

export interface Module extends Omit<Scan, 'imports' | 'possible'> {
  links: Link[];
  /** Its links depend on dependency-cruiser's answer, which can come without the tree changing. */
  needsCruiser?: true;
}

interface Row {
  scan: Scan;
  /** The set of files and the configuration under which the imports were resolved. */
  layout: string;
  targets: Target[];
}

/** An ignored file or a package can appear without the tree changing. */
export const isSettled = (target: Target): boolean => !target.unresolved && !target.missing;

/** What a test imports in order to be a test. */
const RUNNER_PACKAGES = /^(vitest|@jest\/globals|@playwright\/test|jest|mocha|chai|should)$/;

/** Its own inputs are not known: it is an installed package, or a file that is no code. */
export const isForeign = ({ package: name, files }: Link): boolean =>
  name === undefined ? files.some((path) => !isCode(path) && !path.endsWith('.json')) : !RUNNER_PACKAGES.test(name);

/** It takes a file as text, or through another loader. */
export const isThroughLoader = ({ specifier, cruised }: Link): boolean =>
  cruised === true || specifier !== withoutQuery(specifier);

/** The imports of each code file, read when asked for. A file is parsed again only when its content changed, and resolved again when the layout did. */
export class Modules {
  private readonly loaded = new Map<string, Module>();
  /** The loaded modules that may have imports for dependency-cruiser, each as the index alone sees it. */
  private readonly uncruised = new Map<string, { module: Module; possible: PossibleImport[] }>();
  private unsaved: { name: string; stamp: string; value: Row }[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly trees: Trees,
    private readonly memos: Memos,
    private readonly resolver: Resolver,
    private readonly cruiser: Cruiser,
    readonly layout: string,
  ) {}

  isSource(path: string): boolean {
    return this.resolver.isSource(path);
  }

  get(path: string): Module | undefined {
    if (!this.loaded.has(path) && this.isSource(path) && this.tree.files.has(path)) {
      this.take(path, this.stored(path) ?? { scan: scanFile(path, this.trees.read(this.tree.id, path)!) });
      this.save();
    }
    return this.loaded.get(path);
  }

  /** Many files at once, which is far quicker than one by one. */
  async load(paths: string[]): Promise<void> {
    const unseen = paths.filter((path) => {
      const row = this.stored(path);
      if (row) this.take(path, row);
      return !row;
    });
    const read = (batch: string[]): string[] => this.trees.readBlobs(batch.map((path) => this.tree.files.get(path)!));
    await scanAll(unseen, read, (path, scan) => this.take(path, { scan }));
    this.save();
    const possible = new Map(Array.from(this.uncruised, ([path, each]) => [path, each.possible]));
    for (const path of await this.cruiser.read(possible)) this.addCruised(path);
  }

  *[Symbol.iterator](): Generator<[string, Module]> {
    for (const path of this.tree.files.keys()) if (this.isSource(path)) yield [path, this.get(path)!];
  }

  forgetDeleted(): void {
    this.memos.putAll(
      'modules',
      [],
      this.memos.names('modules').filter((path) => !this.tree.files.has(path)),
    );
  }

  private stampOf(path: string): string {
    return `${buildId()} ${this.tree.files.get(path)}`;
  }

  private stored(path: string): Row | undefined {
    return this.memos.get('modules', path, this.stampOf(path)) as Row | undefined;
  }

  private take(path: string, { scan, layout, targets: known }: Partial<Row> & Pick<Row, 'scan'>): void {
    const { imports, possible, ...facts } = scan;
    const targets = imports.map((entry, index) =>
      layout === this.layout && isSettled(known![index]!) ? known![index]! : this.resolver.resolve(path, entry),
    );
    if (layout !== this.layout)
      this.unsaved.push({ name: path, stamp: this.stampOf(path), value: { scan, layout: this.layout, targets } });
    const module = { ...facts, links: imports.map((entry, index) => ({ ...targets[index]!, ...entry })) };
    this.loaded.set(path, module);
    if (!possible) return;
    this.uncruised.set(path, { module, possible });
    this.addCruised(path);
  }

  /** An edge from either reader counts. Until dependency-cruiser has read the file, it may load anything. */
  private addCruised(path: string): void {
    const { module, possible } = this.uncruised.get(path)!;
    const found = this.cruiser.importsOf(path, possible);
    if (!found) return;
    const links = found.confirmed.map(({ specifier, line }): Link => {
      // It is optional, since a loader's own configuration may send it elsewhere.
      const entry = { specifier, line, kind: 'optional' } as const;
      return { ...this.resolver.resolve(path, entry), ...entry, cruised: true };
    });
    const opaque = module.opaque ?? (found.isPending ? 'another module loader' : undefined);
    this.loaded.set(path, { ...module, links: [...module.links, ...links], opaque, needsCruiser: true });
  }

  private save(): void {
    this.memos.putAll('modules', this.unsaved);
    this.unsaved = [];
  }
}
