import type { Trees } from '@oguard/git';
import type { Import, Scan } from '@oguard/javascript';
import type { Tree } from '@oguard/model';
import { buildId } from '@oguard/os';
import type { Memos } from '@oguard/store';
import type { Resolver, Target } from './resolver.ts';
import { scanAll } from './scan-all.ts';
import { scanFile } from './scan.ts';

export type Link = Import & Target;

export interface Module extends Omit<Scan, 'imports'> {
  links: Link[];
}

interface Row {
  scan: Scan;
  /** The set of files and the configuration under which the imports were resolved. */
  layout: string;
  targets: Target[];
}

/** An ignored file or a package can appear without the tree changing. */
export const isSettled = (target: Target): boolean => !target.unresolved && !target.missing;

/** The imports of each code file, read when asked for. A file is parsed again only when its content changed, and resolved again when the layout did. */
export class Modules {
  private readonly loaded = new Map<string, Module>();
  private unsaved: { name: string; stamp: string; value: Row }[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly trees: Trees,
    private readonly memos: Memos,
    private readonly resolver: Resolver,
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
    const { imports, ...facts } = scan;
    const targets = imports.map((entry, index) =>
      layout === this.layout && isSettled(known![index]!) ? known![index]! : this.resolver.resolve(path, entry),
    );
    if (layout !== this.layout)
      this.unsaved.push({ name: path, stamp: this.stampOf(path), value: { scan, layout: this.layout, targets } });
    this.loaded.set(path, { ...facts, links: imports.map((entry, index) => ({ ...targets[index]!, ...entry })) });
  }

  private save(): void {
    this.memos.putAll('modules', this.unsaved);
    this.unsaved = [];
  }
}
