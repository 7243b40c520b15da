// Joins the files' tables of names: which parts a use leads to, and which parts run on import.
import { importSite, ON_IMPORT, type Callbacks, type NamedCall, type NameTable, type Use } from '@oguard/javascript';
import { getOrInsert, groupBy, isCode, unique } from '@oguard/util';
import type { ResolvedImport } from '../imports/reach.ts';
import type { Declaration, NamedFile } from './declarations.ts';
import { Resolution } from './resolution.ts';

export interface Sources {
  tableOf(path: string): NameTable | undefined;
  importsOf(path: string): ResolvedImport[];
}

/** A package's functions that only wrap what they are given. */
const WRAPPERS = new Set(['react memo', 'react forwardRef', 'react createContext', 'react lazy', 'vue defineComponent']);
/** A function that calls through more than this is taken to act. */
const DEEPEST_CALL = 50;

export const isData = (path: string): boolean => path.endsWith('.json');

export class NameGraph {
  private readonly files = new Map<string, NamedFile>();
  private readonly resolved = new Map<string, Resolution>();
  private readonly targets = new Map<Declaration, Declaration[]>();
  private readonly quiet = new Map<Declaration, boolean>();
  private readonly called = new Map<string, Declaration[]>();

  constructor(private readonly sources: Sources) {}

  file(path: string): NamedFile {
    return getOrInsert(this.files, path, () => {
      const table = this.sources.tableOf(path);
      const declarations = (table?.parts ?? []).map((part): Declaration => ({ path, part, methods: [] }));
      for (const each of declarations) {
        each.owner = declarations[each.part.method?.owner ?? -1];
        each.owner?.methods.push(each);
      }
      const blank = { name: ON_IMPORT, digest: '', early: [], late: [], mentions: [], bodies: [] };
      return {
        table,
        loading: { path, part: { ...blank, ...(!table && isCode(path) && { callsAnyMethod: true }) }, methods: [] },
        declarations,
        byName: groupBy(
          declarations.filter(({ owner }) => !owner),
          ({ part }) => part.name,
        ),
        imports: groupBy(this.sources.importsOf(path), ({ specifier }) => specifier),
      };
    });
  }

  isLoading(declaration: Declaration): boolean {
    return this.file(declaration.path).loading === declaration;
  }

  /** The parts that a use leads to, with the aliases on the way. */
  resolve(path: string, use: Use): Declaration[] {
    return this.resolution(path, use).found;
  }

  /** What can run once a part can. Its methods are not among them. */
  targetsOf(declaration: Declaration): Declaration[] {
    return getOrInsert(this.targets, declaration, () => {
      const { path, part } = declaration;
      if (this.isLoading(declaration)) return this.runOnLoading(path);
      return unique([...part.early, ...this.lateUsesOf(declaration)].flatMap((use) => this.resolve(path, use)));
    });
  }

  lateUsesOf(declaration: Declaration): Use[] {
    const { path, part } = declaration;
    // Through `this`, a function from another file can use any property of the object that holds it.
    const sharesObject =
      part.key !== undefined &&
      part.alias &&
      this.resolve(path, part.alias).some((each) => each.part.isFunction && each.part.usesThis);
    const handed = this.callbacksOf(declaration).flatMap(({ late }) => late);
    return [...part.late, ...handed, ...(sharesObject ? [{ path: [part.name] }] : [])];
  }

  /** Those that may be called. */
  callbacksOf({ path, part }: Declaration): Callbacks[] {
    return (part.callbacks ?? []).filter(({ to }) => {
      const { found, outside, isExact } = this.resolution(path, { path: [to] });
      const callees = found.filter((each) => !each.part.alias);
      return !isExact || outside.length > 0 || callees.length === 0 || !callees.every((each) => each.part.ignoresArgument);
    });
  }

