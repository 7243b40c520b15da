// The ways in which code matches a value against a literal.
import type { Constant } from '@oguard/common';
import { child, children, dottedName, type Node } from '../parse.ts';
import { bare, type Scope } from '../scope.ts';
import { literalOf } from './nodes.ts';

export interface Comparison {
  subject: Node;
  literal: Constant;
  /** The literal is one short word that is looked for in the subject. */
  isWord?: boolean;
  /** Where the literal is written, if a constant's name stands for it here. */
  declared?: Node | undefined;
}

type Pattern = Record<'pattern' | 'flags', string>;

const EQUALS = /^[!=]==?$/;
const SEARCHES = /^(includes|startsWith|endsWith|indexOf|lastIndexOf|match|search)$/;
const PLAIN_PATTERN = /^([^\\^$.*+?()[\]{}|]|\\\W)+$/;
/** A longer list that has a name is data. */
const MOST_NAMED = 3;

export const methodOf = (node: Node | undefined): string =>
  node?.type === 'CallExpression' ? dottedName(child(child(node, 'callee'), 'property')) : '';

const receiverOf = (call: Node): Node => child(child(call, 'callee'), 'object')!;
const regexOf = (node: Node | undefined): Pattern => (node?.regex as Pattern | undefined) ?? { pattern: '', flags: '' };
const unescaped = (pattern: string): string => pattern.replace(/\\(\W)/g, '$1');

/** A string, or the one text that a pattern such as `/^a\.b/` looks for. */
export function textOf(node: Node | undefined): Constant | undefined {
  const pattern = regexOf(node).pattern.replace(/^\^|(?<!\\)\$$/g, '');
  return PLAIN_PATTERN.test(pattern) ? unescaped(pattern) : literalOf(node);
}

/** The texts that a pattern such as `/^(a|b)$/` lists. None if it matches any other. */
function textsMatching(node: Node): string[] {
  const { pattern, flags } = regexOf(node);
  const [, several, one] = /^\^(?:\((?:\?:)?(.+)\)|([^|]+))\$$/.exec(pattern) ?? [];
  const texts = (several ?? one)?.split('|') ?? [];
  return !flags.includes('i') && texts.every((text) => PLAIN_PATTERN.test(text)) ? texts.map(unescaped) : [];
}

function valueOf(written: Node | undefined, scope: Scope): { value: Node | undefined; declared: Node | undefined } {
  const value = scope.resolve(written);
  return { value, declared: value === bare(written) ? undefined : value };
}

/** As in `['a', 'b'].includes(x)`, `new Set(['a', 'b']).has(x)` and `/^(a|b)$/.test(x)`. */
export function membersIn(node: Node, scope: Scope): Comparison[] {
  const [subject] = /^(includes|has|test)$/.test(methodOf(node)) ? children(node, 'arguments') : [];
  if (!subject) return [];
  const { value: list, declared } = valueOf(receiverOf(node), scope);
  const isSet = list?.type === 'NewExpression' && dottedName(child(list, 'callee')) === 'Set';
  const literals = list?.regex
    ? textsMatching(list)
    : children(isSet ? children(list, 'arguments')[0] : list, 'elements').map(literalOf);
  if (declared && literals.length > MOST_NAMED) return [];
  return literals.flatMap((literal) => (literal === undefined ? [] : { subject, literal, declared }));
}

/** As in `text.endsWith('a')` and `/a/.test(text)`. */
export function searchIn(node: Node, scope: Scope): (Comparison & { literal: string }) | undefined {
  const [method, [first]] = [methodOf(node), children(node, 'arguments')];
  if (!first || (method !== 'test' && !SEARCHES.test(method))) return undefined;
  const [subject, sought] = method === 'test' ? [first, receiverOf(node)] : [receiverOf(node), first];
  const { value, declared } = valueOf(sought, scope);
  const literal = regexOf(value).flags.includes('i') ? undefined : textOf(value);
  return typeof literal === 'string' ? { subject, literal, declared } : undefined;
}

export function comparisonIn(node: Node, scope: Scope): Comparison | undefined {
  if (node.type === 'CallExpression') {
    const search = searchIn(node, scope);
    if (!search || search.literal.length >= 10) return search;
    // A short text is mostly a marker, such as `data:` or `.json`. A word or a figure may be a piece of a test's input.
    return /^[/@]?[A-Z]?[a-z]{5,}$|^[A-Z]{4,}$|[A-Za-z].*\d\.\d/.test(search.literal) ? { ...search, isWord: true } : undefined;
  }
  if (node.type !== 'BinaryExpression') return undefined;
  const [left, right] = [child(node, 'left')!, child(node, 'right')!];
  if (/^(indexOf|lastIndexOf|search)$/.test(methodOf(left)) && literalOf(right) !== undefined) return comparisonIn(left, scope);
  if (!EQUALS.test(String(node.operator))) return undefined;
  const [subject, other] = literalOf(scope.resolve(right)) === undefined ? [right, left] : [left, right];
  const { value, declared } = valueOf(other, scope);
  const literal = literalOf(value);
  return literal === undefined ? undefined : { subject, literal, declared };
}
