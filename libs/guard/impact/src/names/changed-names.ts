// Sets a change among the names that some tests can reach, as one runner resolves their imports.
import type { NameTable } from '@oguard/javascript';
import type { ChangedFile, Tree } from '@oguard/model';
import { getOrInsert, isCode } from '@oguard/util';
import type { Walker } from '../imports/reach.ts';
import { differenceBetween } from './differences.ts';
import type { Declaration } from './declarations.ts';
import { NameGraph } from './graph.ts';
import type { NameTables } from './tables.ts';
import { walkNames, type Walked } from './walk.ts';

export interface Versions {
  baseline: Tree;
  subject: Tree;
  changes: ChangedFile[];
  tables: NameTables;
}

export class ChangedNames {
  readonly graph: NameGraph;
  /** All that the tests import. */
  readonly files: string[];
  private readonly changes: Map<string, ChangedFile>;
  private readonly changed = new Map<string, ReadonlySet<Declaration>>();
  private mentioned: ReadonlySet<string> | undefined;
  private readonly unseen = new Map<Declaration, boolean>();

  /** `roots` are the test files and their setup files. */
  constructor(
    private readonly versions: Versions,
    private readonly walker: Walker,
    roots: string[],
  ) {
    const { baseline, subject, changes, tables } = versions;
    this.files = [...walker.from(roots).files.keys()];
    const reached = new Set(this.files);
    this.changes = new Map(
      changes.filter(({ path, cosmetic }) => !cosmetic && reached.has(path)).map((each) => [each.path, each]),
    );
    this.load(this.files);
    tables.load(
      Array.from(this.changes.keys(), (path) => [path, baseline.files.get(path)]),
      'before',
    );
    this.graph = new NameGraph({
      tableOf: (path) => tables.of(path, subject.files.get(path), 'after'),
      importsOf: (path) => walker.importsOf(path),
    });
  }

  /** With `usesPackages`, a method that no code names is taken to be called by one of them. */
  walk(roots: string[], usesPackages: boolean): Walked {
    return walkNames(this.graph, roots, {
      isChanged: (declaration) => this.changes.has(declaration.path) && this.changedIn(declaration.path).has(declaration),
      isCalledUnseen: (method) =>
        getOrInsert(this.unseen, method.owner!, () => this.graph.hasForeignBase(method.owner!)) ||
        (usesPackages && !this.isMentioned(method.part.method!.name)),
    });
  }

  /** Holds the file's `loading` if the change reaches all that load it. */
  changedIn(path: string): ReadonlySet<Declaration> {
    return getOrInsert(this.changed, path, () => {
      const { table, loading, declarations } = this.graph.file(path);
      const change = this.changes.get(path);
      if (!change) return new Set();
      const before = table && this.tableBefore(change, table);
      const difference = before && differenceBetween(before, table);
      if (!difference || difference.otherLoads.some((specifier) => !this.isHarmlessToLoad(path, specifier)))
        return new Set([loading]);
      const parts = new Set(change.runtime ? difference.changed : []);
      return new Set(declarations.filter(({ part }) => parts.has(part)));
    });
  }

  /** A new file that takes no other's place had no parts. Whoever imports it answers for what it loads. */
  private tableBefore({ path, status }: ChangedFile, now: NameTable): NameTable | undefined {
    const { baseline, tables } = this.versions;
    if (status === 'modified') return tables.of(path, baseline.files.get(path), 'before');
    const importers = this.files.filter((each) => this.graph.loadedBy(each).includes(path));
    return status === 'added' && importers.every((each) => this.changes.has(each)) ? { ...now, parts: [] } : undefined;
  }

  /** Nothing that it brings acts on import, or leads back and so changes the order of loading. */
  private isHarmlessToLoad(importer: string, specifier: string): boolean {
    const { graph } = this;
    const targets = this.walker.targetsOf(importer, specifier);
    if (!targets) return false;
    const loaded = [...this.walker.from(targets).files.keys()];
    this.load(loaded);
    return loaded.every((path) => {
      const { table, declarations } = graph.file(path);
      return path !== importer && (table ? !declarations.some((each) => graph.actsOnImport(each)) : !isCode(path));
    });
  }

  private load(paths: string[]): void {
    const { subject, tables } = this.versions;
    tables.load(
      paths.map((path) => [path, subject.files.get(path)]),
      'after',
    );
  }

  private isMentioned(name: string): boolean {
    this.mentioned ??= new Set(
      this.files.flatMap((path) => this.graph.file(path).table?.parts.flatMap((part) => part.mentions) ?? []),
    );
    return this.mentioned.has(name);
  }
}
