import { createRequire } from 'node:module';
import { isTypeScript } from '@oguard/model';
import type * as Oxc from 'oxc-parser';

export interface Node {
  type: string;
  start: number;
  end: number;
  [field: string]: unknown;
}

export interface Parsed {
  result: Oxc.ParseResult;
  source: string;
  error?: { line: number; message: string };
  lineAt(this: void, offset: number): number;
}

export const isComponent = (path: string): boolean => /\.(vue|svelte|astro)$/.test(path);

let oxc: typeof Oxc | undefined;

let last: { path: string; text: string; parsed: Parsed } | undefined;

/** A changed file is read for its imports, its outline and its comments in turn. */
export function parseFile(path: string, text: string): Parsed {
  if (last?.path !== path || last.text !== text) last = { path, text, parsed: parse(path, text) };
  return last.parsed;
}

function parse(path: string, text: string): Parsed {
  // Loaded on first use: a check that finds nothing changed parses nothing.
  oxc ??= createRequire(import.meta.filename)('oxc-parser') as typeof Oxc;
  const source = isComponent(path) ? scriptBlocks(text) : text;
  const lang = /\.d\.[cm]?ts$/.test(path)
    ? 'dts'
    : path.endsWith('.tsx')
      ? 'tsx'
      : isTypeScript(path) || isComponent(path)
        ? 'ts'
        : 'jsx';
  const parseAs = (sourceType: 'unambiguous' | 'commonjs'): Oxc.ParseResult =>
    oxc!.parseSync(path, source, { lang, sourceType, preserveParens: false });
  const firstError = (result: Oxc.ParseResult): Oxc.OxcError | undefined =>
    result.errors.find((error) => String(error.severity) === 'Error');
  let result = parseAs('unambiguous');
  // CommonJS allows a `return` at the top.
  if (firstError(result) && lang === 'jsx') result = [parseAs('commonjs')].find((retry) => !firstError(retry)) ?? result;

  let starts: number[] | undefined;
  const lineAt = (offset: number): number => {
    starts ??= [0, ...Array.from(source.matchAll(/\n/g), (match) => match.index + 1)];
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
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
    for (const inner of Object.values(value).toReversed()) if (typeof inner === 'object') stack.push(inner);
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
