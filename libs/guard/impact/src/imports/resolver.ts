import { realpathSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import type { LanguageDescriptor, ModuleResolver } from '@oguard/common';
import type { Import } from '@oguard/javascript';
import type { Project, RepositoryModel, Tree } from '@oguard/model';
import { findInstalled, pathWithin, readJson } from '@oguard/os';
import { claimsOf, languageOfFile } from '@oguard/registry';
import { folderLookup, groupBy, isBuildFolder, isCode, isInside, unique } from '@oguard/util';
import type * as Oxc from 'oxc-resolver';

/** Where an import leads. Tools disagree about that, so it may lead to several places, and each counts. */
export interface Target {
  files: string[];
  /** An installed package. */
  package?: string;
  /** A project's build output. Not `certain` when some tools would take its source instead. */
  output?: { project: string; certain: boolean };
  /** The custom export conditions under which it leads to source. */
  conditions?: string[];
  ignored?: string;
  /** A package that an install would bring. */
  missing?: string;
  unresolved?: true;
}

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts', '.d.mts', '.d.cts'];
const GENERATED = /(^|[/._-])(gen|generated|codegen)[/._-]/;
const STANDARD_CONDITIONS = /^(\..*|#.*|import|require|node|default|types.*)$/;

export const stemOf = (path: string): string => path.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');

export const packageNameOf = (specifier: string): string =>
  specifier
    .split('/')
    .slice(0, specifier.startsWith('@') ? 2 : 1)
    .join('/');

/** A query such as `?raw` chooses a loader, not a file. */
export const withoutQuery = (specifier: string): string => specifier.replace(/(?<=.)\?.*$/, '');

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

export class Resolver {
  private readonly factories = new Map<string, Oxc.ResolverFactory>();
  private readonly installed = new Map<string, string | undefined>();
  private readonly members: Map<string, Project[]>;
  /** The folder of the workspace that holds a path. */
  private readonly homeOf: (path: string) => string;
  private readonly ownerOf: (path: string) => Project | undefined;
  private readonly ofLanguages = new Map<LanguageDescriptor, ModuleResolver>();
  /** Whether a file's imports are read. */
  readonly isSource: (path: string) => boolean;

  constructor(
    private readonly dir: string,
    private readonly tree: Tree,
    model: RepositoryModel,
  ) {
    const claims = claimsOf(model.languages);
    this.isSource = model.languages ? (path) => isCode(path) || claims(path) !== undefined : isCode;
    this.members = groupBy(model.projects, (project) => project.manifest?.name ?? '');
    const homes = model.projects.filter(({ holdsMembers }) => holdsMembers).map(({ root }) => root);
    this.homeOf = (path) => homes.find((home) => isInside(path, home)) ?? '.';
    this.ownerOf = folderLookup(model.projects.map((project) => [project.root, project]));
  }

  resolve(from: string, { specifier: written, kind }: Import): Target {
    const language = languageOfFile(from);
    if (language) return { files: this.resolveOther(language, from, written) };
    const specifier = withoutQuery(written);
    if (kind === 'prefix') {
      const prefix = posix.join(posix.dirname(from), specifier).replace(/^\.\/?$/, '');
      return { files: [...this.tree.files.keys()].filter((path) => path.startsWith(prefix) && path !== from) };
    }
    if (/^((node|bun|data|https?|npm|jsr):|bun$)/.test(specifier)) return { files: [] };
    const target = isRelative(specifier)
      ? this.resolvePath(from, posix.join(posix.dirname(from), specifier))
      : this.resolveBare(from, specifier);
    return target.unresolved && kind === 'optional' ? { files: [] } : target;
  }

  /** Resolves a path from the repository root, with or without its extension. */
  resolvePath(from: string, path: string): Target {
    const found = this.inside(this.factory('import').sync(this.dir, join(this.dir, path)).path);
    if (found !== undefined) return found.includes('node_modules/') ? { files: [] } : this.classify(from, [found]);
    const owner = this.ownerOf(path)!;
    const missingOutput =
      !path.startsWith('..') && isBuildFolder(posix.relative(owner.root, path)) && !this.hasSourceIn(posix.dirname(path));
    return missingOutput ? { files: [], output: { project: owner.name, certain: true } } : { files: [], unresolved: true };
  }

  private resolveOther(language: LanguageDescriptor, from: string, specifier: string): string[] {
    const { modules } = language.imports;
    if (!modules) return [posix.join(posix.dirname(from), specifier)].filter((path) => this.tree.files.has(path));
    if (!this.ofLanguages.has(language)) this.ofLanguages.set(language, modules.resolver(this.tree.files, this.ownerOf));
    return this.ofLanguages.get(language)!.resolve(from, specifier);
  }

  private resolveBare(from: string, specifier: string): Target {
    const name = packageNameOf(specifier);
    const mapped = this.throughTsconfig(from, specifier);
    if (isBuiltin(specifier)) return { files: mapped };
    const link = this.installedAt(posix.dirname(from), name);
    const local = link === undefined ? undefined : this.inside(link);
    const isExternal = link !== undefined && (local === undefined || local.includes('node_modules/'));
    // pnpm copies an injected or `file:` workspace package into its store.
    const member = !isExternal || link.includes('@file+') ? this.memberFor(from, name, local) : undefined;
    const folder = specifier.startsWith('#') ? this.ownerOf(from)!.root : (member?.root ?? (isExternal ? undefined : local));
    const declaring = [this.ownerOf(from)?.manifest, this.ownerOf(this.homeOf(from))?.manifest, this.ownerOf('.')?.manifest].find(
      (manifest) => manifest?.dependencies[name] !== undefined,
    );
    const missing =
      link === undefined && mapped.length === 0 && declaring && !declaring.optional.includes(name) ? { missing: name } : {};
    if (folder !== undefined) return { ...this.resolveInPackage(from, folder, specifier, mapped), ...missing };

    const typesOnly = (): boolean =>
      this.installedAt(posix.dirname(from), `@types/${name.replace(/^@(.*)\//, '$1__')}`) !== undefined;
    if (isExternal || declaring || (mapped.length === 0 && typesOnly())) return { files: mapped, package: name, ...missing };
    return mapped.length > 0 ? { files: mapped } : (this.mappedOutput(from, specifier) ?? { files: [], unresolved: true });
  }

  /** Two workspaces may each have a package of one name. */
  private memberFor(from: string, name: string, linked: string | undefined): Project | undefined {
    const named = name === '' ? [] : (this.members.get(name) ?? []);
    return (
      named.find(({ root }) => root === linked) ??
      named.findLast(({ root }) => this.homeOf(root) === this.homeOf(from)) ??
      named.at(-1)
    );
  }

  private resolveInPackage(from: string, folder: string, specifier: string, mapped: string[]): Target {
    const dir = join(this.dir, folder);
    const manifest = (readJson(join(dir, 'package.json')) ?? {}) as { name?: string; exports?: unknown; imports?: unknown };
    const subpath = specifier.slice(packageNameOf(specifier).length);
    // Asking from inside the package works whether or not it is linked.
    const request = specifier.startsWith('#') ? specifier : manifest.exports ? `${manifest.name}${subpath}` : `.${subpath}`;
    const under = (condition: string): string[] => [this.inside(this.factory(condition).sync(dir, request).path) ?? []].flat();
    const tracked = (paths: string[]): string[] => paths.filter((path) => this.tree.files.has(path));

    const plain = [...under('import'), ...under('require')];
    const conditions = conditionsIn([manifest.exports, manifest.imports]).filter((condition) =>
      tracked(under(condition)).some((path) => !plain.includes(path)),
    );
    const source = [...mapped, ...tracked(conditions.flatMap(under))];
    const target = this.classify(
      from,
      [...plain, ...under('types')].filter((path) => !path.includes('node_modules/')),
    );
    const owner = this.ownerOf(folder)!;
    const outputEntries = owner.manifest?.entries.some(
      (entry) => isBuildFolder(posix.relative(owner.root, entry)) && !this.hasSourceIn(posix.dirname(entry.replace(/\*.*/, 'x'))),
    );
    const builds = owner.commands.some((command) => command.kind === 'build');
    const notBuiltYet = plain.length === 0 && (outputEntries || builds);
    const files = unique([...target.files, ...source]);
    if (target.output || notBuiltYet) {
      const certain = source.length === 0 && tracked(plain).length === 0;
      return { files, output: { project: owner.name, certain }, ...(conditions.length > 0 ? { conditions } : {}) };
    }
    return files.length > 0 || plain.length > 0 ? { ...target, files } : { files, unresolved: true };
  }

  private throughTsconfig(from: string, specifier: string): string[] {
    const path = this.mappedPath(from, specifier);
    // Without `paths` for it, the compiler falls back to the package, which is resolved apart.
    return path !== undefined && this.tree.files.has(path) ? this.withSiblings(path) : [];
  }

  private mappedOutput(from: string, specifier: string): Target | undefined {
    const path = this.mappedPath(from, specifier);
    return path === undefined ? undefined : this.classify(from, [path]);
  }

  private mappedPath(from: string, specifier: string): string | undefined {
    const base = ['tsconfig.base.json', 'tsconfig.json', 'jsconfig.json']
      .map((name) => posix.join(this.homeOf(from), name))
      .find((name) => this.tree.files.has(name));
    for (const tsconfig of base ? ['auto', base] : ['auto']) {
      const path = this.inside(this.factory('import', tsconfig).resolveFileSync(join(this.dir, from), specifier).path);
      if (path !== undefined) return path;
    }
    return undefined;
  }

  private classify(from: string, paths: string[]): Target {
    const target: Target = { files: unique(paths.flatMap((path) => this.withSiblings(path))) };
    for (const path of paths.filter((each) => !this.tree.files.has(each))) {
      const owner = this.ownerOf(path)!;
      const besideSource = this.withSiblings(path).length > 0;
      if (besideSource || owner !== this.ownerOf(from) || isBuildFolder(posix.relative(owner.root, path)))
        target.output = { project: owner.name, certain: !besideSource };
      else Object.assign(target, { ignored: path }, GENERATED.test(path) && { output: { project: owner.name, certain: false } });
    }
    return target;
  }

  /** `a.js` may be described by `a.d.ts` or compiled from `a.ts`. */
  private withSiblings(path: string): string[] {
    const stem = stemOf(path);
    return (stem === path ? [path] : EXTENSIONS.map((extension) => stem + extension)).filter((each) => this.tree.files.has(each));
  }

  private hasSourceIn(folder: string): boolean {
    for (const path of this.tree.files.keys()) if (path.startsWith(`${folder}/`)) return true;
    return false;
  }

  private installedAt(folder: string, name: string): string | undefined {
    const key = `${folder}\0${name}`;
    if (!this.installed.has(key)) {
      const path = findInstalled(join(this.dir, folder), name);
      this.installed.set(key, path && realpathSync(path));
    }
    return this.installed.get(key);
  }

  private inside(path: string | undefined): string | undefined {
    return path === undefined ? undefined : pathWithin(this.dir, path);
  }

  private factory(condition: string, tsconfig?: string): Oxc.ResolverFactory {
    const key = `${condition} ${tsconfig}`;
    let factory = this.factories.get(key);
    if (!factory) {
      const { ResolverFactory } = createRequire(import.meta.filename)('oxc-resolver') as typeof Oxc;
      factory = new ResolverFactory({
        extensions: [...EXTENSIONS, '.json', '.vue', '.svelte', '.node'],
        extensionAlias: {
          '.js': ['.js', '.ts', '.tsx', '.jsx', '.d.ts'],
          '.jsx': ['.jsx', '.tsx'],
          '.mjs': ['.mjs', '.mts', '.d.mts'],
          '.cjs': ['.cjs', '.cts', '.d.cts'],
        },
        conditionNames: condition === 'require' ? ['node', 'require'] : [condition, 'node', 'import'],
        mainFields: condition === 'types' ? ['types', 'typings', 'main'] : condition === 'import' ? ['module', 'main'] : ['main'],
        // With a tsconfig, only its `paths` and `baseUrl` are asked.
        ...(tsconfig
          ? {
              tsconfig: tsconfig === 'auto' ? 'auto' : { configFile: join(this.dir, tsconfig) },
              modules: [],
              exportsFields: [],
              importsFields: [],
              nodePath: false,
            }
          : {}),
      });
      this.factories.set(key, factory);
    }
    return factory;
  }
}

function conditionsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const own = Array.isArray(value) ? [] : Object.keys(value).filter((key) => !STANDARD_CONDITIONS.test(key));
  return unique([...own, ...Object.values(value).flatMap(conditionsIn)]);
}
