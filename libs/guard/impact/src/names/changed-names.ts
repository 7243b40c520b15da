// Sets a change among the names that some tests can reach, as one runner resolves their imports.
import type { NameTable } from '@oguard/javascript';
import type { ChangedFile, Tree } from '@oguard/model';
import { getOrInsert, isCode } from '@oguard/util';
import type { Walker } from '../imports/reach.ts';
import { differenceBetween, type Difference } from './differences.ts';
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
      isChanged: (declaration) => this.isChanged(declaration),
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
      if (!difference || !this.wereQuiet(path, difference)) return new Set([loading]);
      if (difference.otherLoads.some((specifier) => !this.isHarmlessToLoad(path, specifier))) return new Set([loading]);
      const parts = new Set(change.runtime ? difference.changed : []);
      return new Set(declarations.filter(({ part }) => parts.has(part)));
    });
  }

  /** The files that take a changed value as they load, and so may throw although no test uses what they make of it. */
  evaluatingChange(): string[] {
    const { graph } = this;
    const isAffected = new Map<Declaration, boolean>();
    const readsChange = (declaration: Declaration): boolean => {
      const { path, part } = declaration;
      if (isAffected.has(declaration)) return isAffected.get(declaration)!;
      // This stays for declarations in a ring.
      isAffected.set(declaration, false);
      // An alias with properties takes those as the file loads.
      const early = part.alias && part.mentions.length > 0 ? [part.alias] : part.early;
      const callees = graph.calleesOf(path, part.onImport?.calls ?? []);
      const read = [...early.flatMap((use) => graph.resolve(path, use)), ...callees.flatMap((each) => graph.targetsOf(each))];
      const reads = read.some((each) => !each.part.isFunction && (this.isChanged(each) || readsChange(each)));
      isAffected.set(declaration, reads);
      return reads;
    };
    // What acts on import reaches all that load it in any case.
    const mayThrow = (each: Declaration): boolean => !each.part.isFunction && !each.part.onImport?.acts && readsChange(each);
    const changesValue = [...this.changes.keys()].some((path) => [...this.changedIn(path)].some(({ part }) => !part.isFunction));
    return changesValue ? this.files.filter((path) => graph.file(path).declarations.some(mayThrow)) : [];
  }

  private isChanged(declaration: Declaration): boolean {
    return this.changes.has(declaration.path) && this.changedIn(declaration.path).has(declaration);
  }

  /** Whether the calls that a file no longer makes on import only gave values. Today's code tells, unless it has changed too. */
  private wereQuiet(path: string, { lostCalls, changed }: Difference): boolean {
    const judged = lostCalls.filter(({ isPure }) => !isPure);
    const isAsBefore = (callee: Declaration): boolean =>
      callee.path === path ? !changed.includes(callee.part) : !this.changes.has(callee.path);
    return judged.every((call) => this.graph.isQuiet(path, call)) && this.graph.calleesOf(path, judged).every(isAsBefore);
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
      this.files
        .flatMap((path) => this.graph.file(path).table?.parts ?? [])
        .flatMap((part) => [part, ...(part.callbacks ?? [])].flatMap(({ mentions }) => mentions)),
    );
    return this.mentioned.has(name);
  }
}
