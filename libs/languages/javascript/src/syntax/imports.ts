// Lists what a JavaScript file imports, and the other ways in which it may reach files.
import type { Opacity } from '@oguard/common';
import { isToolConfig, unique } from '@oguard/util';
import { child, children, dottedName, isComponent, parseFile, walk, type Node, type Parsed } from './parse.ts';
import { possibleImportsIn, type PossibleImport } from './possible-imports.ts';

export interface Import {
  specifier: string;
  line: number;
  /** `prefix`: the fixed start of a computed path. `optional`: a path that need not name a module. */
  kind?: 'reexport' | 'prefix' | 'optional';
}

/** What the index keeps of one file. */
export interface Scan {
  imports: Import[];
  /** What looks like an import, in a form that only dependency-cruiser reads. */
  possible?: PossibleImport[];
  /** How it can reach files that it does not import. */
  opaque?: Opacity;
  /** Names of prose files in its strings; a bare extension stands for all. */
  prose?: string[];
  /** Paths into a build folder that its strings name. */
  built?: string[];
  /** Paths outside its folder that it names, if it is a tool's config or can read files. */
  hints?: string[];
  /** The environment variables that it names. */
  variables?: string[];
  error?: { line: number; message: string };
}

const FILE_SYSTEM =
  /^(node:)?(fs(\/promises)?|(?<=:)sqlite|bun:(sqlite|ffi)|fs-extra|graceful-fs|glob|globby|fast-glob|tinyglobby)$/;
