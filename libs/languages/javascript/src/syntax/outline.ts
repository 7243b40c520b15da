// Digests a JavaScript file's code, symbols and exports, so that two versions can be compared.
import { digest, groupBy, isTypeScript } from '@oguard/util';
import { bodiesOf, type Body } from './bodies.ts';
import {
  child,
  children,
  dottedName,
  isComponent,
  isParsed,
  parseFile,
  statementStart,
  type Node,
  type Parsed,
} from './parse.ts';
import { codeDigest, declarationDigest, isErased, runtimeDigest } from './views.ts';

/** Digests by which two versions of a file are compared. */
export interface Outline {
  code: string;
  /** Empty when the file emits nothing. */
  runtime: string;
  declarations: string;
  /** The code without the tests, in a file that holds both. */
  shipped?: string;
  barrel?: boolean;
  unparsed?: boolean;
  symbols: Record<string, string>;
  exports: Record<string, string>;
  bodies?: Body;
  /** By a digest of each statement's text, so that the next version digests only the statements that differ. */
  statements?: Record<string, Statement>;
  error?: Parsed['error'];
}

interface Statement extends Pick<Outline, 'code' | 'runtime' | 'declarations'> {
  symbols: [name: string, code: string][];
  shapes: [name: string, declaration: string][];
  /** The names in what `declarations` covers, with a space between them. */
  mentions: string;
  /** For a function or a variable that is not exported: the names that it declares. */
  locals?: string[] | undefined;
}

