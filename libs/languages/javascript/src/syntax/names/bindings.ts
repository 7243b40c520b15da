// The names that statements declare, and the chains of names that expressions spell.
import { child, children, type Node } from '../parse.ts';
import { isErased } from '../views.ts';
import { COMMON_EXPORTS, type Use } from './parts.ts';

const WRAPPERS = new Set([
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSInstantiationExpression',
  'TSTypeAssertion',
  'ChainExpression',
]);

/** An expression without `as`, `satisfies` and their like. */
export function unwrapped(written: Node | undefined): Node | undefined {
  let node = written;
  while (node && WRAPPERS.has(node.type)) node = node.expression as Node;
  return node;
}

export function namesInPattern(pattern: Node | undefined): string[] {
  if (!pattern) return [];
  if (pattern.type === 'Identifier') return [pattern.name as string];
  const inner = ['left', 'argument', 'parameter', 'value'].map((field) => child(pattern, field));
  return [...inner, ...children(pattern, 'properties'), ...children(pattern, 'elements')].flatMap(namesInPattern);
}

/** The values that a statement declares. */
export function namesDeclaredBy(statement: Node): string[] {
  const node = child(statement, 'declaration') ?? statement;
  if (node.type === 'VariableDeclaration')
    return isErased(node) ? [] : children(node, 'declarations').flatMap((each) => namesInPattern(child(each, 'id')));
  if (node.type === 'ImportDeclaration')
    return children(node, 'specifiers').flatMap((each) => namesInPattern(child(each, 'local')));
  return node.type.endsWith('Declaration') && !isErased(node) ? namesInPattern(child(node, 'id')) : [];
}

/** The text of a string that has no variable part. */
export function fixedText(node: Node | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  const quasis = node?.type === 'TemplateLiteral' ? children(node, 'quasis') : [];
  return quasis.length === 1 ? (quasis[0]!.value as { cooked: string }).cooked : undefined;
}

/** The name of a property, of a class's member, or of what a member expression takes. Undefined if it is computed. */
export function keyOf(node: Node): string | undefined {
  const key = unwrapped(child(node, 'property') ?? child(node, 'key'));
  if (key?.type === 'Literal') return String(key.value);
  if (node.computed) return fixedText(key);
  return key?.type === 'PrivateIdentifier' ? `#${key.name as string}` : (key?.name as string | undefined);
}

export const isRequire = (node: Node | undefined): boolean =>
  node?.type === 'CallExpression' && child(node, 'callee')!.name === 'require';

/** For `a.b.c`, the expression `a` and the keys `b` and `c`. */
export function splitChain(written: Node | undefined): { root: Node | undefined; keys: string[] } {
  const keys: string[] = [];
  let root = unwrapped(written);
  while (root?.type === 'MemberExpression') {
    const key = keyOf(root);
    if (key === undefined) break;
    keys.unshift(key);
    root = unwrapped(root.object as Node);
  }
  return { root, keys };
}

/** What an expression names, if it is no more than a name or a `require` with properties. */
export function useOf(node: Node | undefined): Use | undefined {
  const { root, keys } = splitChain(node);
  if (root?.type === 'Identifier')
    return { path: root.name === 'module' && keys[0] === COMMON_EXPORTS ? keys : [root.name as string, ...keys] };
  const from = isRequire(root) ? fixedText(children(root, 'arguments')[0]) : undefined;
  return from === undefined ? undefined : { from, path: keys };
}

/** Each name that a pattern takes from a value, with its key. Undefined unless every one is a plain property. */
export function plainPicks(pattern: Node | undefined): [local: string, key: string][] | undefined {
  if (pattern?.type !== 'ObjectPattern') return undefined;
  const picks = children(pattern, 'properties').map((each) => [child(each, 'value')?.name, keyOf(each)]);
  return picks.flat().includes(undefined) ? undefined : (picks as [string, string][]);
}

/** Calls `visit` with each node directly below one, and the name of the field that holds it. */
export function eachChild(node: Node, visit: (inner: Node, field: string) => void): void {
  for (const field in node) {
    const value = node[field];
    if (typeof value !== 'object' || value === null) continue;
    if (Array.isArray(value)) {
      for (const item of value as (Node | null)[]) if (item) visit(item, field);
    } else if ('type' in value) visit(value as Node, field);
  }
}
