// Follows one use through imports, exports and aliases, to the parts that it names.
import { COMMON_EXPORTS, exportName, type Use } from '@oguard/javascript';
import { getOrInsert } from '@oguard/util';
import type { Declaration, NamedFile } from './declarations.ts';

interface Files {
  file(path: string): NamedFile;
  filesAt(path: string, specifier: string): string[];
  isBuilt(path: string, specifier: string): boolean;
}

/** A part, with the properties that are still to be taken from it. */
interface Step {
  declaration: Declaration;
  keys: string[];
  /** The `export *` that led to it, until that is among the parts found. */
  star: Step | undefined;
}

/** Aliases in a ring can make a path grow without end. */
const LONGEST_PATH = 8;
const EXPORT = exportName('');
const STAR = exportName('*');
const DEFAULT = exportName('default');

export class Resolution {
  readonly found: Declaration[] = [];
  /** What it takes from packages, each as the package and the name. */
  readonly outside: string[] = [];
  /** It names the parts themselves, and no property of them. */
  isExact = true;
  private readonly steps: Step[] = [];
  private readonly seen = new Map<Declaration, string[]>();
  private star: Step | undefined;

  constructor(private readonly files: Files) {}

  ofUse(path: string, use: Use): this {
    this.follow(path, use);
    return this.finish();
  }

  ofModule(path: string): this {
    this.inModule(path, []);
    return this.finish();
  }

  /** The loop also visits the steps that it adds. */
  private finish(): this {
    for (const step of this.steps) {
      const { declaration, keys } = step;
      const { name, alias } = declaration.part;
      // A barrel passes on few of the names that it is asked for, so an `export *` counts only once it leads somewhere.
      this.star = name === STAR && keys.length > 0 ? step : undefined;
      if (!this.star) this.keep(step);
      if (alias) this.follow(declaration.path, { from: alias.from, path: [...alias.path, ...keys].slice(0, LONGEST_PATH) });
      else if (keys.length > 0) this.isExact = false;
    }
    return this;
  }

  private keep(last: Step): void {
    for (let step: Step | undefined = last; step;) {
      this.found.push(step.declaration);
      const { star }: Step = step;
      step.star = undefined;
      step = star;
    }
  }

  private follow(path: string, { from, path: keys }: Use): void {
    if (from === undefined) return this.inDeclarations(this.files.file(path).byName.get(keys[0] ?? ''), keys.slice(1));
    const files = this.files.filesAt(path, from);
    if (files.length === 0) this.outside.push(`${from} ${keys.at(-1)}`);
    if (this.files.isBuilt(path, from)) return this.inBuildOf(files, keys);
    for (const file of files) this.inModule(file, keys);
  }

  /** Nothing shows which source is a build's entry, so a name is that of each source which exports it. Any other may be made of anything. */
  private inBuildOf(paths: string[], keys: string[]): void {
    const [name = 'default'] = keys;
    const commonOf = (path: string): Declaration[] | undefined => this.files.file(path).byName.get(COMMON_EXPORTS);
    const exports = (path: string): boolean =>
      this.files.file(path).byName.has(exportName(name)) || (commonOf(path) ?? []).some(({ part }) => part.key === name);
    if (name !== 'default' && paths.some(exports)) {
      for (const path of paths) if (exports(path) || commonOf(path)) this.inModule(path, keys);
    } else {
      this.isExact = false;
      for (const path of paths) this.inModule(path, []);
    }
  }

  private inModule(path: string, keys: string[]): void {
    const { table, loading, byName } = this.files.file(path);
    if (!table) return this.take(loading, keys);
    const [name, common] = [keys[0], byName.get(COMMON_EXPORTS)];
    if (name === undefined) {
      for (const [each, declarations] of byName) if (each.startsWith(EXPORT)) this.inDeclarations(declarations, []);
      return this.inDeclarations(common, []);
    }
    const [exported, stars] = [byName.get(exportName(name)), byName.get(STAR)];
    if (exported) this.inDeclarations(exported, keys.slice(1));
    // Under some compilers, `require` gives a module's default export.
    else if (name !== 'default') this.inDeclarations(stars ?? byName.get(DEFAULT), keys);
    // Under most, `module.exports` is the default, unless it has one of its own.
    if (name === 'default') this.inDeclarations(common, keys.slice(1));
    if (name !== 'default' || common?.some(({ part }) => part.key === name)) this.inDeclarations(common, keys);
  }

  /** `declarations` all have one name. Some may be single properties of it. */
  private inDeclarations(declarations: Declaration[] | undefined, keys: string[]): void {
    if (!declarations) return;
    const isPicked = declarations.some(({ part }) => part.key !== undefined && part.key === keys[0]);
    for (const each of declarations) {
      if (each.part.key === undefined) this.take(each, keys);
      else if (each.part.key === keys[0]) this.take(each, keys.slice(1));
      else if (!isPicked) this.take(each, []);
    }
  }

  private take(declaration: Declaration, keys: string[]): void {
    const [taken, path] = [getOrInsert(this.seen, declaration, () => []), keys.join('.')];
    if (taken.includes(path)) {
      if (this.star) this.keep(this.star);
      return;
    }
    taken.push(path);
    this.steps.push({ declaration, keys, star: this.star });
  }
}