const PROCESSES = /^(node:)?(child_process|worker_threads|cluster|execa|tinyexec|nano-spawn|zx|cross-spawn|shelljs|bun)$/;
// The module record has static imports only. Walking the tree for the rest costs more, so it is done on a sign of them.
const NEEDS_WALK =
  /\b(require|createRequire)\b|\bimport\s*\(|import\.meta\.|\b(vi|vitest|jest|mock)\s*\.\s*\w*([mM]ock|Actual|[mM]odule)|export\s*(type\s*)?\{\s*\}\s*from/;
/** Whatever loads a module has one of these in its text. */
const LOADING_WORDS = ['require', 'createRequire', 'import', 'export', 'URL', 'vi', 'vitest', 'jest', 'mock'];
const LOADS = /^(require|module\.require|createRequire\(\)|(vi|vitest|jest)\.(import|require)(Actual|Mock))$/;
const NAMES =
  /^(require\.resolve|import\.meta\.resolve|URL|mock\.module|(vi|vitest|jest)\.(mock|doMock|unstable_mockModule|createMockFromModule))$/;

const PROSE = /((?:(?<![\w-])[\w-]*)?\.(?:mdx?|markdown|rst|adoc)|LICEN[CS]E)(?=['"`]|\$\/)/g;

/** Finds imports in text that has no syntax tree. */
export const IMPORT_IN_TEXT = /\b(?:from|import|require)\s*(?:\(\s*)?['"]([^'"\n]{1,300})['"]/g;

export function scanJavaScript(path: string, text: string): Scan {
  const parsed = parseFile(path, text);
  const { source, lineAt, error } = parsed;
  const scan: Scan = { imports: [] };
  if (error) {
    // A broken file has an empty tree, which must not read as "imports nothing".
    for (const match of source.matchAll(IMPORT_IN_TEXT)) scan.imports.push({ specifier: match[1]!, line: lineAt(match.index) });
    if (!isComponent(path)) scan.error = error;
  } else {
    addStaticImports(parsed, scan);
    if (NEEDS_WALK.test(source)) {
      const requires = Array.from(source.matchAll(/\b(\w+)\s*=\s*(?:\w+\.)?createRequire\(/g), (match) => match[1]!);
      const mayLoad = holderOf(source, [...LOADING_WORDS, ...requires]);
      walk(parsed.result.program, (node) => mayLoad(node) && addCalledImport(node, lineAt, requires, scan));
    }
  }
  for (const match of source.matchAll(/^\/\/\/\s*<reference\s+path=["']([^"']+)/gm)) {
    scan.imports.push({ specifier: `./${match[1]}`, line: lineAt(match.index), kind: 'optional' });
  }
  const possible = possibleImportsIn(source, lineAt, new Set(scan.imports.map(({ specifier }) => specifier)));
  if (possible.length > 0) scan.possible = possible;
  const loads = (pattern: RegExp): boolean =>
    scan.imports.some(({ specifier, kind }) => kind !== 'optional' && pattern.test(specifier));
  // A folder's path is taken in order to hand it to something that reads the folder.
  if (/\b(__dirname|import\.meta\.dirname)\b/.test(source)) scan.opaque ??= 'the file system';
  if (loads(FILE_SYSTEM) || /\b(toMatchFileSnapshot|getBuiltinModule)\b/.test(source)) scan.opaque = 'the file system';
  if (source.includes('Bun') || source.includes('import.meta.')) scan.opaque = throughBun(source) ?? scan.opaque;
  if (loads(PROCESSES)) scan.opaque = 'a child process';

  // The first test spares most files the slow second.
  const prose = /\.(md|markdown|rst|adoc)|LICEN/.test(source) ? Array.from(source.matchAll(PROSE), (match) => match[1]!) : [];
  if (/\b(readdir|opendir|glob|globby)(Sync)?\s*\(/.test(source)) prose.push('*');
  if (prose.length > 0) scan.prose = unique(prose);
  const built = scan.opaque
    ? (source.match(/(?<=['"`\s])[\w@./-]*\b(dist|build|out|lib)(\/[\w./-]*\.[cm]?js\b|(?=['"],\s*['"]))/g) ?? [])
    : [];
  const spawned = unique(built).filter(
    (named) => !scan.imports.some(({ specifier, kind }) => specifier === named && kind !== 'optional'),
  );
  if (spawned.length > 0) scan.built = spawned;
  if (isToolConfig(path)) scan.hints = pathsAbove(source);
  else if (scan.opaque) {
    const hints = pathsAbove(source).filter((hint) => !scan.imports.some(({ specifier }) => specifier === hint));
    if (hints.length > 0) scan.hints = hints;
  }
  return scan;
}

/** Bun's globals reach files and processes with no import. */
function throughBun(source: string): Opacity | undefined {
  if (/\bBun\s*\.\s*(spawn|\$)|=\s*Bun\b(?!\s*\.)/.test(source)) return 'a child process';
  const readsFiles = /\bBun\s*\.\s*(file|write|mmap|build|plugin|resolve|Glob|FileSystemRouter)|\bimport\.meta\.(dir|path)\b/;
  return readsFiles.test(source) ? 'the file system' : undefined;
}

const pathsAbove = (source: string): string[] =>
  unique(Array.from(source.matchAll(/['"`](?:<rootDir>\/|\$\{\w+\}\/)?(\.\.\/[^'"`$*\n]*)/g), (match) => match[1]!));

/** Tells the nodes whose text has one of the words, so that a walk can leave out the rest. */
function holderOf(source: string, words: string[]): (node: Node) => boolean {
  const offsets = Array.from(source.matchAll(new RegExp(`\\b(?:${words.join('|')})\\b`, 'g')), (match) => match.index);
  return (node) => {
    // Decorators may stand before the start of what they decorate.
    if (children(node, 'decorators').length > 0 || children(child(node, 'declaration'), 'decorators').length > 0) return true;
    let [low, high] = [0, offsets.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (offsets[middle]! < node.start) low = middle + 1;
      else high = middle;
    }
    return node.type === 'Program' || (offsets[low] ?? Infinity) < node.end;
  };
}

function addStaticImports({ result, lineAt }: Parsed, scan: Scan): void {
  for (const { moduleRequest, entries } of result.module.staticImports) {
    const builtInType =
      entries.length > 0 &&
      entries.every((entry) => entry.isType) &&
      (FILE_SYSTEM.test(moduleRequest.value) || PROCESSES.test(moduleRequest.value));
    if (!builtInType) scan.imports.push({ specifier: moduleRequest.value, line: lineAt(moduleRequest.start) });
  }
  const reexports = new Map(
    result.module.staticExports.flatMap(({ entries }) =>
      entries.flatMap(({ moduleRequest }) => (moduleRequest ? [[moduleRequest.value, moduleRequest.start] as const] : [])),
    ),
  );
  for (const [specifier, start] of reexports) scan.imports.push({ specifier, line: lineAt(start), kind: 'reexport' });
}

function addCalledImport(node: Node, lineAt: Parsed['lineAt'], requires: string[], scan: Scan): void {
  const add = (argument: Node | undefined, kind?: 'optional'): void => addPath(fixedStart(argument), kind);
  const addPath = ({ text, whole }: ReturnType<typeof fixedStart>, kind?: 'optional'): void => {
    const line = lineAt(node.start);
    if (whole) scan.imports.push({ specifier: text, line, kind });
    if (whole || kind) return;
    scan.opaque ??= 'a computed import';
    if (/^\.\.?\//.test(text)) scan.imports.push({ specifier: text, line, kind: 'prefix' });
  };
  if (node.type === 'ImportExpression' || node.type === 'TSImportType')
    add(child(node, 'source') ?? child(child(node, 'argument'), 'literal'));
  else if (node.type === 'TSExternalModuleReference') add(child(node, 'expression'));
  else if (node.type === 'ExportNamedDeclaration' && node.source && children(node, 'specifiers').length === 0)
    add(child(node, 'source'));
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return;

  const name = dottedName(child(node, 'callee'));
  const [first] = children(node, 'arguments');
  if (LOADS.test(name) || requires.includes(name)) add(first);
  else if (NAMES.test(name)) add(first, 'optional');
  else if (name === 'import.meta.glob' || name === 'require.context') {
    for (const pattern of first?.type === 'ArrayExpression' ? children(first, 'elements') : [first]) {
      addPath({ text: fixedStart(pattern).text.replace(/[*{[(].*/, ''), whole: false });
    }
  }
}

function fixedStart(node: Node | undefined): { text: string; whole: boolean } {
  if (node?.type === 'Literal' && typeof node.value === 'string') return { text: node.value, whole: true };
  if (node?.type === 'BinaryExpression') return { text: fixedStart(child(node, 'left')).text, whole: false };
  if (node?.type !== 'TemplateLiteral') return { text: '', whole: false };
  const quasis = children(node, 'quasis');
  return { text: (quasis[0]!.value as { cooked: string }).cooked, whole: quasis.length === 1 };
}
