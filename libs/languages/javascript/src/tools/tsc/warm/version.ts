import type TypeScript from 'typescript';
import { memoize } from '@oguard/util';
import type { Files } from './files.ts';
import { ts } from './typescript.ts';

/** Every version of the compiler has these, and its own incremental builds use them, but its types leave them out. */
type Source = TypeScript.SourceFile & {
  imports: TypeScript.StringLiteralLike[];
  redirectInfo?: { unredirected: TypeScript.SourceFile };
};
type ForcedEmit = (
  ...given: [...Required<Parameters<TypeScript.Program['emit']>>, forceDeclarations: boolean]
) => TypeScript.EmitResult;

/** Such a comment takes the declaration after it out of a package's API. */
const MARKED_PRIVATE = /@(internal|private)\b[^]*?\n\s*[^\s/*].*/g;
const DECLARATION_FILE = /\.d\.[cm]?ts$/;

/** The code of one tsconfig at one moment. */
export class Version {
  readonly program: TypeScript.Program;
  readonly sources: ReadonlyMap<string, TypeScript.SourceFile>;
  private importers: Map<string, string[]> | undefined;

  /** What other files can see of a file, with its inferred types. Where no declarations can be made, that is all of it. */
  readonly signatureOf = memoize((path: string): string => {
    const { text } = this.sources.get(path)!;
    const isStripped = this.program.getCompilerOptions().stripInternal && text.includes('@internal');
    const made = isStripped ? undefined : this.emitDeclarations(path);
    return made?.text !== undefined && made.isSound
      ? [normalised(made.text), ...(text.match(MARKED_PRIVATE) ?? [])].join('\n')
      : text;
  });

  /**
   * Files that are as they were in `earlier` are not parsed again. With `keepsImports` they are not resolved again either,
   * and `earlier` must have seen the same files.
   */
  constructor(config: TypeScript.ParsedCommandLine, files: Files, earlier?: Version, keepsImports = false) {
    const { options, fileNames, projectReferences } = config;
    // The program keeps its host, which must not keep every earlier version alive.
    let parsed = earlier?.sources;
    const host: TypeScript.CompilerHost = {
      ...ts.createCompilerHost(options),
      ...files,
      jsDocParsingMode: ts.JSDocParsingMode?.ParseForTypeErrors,
      writeFile() {},
      getSourceFile(path, how) {
        const text = files.textOf(path);
        const known = asParsed(parsed?.get(path));
        const format = typeof how === 'object' ? how.impliedNodeFormat : undefined;
        if (known && known.text === text && known.impliedNodeFormat === format) return known;
        return text === undefined ? undefined : ts.createSourceFile(path, text, how);
      },
    };
    this.program = ts.createProgram({
      rootNames: fileNames,
      options,
      projectReferences,
      host,
      oldProgram: keepsImports ? earlier?.program : undefined,
    });
    parsed = earlier = undefined;
    this.sources = new Map(this.program.getSourceFiles().map((source) => [source.fileName, source]));
    if (options.noUnusedLocals) this.sources.forEach(forgetUsesOfPrivates);
  }

  textOf(path: string): string | undefined {
    return this.sources.get(path)?.text;
  }

  /** The files that declare something which others can use without importing it, in the order in which those are merged. */
  globalFiles(): string[] {
    return [...this.sources.values()].filter(declaresGlobals).map(({ fileName }) => fileName);
  }

  /** The given files, and all that import them, however indirectly. */
  withImporters(paths: string[]): Set<string> {
    const found = new Set(paths);
    for (const path of found)
      for (const importer of (this.importers ??= this.findImporters()).get(path) ?? []) found.add(importer);
    return found;
  }

  /** The `.d.ts` of one file, whether or not the config asks for it. Nothing is written. */
  emitDeclarations(path: string): { text: string | undefined; isSound: boolean } {
    const source = this.sources.get(path)!;
    let text: string | undefined;
    if (source.isDeclarationFile || this.program.getCompilerOptions().outFile) return { text, isSound: false };
    const keep = (name: string, content: string): void => {
      if (DECLARATION_FILE.test(name)) text = content;
    };
    const emit = this.program.emit.bind(this.program) as ForcedEmit;
    const { diagnostics } = withoutChecking(this.program, () => emit(source, keep, undefined!, true, undefined!, true));
    return { text, isSound: diagnostics.length === 0 };
  }

  private findImporters(): Map<string, string[]> {
    const checker = this.program.getTypeChecker();
    const importers = new Map<string, string[]>();
    for (const source of this.sources.values() as Iterable<Source>)
      for (const specifier of source.imports)
        for (const declaration of checker.getSymbolAtLocation(specifier)?.declarations ?? []) {
          const { fileName } = declaration.getSourceFile();
          if (!importers.has(fileName)) importers.set(fileName, []);
          importers.get(fileName)!.push(source.fileName);
        }
    return importers;
  }
}

/** Up to version 5.5, the compiler checks a whole file before it makes its declarations. That version can be told not to. */
function withoutChecking<Made>(program: TypeScript.Program, make: () => Made): Made {
  if ((ts.versionMajorMinor as string) !== '5.5') return make();
  const options = program.getCompilerOptions();
  const { noCheck } = options;
  options.noCheck = true;
  try {
    return make();
  } finally {
    options.noCheck = noCheck;
  }
}

/** The compiler has one copy of a package stand in for another of the same version, and keeps the other's own file in it. */
const asParsed = (source: TypeScript.SourceFile | undefined): TypeScript.SourceFile | undefined =>
  (source as Source | undefined)?.redirectInfo?.unredirected ?? source;

/** A checker notes on the parsed file itself that a private member is used, and another file may be the one that uses it. */
function forgetUsesOfPrivates(source: TypeScript.SourceFile): void {
  if (source.isDeclarationFile) return;
  for (const { members } of source.statements.filter(ts.isClassDeclaration))
    for (const member of members.flatMap((each): readonly TypeScript.Node[] =>
      ts.isConstructorDeclaration(each) ? each.parameters : [each],
    )) {
      const { symbol } = member as { symbol?: { isReferenced?: number | undefined } };
      if (symbol?.isReferenced) symbol.isReferenced = undefined;
    }
}

function declaresGlobals(source: TypeScript.SourceFile): boolean {
  if (!ts.isExternalModule(source)) return !source.fileName.endsWith('.json');
  return source.statements.some(
    (statement) =>
      ts.isNamespaceExportDeclaration(statement) ||
      (ts.isModuleDeclaration(statement) &&
        (ts.isStringLiteral(statement.name) || (statement.flags & ts.NodeFlags.GlobalAugmentation) !== 0)),
  );
}

/** Without comments, and with each union in one order: the compiler lists the members as it happened to meet them. */
function normalised(declarations: string): string {
  const source = ts.createSourceFile('module.d.ts', declarations, ts.ScriptTarget.Latest);
  const printer = ts.createPrinter({ removeComments: true });
  const textOf = (node: TypeScript.Node): string => printer.printNode(ts.EmitHint.Unspecified, node, source);
  const sortUnions: TypeScript.TransformerFactory<TypeScript.SourceFile> = (context) => {
    const visit = (given: TypeScript.Node): TypeScript.Node => {
      const node = ts.visitEachChild(given, visit, context);
      if (!ts.isUnionTypeNode(node)) return node;
      const members = node.types.map((type) => ({ type, text: textOf(type) })).toSorted((a, b) => (a.text < b.text ? -1 : 1));
      return ts.factory.createUnionTypeNode(members.map(({ type }) => type));
    };
    return (file) => visit(file) as TypeScript.SourceFile;
  };
  return printer.printFile(ts.transform(source, [sortUnions]).transformed[0]!);
}