  /** The files that loading one loads. Data does nothing until it is used. */
  loadedBy(path: string): string[] {
    const loads = this.file(path).table?.loads ?? [];
    return loads.flatMap((specifier) => this.filesAt(path, specifier)).filter((each) => !isData(each));
  }

  /** Whether evaluating a part may do more than give it its value. */
  actsOnImport({ path, part: { onImport } }: Declaration): boolean {
    return onImport !== undefined && (onImport.acts === true || onImport.calls.some((call) => !this.isQuiet(path, call)));
  }

  /** The functions that a file's declarations call as it is loaded, and those that they call. */
  calledOnLoading(path: string): Declaration[] {
    return getOrInsert(this.called, path, () =>
      this.calleesOf(
        path,
        this.file(path).declarations.flatMap(({ part }) => part.onImport?.calls ?? []),
      ),
    );
  }

  /** The functions that some calls in a file lead to, and those that they call. */
  calleesOf(path: string, calls: NamedCall[]): Declaration[] {
    const found = new Set(calls.flatMap((call) => this.resolve(path, call)));
    for (const each of found)
      for (const call of each.part.whenCalled?.calls ?? []) for (const callee of this.resolve(each.path, call)) found.add(callee);
    return [...found];
  }

  /** Whether a class is built on one from outside the repository, whose code may call any of its methods. */
  hasForeignBase(declaration: Declaration): boolean {
    const line = new Set([declaration]);
    for (const { path, part } of line) {
      if (!part.base) continue;
      const bases = this.resolve(path, part.base).filter((each) => !each.part.alias);
      if (!bases.some((each) => each.part.whenCalled && !each.part.isFunction)) return true;
      for (const base of bases) line.add(base);
    }
    return false;
  }

  private runOnLoading(path: string): Declaration[] {
    const { table, declarations, imports } = this.file(path);
    const sites = new Set(table?.sites);
    const unexplained = [...imports.values()]
      .flat()
      .filter(({ specifier, line, isLoose }) => isLoose || !sites.has(importSite(specifier, line)))
      .flatMap(({ files }) => files);
    return unique([
      ...declarations.filter((each) => this.actsOnImport(each)),
      ...unexplained.flatMap((each) => this.allExportsOf(each)),
      ...[...this.loadedBy(path), ...unexplained].map((each) => this.file(each).loading),
    ]);
  }

  allExportsOf(path: string): Declaration[] {
    return new Resolution(this).ofModule(path).found;
  }

  /** Whether a call does no more than give a value. */
  isQuiet(path: string, call: NamedCall, depth = 0): boolean {
    if (call.isPure) return true;
    const { found, outside, isExact } = this.resolution(path, call);
    const callees = found.filter(({ part }) => !part.alias);
    if (outside.length + callees.length === 0 || !isExact || depth > DEEPEST_CALL) return false;
    return outside.every((name) => WRAPPERS.has(name)) && callees.every((callee) => this.isQuietToCall(callee, depth));
  }

  private isQuietToCall(callee: Declaration, depth: number): boolean {
    if (!this.quiet.has(callee)) {
      const conduct = callee.part.whenCalled;
      // This stays for a function that calls itself.
      this.quiet.set(callee, false);
      if (conduct && !conduct.acts)
        this.quiet.set(
          callee,
          conduct.calls.every((call) => this.isQuiet(callee.path, call, depth + 1)),
        );
    }
    return this.quiet.get(callee)!;
  }

  private resolution(path: string, use: Use): Resolution {
    return getOrInsert(this.resolved, [path, use.from, ...use.path].join('\0'), () => new Resolution(this).ofUse(path, use));
  }

  isBuilt(path: string, specifier: string): boolean {
    return (this.file(path).imports.get(specifier) ?? []).some(({ isBuilt }) => isBuilt);
  }

  filesAt(path: string, specifier: string): string[] {
    return (this.file(path).imports.get(specifier) ?? []).flatMap(({ files }) => files);
  }
}