// Comments that a compiler, runner, bundler or linter acts on.
const PRAGMA =
  /@(ts-|vitest-|jest-|jsx|vite-|flow|module-tag|internal|private)|[@#]__[A-Z_]+__|<(reference|amd)|\b(eslint|oxlint|biome-ignore|webpack[A-Z])|\b(istanbul|[cv]8) ignore/;

export function outlineJavaScript(path: string, text: string, earlier?: Outline): Outline {
  const parsed = parseFile(path, text);
  const whole = digest(text);
  if (parsed.error || isComponent(path) || !isParsed(text)) {
    return {
      code: whole,
      runtime: whole,
      declarations: whole,
      symbols: {},
      exports: {},
      ...(isParsed(text) ? {} : { unparsed: true }),
      error: isComponent(path) ? undefined : parsed.error,
    };
  }
  const program = parsed.result.program as unknown as Node;
  const body = children(program, 'body');
  const lines = text.split('\n');
  // A pragma applies to the line after it, so it changes when it moves.
  const pragmas = parsed.result.comments
    .filter((comment) => PRAGMA.test(comment.value))
    .map((comment) => [comment.value.trim(), lines[parsed.lineAt(comment.end)]?.trim()]);
  const statements: Record<string, Statement> = {};
  const parts = body.map((node) => {
    const name = short(digest(text.slice(statementStart(node), node.end), node.directive));
    return (statements[name] ??= earlier?.statements?.[name] ?? describeStatement(node));
  });
  const joined = (view: 'code' | 'runtime' | 'declarations'): string => parts.map((part) => part[view]).join('');
  const symbols: Record<string, string> = Object.create(null) as Record<string, string>;
  for (const [name, code] of parts.flatMap((part) => part.symbols)) symbols[name] = (symbols[name] ?? '') + code;
  return {
    code: digest(joined('code'), pragmas, child(program, 'hashbang')?.value),
    runtime: /\.d\.[cm]?ts$/.test(path) || joined('runtime') === '' ? '' : digest(joined('runtime')),
    // JavaScript's types come from its comments and its bodies.
    declarations: isTypeScript(path)
      ? digest(
          (hidesLocals(path, body) ? seenFromOutside(parts) : parts).map((part) => part.declarations).join(''),
          pragmas.filter(([comment]) => /<reference|@internal|@private/.test(comment!)),
        )
      : whole,
    barrel: body.every((statement) => statement.type.startsWith('Export') && statement.source),
    symbols,
    bodies: bodiesOf(parsed, (comment) => PRAGMA.test(comment)),
    statements,
    exports: exportsOf(
      parsed,
      body,
      parts.flatMap((part) => part.shapes),
    ),
  };
}

const short = (whole: string): string => whole.slice(0, 16);

/** A script's names are global, and a declaration file exports all of its own. */
const hidesLocals = (path: string, body: Node[]): boolean =>
  !/\.d\.([cm]|.*\.)?ts$/.test(path) && body.some(({ type }) => /^(Import|Export)\w*Declaration$/.test(type));

/** Other files can see a module's own function or variable only through a statement that names it outside a hidden body. */
function seenFromOutside(parts: Statement[]): Statement[] {
  const byName = groupBy(
    parts.flatMap((part) => (part.locals ?? []).map((name) => ({ name, part }))),
    ({ name }) => name,
  );
  const seen = new Set(parts.filter(({ locals }) => !locals));
  for (const { mentions } of seen)
    for (const name of mentions.split(' ')) for (const { part } of byName.get(name) ?? []) seen.add(part);
  return parts.filter((part) => seen.has(part));
}

function describeStatement(node: Node): Statement {
  const declared = declarationsIn(node);
  const names = new Set<string>();
  const isLocal = /^(Function|Variable)Declaration$/.test(node.type) && declared.every(([name]) => /^[\w$]+$/.test(name));
  return {
    code: short(codeDigest(node)),
    runtime: isErased(node) ? '' : short(runtimeDigest(node)),
    declarations: short(declarationDigest(node, names)),
    mentions: [...names].join(' '),
    locals: isLocal ? declared.map(([name]) => name) : undefined,
    symbols: declared.flatMap(membersOf).map(([name, member]) => [name, short(codeDigest(member))]),
    shapes: declared.map(([name, declaration]) => [name, short(declarationDigest(declaration))]),
  };
}

export function declarationsIn(statement: Node): [string, Node][] {
  const node = child(statement, 'declaration') ?? statement;
  if (node.type === 'VariableDeclaration')
    return children(node, 'declarations').map((each) => [dottedName(child(each, 'id')) || '(pattern)', each]);
  const assigned = dottedName(child(child(node, 'expression'), 'left'));
  const name = dottedName(child(node, 'id')) || assigned || (statement.type === 'ExportDefaultDeclaration' ? 'default' : '');
  return name ? [[name, node]] : [];
}

export function membersOf([name, node]: [string, Node]): [string, unknown][] {
  if (node.type !== 'ClassDeclaration') return [[name, node]];
  const members = children(child(node, 'body'), 'body').map((member): [string, Node] => [
    `${name}.${dottedName(child(member, 'key')) || 'static'}`,
    member,
  ]);
  return [[name, { ...node, body: undefined }], ...members];
}

function exportsOf(parsed: Parsed, body: Node[], shapes: Statement['shapes']): Record<string, string> {
  const byName = groupBy(shapes, ([name]) => name);
  const shapeOf = (local: string): string => (byName.get(local) ?? []).map(([, shape]) => shape).join('');
  const entries = parsed.result.module.staticExports.flatMap((statement) => statement.entries);
  const modern = entries.map(({ exportName, localName, moduleRequest }) => [
    exportName.name ?? (moduleRequest ? `* from ${moduleRequest.value}` : 'default'),
    shapeOf(localName.name ?? 'default'),
  ]);
  const common = body.flatMap((statement) => {
    const target = dottedName(child(child(statement, 'expression'), 'left'));
    const one = /^(?:module\.)?exports\.(\w+)$/.exec(target)?.[1];
    const all =
      target === 'module.exports'
        ? children(child(child(statement, 'expression'), 'right'), 'properties').map((property) =>
            dottedName(child(property, 'key')),
          )
        : [];
    return (one ? [one] : all).map((name) => [name, '']);
  });
  return Object.fromEntries([...modern, ...common]) as Record<string, string>;
}
