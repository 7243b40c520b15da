import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { findInstalled, parseJson } from '@oguard/os';
import { baseName, getOrInsert, isFixture } from '@oguard/util';
import ts from 'typescript';
import { packageEntries, type PackageEntries } from '../entries/entries.ts';
import { isObject } from '../entries/manifest.ts';
import { COMPONENT_SUFFIX, componentModule, isComponent } from './components.ts';
import type { FileSet } from './file-set.ts';
import { CONSUMER_OPTIONS, ownOptions } from './options.ts';

/** One state of a repository as the compiler sees it: its own files from a file set, installed ones from the disk. */
export class Workspace {
  private readonly root: string;
  private readonly folders = new Set(['.']);
  private readonly options = new Map<string, ts.CompilerOptions>();
  private readonly packages = new Map<string, PackageEntries>();
  private readonly resolved = new Map<string, string | undefined>();
  private readonly cache: ts.ModuleResolutionCache;
  private members?: Map<string, string>;

  readonly disk = {
    fileExists: (path: string): boolean => {
      const own = this.own(path);
      return own === undefined ? ts.sys.fileExists(path) : this.files.paths.has(own);
    },
    directoryExists: (path: string): boolean => {
      const own = this.own(path.replace(/\/$/, ''));
      return own === undefined ? ts.sys.directoryExists(path) : this.folders.has(own);
    },
    readFile: (path: string): string | undefined => {
      const own = this.own(path);
      if (own === undefined) return ts.sys.readFile(path);
      const text = this.files.paths.has(own) ? this.files.read([own])[0] : undefined;
      return text !== undefined && isComponent(own) ? componentModule(own, text) : text;
    },
    realpath: (path: string): string => (this.own(path) === undefined ? ts.sys.realpath!(path) : path),
  };

  constructor(
    root: string,
    readonly files: FileSet,
  ) {
    this.root = root.replaceAll('\\', '/').replace(/\/$/, '');
    this.cache = ts.createModuleResolutionCache(this.root, (name) => name, CONSUMER_OPTIONS);
    for (const path of files.paths)
      for (let folder = posix.dirname(path); !this.folders.has(folder); folder = posix.dirname(folder)) this.folders.add(folder);
  }

  absolute(path: string): string {
    return posix.join(this.root, path);
  }

  /** The path from the root, unless it is outside the repository or installed. */
  own(path: string): string | undefined {
    if (path === this.root) return '.';
    if (!path.startsWith(`${this.root}/`)) return undefined;
    const inner = path.slice(this.root.length + 1);
    if (/(^|\/)node_modules(\/|$)/.test(inner)) return undefined;
    const component = inner.slice(0, -COMPONENT_SUFFIX.length);
    return inner.endsWith(COMPONENT_SUFFIX) && isComponent(component) ? component : inner;
  }

  hasFolder(folder: string): boolean {
    return this.folders.has(folder);
  }

  optionsIn(folder: string): ts.CompilerOptions {
    return getOrInsert(this.options, folder, () => ownOptions(this, folder));
  }

  package(folder: string): PackageEntries {
    return getOrInsert(this.packages, folder, () => packageEntries(this.files.paths, this.files.read, folder));
  }

  /** The source that one kind of consumer reaches through a package's entry point. */
  entrySource(folder: string, specifier: string, view: string): string | undefined {
    const entry = this.package(folder).entries.find((each) => each.kind !== 'bin' && each.specifier === specifier);
    const source = view in (entry?.views ?? {}) || view === 'require' ? entry?.views[view] : entry?.views.import;
    return source ? this.absolute(source) : undefined;
  }

  /** Where an import in a file leads. Other packages of the workspace lead to their source in this same state. */
  resolve(specifier: string, from: string, mode: ts.ResolutionMode): string | undefined {
    return getOrInsert(this.resolved, `${posix.dirname(from)}\0${specifier}\0${mode}`, () => {
      const own = this.own(from);
      const { paths, baseUrl, pathsBasePath, rootDirs, customConditions, outDir, rootDir, configFilePath } =
        own === undefined ? CONSUMER_OPTIONS : this.optionsIn(posix.dirname(own));
      const options = {
        ...CONSUMER_OPTIONS,
        paths,
        baseUrl,
        pathsBasePath,
        rootDirs,
        customConditions,
        outDir,
        rootDir,
        configFilePath,
      };
      const member = specifier.startsWith('.') ? undefined : this.memberFor(specifier, from);
      const source = member && (this.entrySource(member, specifier, 'import') ?? this.entrySource(member, specifier, 'require'));
      if (source) return source;
      if (isComponent(specifier) && specifier.startsWith('.')) {
        const path = posix.join(posix.dirname(from), specifier);
        if (this.disk.fileExists(path)) return path + COMPONENT_SUFFIX;
      }
      const cache = own === undefined ? this.cache : undefined;
      const found = ts.resolveModuleName(specifier, from, options, this.disk, cache, undefined, mode).resolvedModule;
      // A link may lead back to a file that only the working tree has, and untyped packages are not worth parsing.
      const usable = found && this.disk.fileExists(found.resolvedFileName);
      if (usable && (this.own(found.resolvedFileName) !== undefined || /\.([cm]?tsx?|json)$/.test(found.extension)))
        return found.resolvedFileName;
      const inner = member && posix.join(this.absolute(member), specifier.slice(this.package(member).name!.length));
      return inner ? ts.resolveModuleName(inner, from, CONSUMER_OPTIONS, this.disk).resolvedModule?.resolvedFileName : undefined;
    });
  }

  private memberFor(specifier: string, from: string): string | undefined {
    const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
    this.members ??= this.findMembers();
    const folder = this.members.get(name);
    const link = folder && findInstalled(posix.dirname(from), name);
    // A dependency may be a published version of a package that is also developed here.
    const published = link && /node_modules/.test(realpathSync(link)) && !realpathSync(link).includes('@file+');
    return published && !from.startsWith(`${this.absolute(folder)}/`) ? undefined : folder;
  }

  private findMembers(): Map<string, string> {
    const manifests = [...this.files.paths]
      .filter((path) => baseName(path) === 'package.json' && !isFixture(path))
      // Of two with one name, the one nearer the root is read last, and wins.
      .toSorted((a, b) => b.split('/').length - a.split('/').length);
    return new Map(
      this.files.read(manifests).flatMap((text, index): [string, string][] => {
        const manifest = parseJson(text);
        return isObject(manifest) && typeof manifest.name === 'string' ? [[manifest.name, posix.dirname(manifests[index]!)]] : [];
      }),
    );
  }
}
