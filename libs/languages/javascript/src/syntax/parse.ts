import { createRequire } from 'node:module';
import { vendoredDir } from '@oguard/os';
import { isTypeScript, lineFinder } from '@oguard/util';
import type * as Oxc from 'oxc-parser';
import { excessIn } from './limits.ts';

export interface Node {
  type: string;
  start: number;
  end: number;
  [field: string]: unknown;
}

export interface Parsed {
  result: Oxc.ParseResult;
  source: string;
  /** `excess` marks a file that was not parsed at all. */
  error?: { line: number; message: string; excess?: true };
  lineAt(this: void, offset: number): number;
}

export const isComponent = (path: string): boolean => /\.(vue|svelte|astro)$/.test(path);

/** A syntax tree takes some hundred times the memory of its text. */
const LARGEST_PARSED = 4 << 20;

/** Otherwise the file is too large, or is a link, and its tree is empty. */
export const isParsed = (text: string): boolean => text.length <= LARGEST_PARSED && !text.startsWith('\0');

let oxc: typeof Oxc | undefined;

/** Besides the last file, up to this many are kept, while their texts together are no longer than this. */
const KEPT = { files: 3, length: 400_000 };

let latest: { path: string; text: string; parsed: Parsed }[] = [];

/** Both versions of a changed file are read for their imports, outline, names and shortcuts in turn. */
export function parseFile(path: string, text: string): Parsed {
  const found = latest.find((each) => each.path === path && each.text === text) ?? { path, text, parsed: parse(path, text) };
  let length = 0;
  const others = latest.filter((each) => each !== found && (length += each.text.length) <= KEPT.length);
  latest = [found, ...others.slice(0, KEPT.files)];
  return found.parsed;
}

function parse(path: string, text: string): Parsed {
  // Loaded on first use: a check that finds nothing changed parses nothing.
  oxc ??= createRequire(import.meta.filename)(vendoredDir('oxc-parser')) as typeof Oxc;
  const source = !isParsed(text) ? '' : isComponent(path) ? scriptBlocks(text) : text;
  const lang = /\.d\.[cm]?ts$/.test(path)
    ? 'dts'
    : path.endsWith('.tsx')
      ? 'tsx'
      : isTypeScript(path) || isComponent(path)
        ? 'ts'
        : 'jsx';
  const lineAt = lineFinder(source, /\n/g);
  const excess = excessIn(source, lang);
  if (excess)
    return {
      result: oxc.parseSync(path, ''),
      source,
      lineAt,
      error: { line: lineAt(excess.offset), message: excess.message, excess: true },
    };
  const parseAs = (sourceType: 'unambiguous' | 'commonjs'): Oxc.ParseResult =>
    oxc!.parseSync(path, source, { lang, sourceType, preserveParens: false });
  const firstError = (result: Oxc.ParseResult): Oxc.OxcError | undefined =>
    result.errors.find((error) => String(error.severity) === 'Error');
  let result = parseAs('unambiguous');
  // CommonJS allows a `return` at the top.
  if (firstError(result) && lang === 'jsx') result = [parseAs('commonjs')].find((retry) => !firstError(retry)) ?? result;
  const error = firstError(result);
  return { result, source, lineAt, error: error && { line: lineAt(error.labels[0]?.start ?? 0), message: error.message } };
}

/** A component's scripts, on the lines where they stand. */
function scriptBlocks(text: string): string {
  let code = '';
  let done = 0;
  for (const match of text.matchAll(/(<script\b(?:"[^"]*"|[^">])*>)([^]*?)<\/script>|^(---\r?\n)([^]*?)\n---/g)) {
    const start = match.index + (match[1] ?? match[3]!).length;
    const body = match[2] ?? match[4]!;
    code += text.slice(done, start).replace(/[^\n]/g, '') + body;
    done = start + body.length;
  }
  return code;
}

export const isNode = (value: unknown): value is Node =>
  typeof value === 'object' && value !== null && typeof (value as Node).type === 'string';

export const child = (node: Node | undefined, field: string): Node | undefined =>
  isNode(node?.[field]) ? node[field] : undefined;

export const children = (node: Node | undefined, field: string): Node[] => ((node?.[field] ?? []) as unknown[]).filter(isNode);

/** Visits a node and all below it, except below a node for which the visitor returns false. */
export function walk(root: unknown, visit: (node: Node) => boolean | void): void {
  const stack = [root];
  while (stack.length > 0) {
    const value = stack.pop();
    if (typeof value !== 'object' || value === null || (isNode(value) && visit(value) === false)) continue;
    const inner: unknown[] = Array.isArray(value) ? value : Object.values(value);
    for (let index = inner.length - 1; index >= 0; index--) if (typeof inner[index] === 'object') stack.push(inner[index]);
  }
}

/** `a.b.c` for a chain of names; a call in the chain is looked through. */
export function dottedName(node: Node | undefined): string {
  if (node?.type === 'MetaProperty') return 'import.meta';
  if (node?.type === 'MemberExpression') return `${dottedName(child(node, 'object'))}.${dottedName(child(node, 'property'))}`;
  if (node?.type === 'CallExpression') return `${dottedName(child(node, 'callee'))}()`;
  if (node?.type === 'TaggedTemplateExpression') return `${dottedName(child(node, 'tag'))}()`;
  return typeof node?.name === 'string' ? node.name : typeof node?.value === 'string' ? node.value : '';
}

/** The decorators of a class may stand before its `export`, where the statement's own span begins. */
export const statementStart = (statement: Node): number =>
  Math.min(statement.start, ...children(child(statement, 'declaration') ?? statement, 'decorators').map(({ start }) => start));
