// Questions about a node that several kinds of shortcut ask.
import type { Constant } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { bare, isFunction, Scope } from '../scope.ts';

/** A node's ancestors, the nearest last. */
export type Path = readonly Node[];

const scopes = new WeakMap<Node, Scope>();

/** What the names mean below the last node of a path. */
export function scopeAt(path: Path): Scope {
  let scope: Scope | undefined;
  for (const node of path.filter((each) => /^(Program|BlockStatement)$/.test(each.type) || isFunction(each))) {
    scope = scopes.get(node) ?? new Scope(node, scope);
    scopes.set(node, scope);
  }
  return scope!;
}

export const statementsOf = (node: Node | undefined): Node[] =>
  node?.type === 'BlockStatement' ? children(node, 'body') : node ? [node] : [];

/** A string or a number, as it is written. */
export function literalOf(written: Node | undefined): Constant | undefined {
  const node = bare(written);
  if (node?.type === 'UnaryExpression' && node.operator === '-') {
    const value = literalOf(child(node, 'argument'));
    return typeof value === 'number' ? -value : undefined;
  }
  if (node?.type === 'TemplateLiteral' && children(node, 'expressions').length === 0)
    return (children(node, 'quasis')[0]!.value as { cooked: string }).cooked;
  return node?.type === 'Literal' && (typeof node.value === 'string' || typeof node.value === 'number') ? node.value : undefined;
}

/**
 * The strings and numbers of a constant. Undefined if anything in it is computed. No node at all is `undefined`, a constant.
 * `named` has the variables that are known to hold one.
 */
export function constantsOf(written: Node | undefined, named?: ReadonlyMap<string, Constant[]>): Constant[] | undefined {
  const node = bare(written);
  if (node?.type === 'Identifier' && named?.has(dottedName(node))) return named.get(dottedName(node));
  const literal = literalOf(node);
  if (literal !== undefined) return [literal];
  if (!node || node.type === 'Literal' || (node.type === 'Identifier' && /^(undefined|NaN)$/.test(dottedName(node)))) return [];
  const parts = partsOfValue(node)?.map((part) => constantsOf(part, named));
  return parts?.every((part) => part !== undefined) ? parts.flat() : undefined;
}

function partsOfValue(node: Node): Node[] | undefined {
  if (node.type === 'ArrayExpression') return children(node, 'elements');
  if (node.type === 'ObjectExpression') return children(node, 'properties').map((each) => child(each, 'value') ?? each);
  if (node.operator === 'void') return [child(node, 'argument')!];
  const isWrapper = /^(Promise\.resolve|Object\.(freeze|create)|Map|Set)$/.test(dottedName(child(node, 'callee')));
  return isWrapper ? children(node, 'arguments') : undefined;
}

/** How often each name is written below a node, other than as the name of a property. */
export function namesIn(root: unknown): Map<string, number> {
  const counts = new Map<string, number>();
  const properties = new Set<unknown>();
  walk(root, (node) => {
    if (!node.computed && !node.shorthand) properties.add(node.property ?? node.key);
    if (node.type === 'Identifier' && !properties.has(node))
      counts.set(node.name as string, (counts.get(node.name as string) ?? 0) + 1);
  });
  return counts;
}

/** `holder` is the function's parent. Undefined for a callback. */
export function nameOfFunction(fn: Node, holder: Node | undefined): string | undefined {
  const named = child(fn, 'id') ?? child(holder, 'key') ?? child(holder, 'id') ?? child(holder, 'left');
  if (holder?.type === 'AssignmentPattern') return undefined;
  return dottedName(named).split('.').at(-1) || undefined;
}

export const functionAround = (path: Path): Node | undefined => path.findLast(isFunction);

export function callsIn(root: unknown): string[] {
  const calls: string[] = [];
  walk(root, (node) => {
    if (node.type === 'ImportExpression') calls.push('import');
    if (node.type === 'CallExpression' || node.type === 'NewExpression') calls.push(dottedName(child(node, 'callee')));
  });
  return calls;
}
