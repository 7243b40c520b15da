// One version's files: those on disk, but for the few whose text is given. It also finds where an import leads.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Alias } from '@oguard/model';
import { decodeText } from '@oguard/os';
import { getOrInsert } from '@oguard/util';
import ts from 'typescript';

const ENDINGS = ['', '.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json'];
/** The options of a repository's config that bear on what its code does. */
const KEPT_OPTIONS =
  'paths baseUrl pathsBasePath customConditions experimentalDecorators useDefineForClassFields jsxImportSource';

export class Files {
  private readonly texts: Map<string, string | null>;
  private readonly options = new Map<string | undefined, ts.CompilerOptions>();
  private readonly resolved = new Map<string, string | undefined>();

  constructor(
    readonly root: string,
    texts: Record<string, string | null>,
    private readonly aliases: Alias[],
  ) {
    this.texts = new Map(Object.entries(texts).map(([path, text]) => [join(root, path), text]));
  }

  readonly fileExists = (path: string): boolean =>
    this.texts.has(resolve(path)) ? this.texts.get(resolve(path)) !== null : existsSync(path) && statSync(path).isFile();

  readonly readFile = (path: string): string | undefined =>
    this.fileExists(path) ? (this.texts.get(resolve(path)) ?? decodeText(readFileSync(path))) : undefined;

  optionsFor(path: string): ts.CompilerOptions {
    const config = ['tsconfig.json', 'jsconfig.json']
      .map((name) => ts.findConfigFile(dirname(path), this.fileExists, name))
      .find(Boolean);
    return getOrInsert(this.options, config, () => {
      const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
      const { options = {} } = (config && ts.getParsedCommandLineOfConfigFile(config, {}, host)) || {};
      return Object.fromEntries(
        Object.entries(options).filter(([name]) => KEPT_OPTIONS.split(' ').includes(name)),
      ) as ts.CompilerOptions;
    });
  }

  /** The absolute path of the code that an import leads to. */
  resolve(specifier: string, from: string): string | undefined {
    return getOrInsert(this.resolved, `${dirname(from)}\0${specifier}`, () => {
      if (/^\.\.?(\/|$)/.test(specifier)) return this.fileAt(resolve(dirname(from), specifier));
      return this.throughAlias(specifier) ?? this.asCompiler(specifier, from);
    });
  }

  private fileAt(path: string): string | undefined {
    const source = path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2');
    const places = [
      ...ENDINGS.map((ending) => path + ending),
      source,
      `${source}x`,
      ...ENDINGS.map((ending) => join(path, `index${ending}`)),
    ];
    return places.find(this.fileExists);
  }

  private throughAlias(specifier: string): string | undefined {
    for (const { pattern, replacements, whole } of this.aliases) {
      const match = new RegExp(pattern).exec(specifier);
      for (const replacement of match ? replacements : []) {
        const filled = replacement.replace(/\$(\d)/g, (_, group: string) => match![Number(group)] ?? '');
        const target = whole ? filled : specifier.replace(match![0], () => filled);
        const found = target.startsWith('{root}') && this.fileAt(join(this.root, target.slice('{root}'.length)));
        if (found) return found;
      }
    }
    return undefined;
  }

  private asCompiler(specifier: string, from: string): string | undefined {
    const options: ts.CompilerOptions = {
      ...this.optionsFor(from),
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      allowJs: true,
      resolveJsonModule: true,
      noDtsResolution: true,
    };
    const realpath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);
    const found = ts.resolveModuleName(specifier, from, options, {
      fileExists: this.fileExists,
      readFile: this.readFile,
      realpath,
    });
    return found.resolvedModule && resolve(found.resolvedModule.resolvedFileName);
  }
}
