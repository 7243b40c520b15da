// Makes the compiler programs for one package, before or after the change.
import { posix } from 'node:path';
import { folderLookup, getOrInsert, isBuildFolder, isInside, isTestSide } from '@oguard/util';
import ts from 'typescript';
import type { PackageEntries } from '../entries/entries.ts';
import { programOptions } from './options.ts';
import type { Workspace } from './workspace.ts';

/** Parsed files by path. Programs share those with equal text: the libraries, installed packages and unchanged source. */
export type Parsed = Map<string, ts.SourceFile[]>;

/** Code outside the package. Its first line may name the export condition that it is resolved under. */
export const consumerHeader = (view: string): string => (view === 'import' ? '' : `// resolved as: ${view}\n`);

const viewOf = (text: string): string => /^\/\/ resolved as: (\S+)/.exec(text)?.[1] ?? 'import';

const EXTENSION = /\.(d\.[cm]?ts|[cm]?[jt]sx?|json)$/;

/** One package in one state of the repository, and the programs over it. */
export class Side {
  readonly package: PackageEntries;
  /** The files that each file imports, as far as programs have resolved them. */
  private readonly imports = new Map<string, string[]>();
  private ambientFiles?: string[];

  constructor(
    readonly workspace: Workspace,
    readonly folder: string,
    private readonly parsed: Parsed,
  ) {
    this.package = workspace.package(folder);
  }

  /** Without `strictNullChecks`, the declarations that the package emits never infer null or undefined. */
  get infersNull(): boolean {
    const { strict, strictNullChecks } = this.workspace.optionsIn(this.folder);
    return strictNullChecks ?? strict ?? false;
  }

  /** Declaration files that nothing imports, but that declare globals or modules for the package. */
  get ambient(): string[] {
    if (this.ambientFiles) return this.ambientFiles;
    const { files } = this.workspace;
    const inside = [...files.paths].filter((path) => isInside(path, this.folder));
    const nested = inside.filter((path) => /\/(package|project)\.json$/.test(path)).map((path) => posix.dirname(path));
    const ownerOf = folderLookup([this.folder, ...nested].map((folder) => [folder, folder]));
    const paths = inside.filter((path) => {
      const inner = path.endsWith('.d.ts') && ownerOf(path) === this.folder && posix.relative(this.folder, path);
      return inner && !isTestSide(inner) && !isBuildFolder(inner.replace(/^src\/.*/, ''));
    });
    const texts = files.read(paths);
    this.ambientFiles = paths
      .filter((_, index) => /^declare (global|module)\b/m.test(texts[index]!) || !/^(import|export)\b/m.test(texts[index]!))
      .map((path) => this.workspace.absolute(path));
    return this.ambientFiles;
  }

  /** A program over some of the package's files, and over consumers of it, which are returned in order. */
  compile(roots: string[], consumers: string[] = []): { program: ts.Program; consumers: ts.SourceFile[] } {
    const { workspace } = this;
    const home = workspace.absolute(this.folder);
    const made = new Map(consumers.map((text, index) => [`${home}/__consumer${index}.ts`, text]));
    const asset = `${home}/__asset.d.ts`;
    const options = programOptions(workspace, this.folder);
    const host: ts.CompilerHost = {
      ...workspace.disk,
      getCurrentDirectory: () => home,
      getDefaultLibFileName: ts.getDefaultLibFilePath,
      getCanonicalFileName: (name) => name,
      useCaseSensitiveFileNames: () => true,
      getNewLine: () => '\n',
      writeFile: () => undefined,
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
      getSourceFile: (path, settings) => {
        const text = path === asset ? 'export {};' : made.get(path);
        return text === undefined ? this.parse(path, settings) : ts.createSourceFile(path, text, settings);
      },
      resolveModuleNameLiterals: (literals, from, _reference, _options, file) => {
        const targets = literals.map((literal) => {
          if (!made.has(from)) return workspace.resolve(literal.text, from, ts.getModeForUsageLocation(file, literal, options));
          const entry = this.package.entries.find((each) => each.kind === 'asset' && each.specifier === literal.text);
          return entry ? asset : workspace.entrySource(this.folder, literal.text, viewOf(file.text));
        });
        this.imports.set(
          from,
          targets.filter((target) => target !== undefined),
        );
        return targets.map((target) => {
          const extension = EXTENSION.exec(target ?? '')?.[0];
          return { resolvedModule: extension === undefined ? undefined : { resolvedFileName: target!, extension } };
        });
      },
    };
    const program = ts.createProgram([...roots, ...this.ambient, ...made.keys()], options, host);
    return { program, consumers: [...made.keys()].map((path) => program.getSourceFile(path)!) };
  }

  /** The repository's own files that a source reaches in a program. */
  reach(program: ts.Program, source: string): ts.SourceFile[] {
    const reached = new Set([source, ...this.ambient]);
    for (const path of reached) {
      const referenced = program
        .getSourceFile(path)
        ?.referencedFiles.map(({ fileName }) => ts.resolveTripleslashReference(fileName, path));
      for (const next of [...(this.imports.get(path) ?? []), ...(referenced ?? [])])
        if (this.workspace.own(next) !== undefined) reached.add(next);
    }
    return [...reached].flatMap((path) => program.getSourceFile(path) ?? []);
  }

  importsOf(file: ts.SourceFile): string[] {
    return this.imports.get(file.fileName) ?? [];
  }

  private parse(path: string, settings: ts.ScriptTarget | ts.CreateSourceFileOptions): ts.SourceFile | undefined {
    const versions = getOrInsert(this.parsed, path, () => []);
    if (versions[0] && this.workspace.own(path) === undefined) return versions[0];
    const text = this.workspace.disk.readFile(path);
    if (text === undefined) return undefined;
    if (!versions.some((file) => file.text === text)) versions.push(ts.createSourceFile(path, text, settings));
    return versions.find((file) => file.text === text);
  }
}
