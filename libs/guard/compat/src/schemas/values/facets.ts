// What one alternative says, gathered from its atoms.
import { createContext, Script } from 'node:vm';
import { memoize, unique } from '@oguard/util';
import { canonical, isObject } from '../reading/json.ts';
import type { Node } from '../reading/source.ts';
import { COMPARED, TYPE_NAMES } from './keywords.ts';
import { TooComplex, type Alternative } from './shape.ts';

/** `number` is an integer or a fraction. */
export const TYPES = ['null', 'boolean', 'integer', 'fraction', 'string', 'array', 'object'] as const;
export type Type = (typeof TYPES)[number];

export const keywordsOf = ({ atoms }: Alternative, key: string): Node[] =>
  atoms.filter((atom) => atom.has(key)).map((atom) => atom.at(key));

const NEUTRAL = new Set(['allOf', 'anyOf', 'oneOf', '$ref', 'nullable', 'readOnly', 'writeOnly', 'default', 'deprecated']);
const constrains = (atom: Node): boolean => atom.keys.some((key) => COMPARED.has(key) && !NEUTRAL.has(key));

export const allowsAnything = (one: Alternative): boolean =>
  !one.atoms.some(constrains) && one.unresolved.length === 0 && one.deferred.length === 0;

/** Where a keyword is, or would be: for choice, in the schema that holds its counterpart in the other state. */
export function placeFor(one: Alternative, key: string, counterpart?: Node): Node {
  const holder = counterpart?.parent;
  const twins = one.atoms.filter((atom) => atom.key === holder?.key && atom.pointer === holder?.pointer);
  const atom =
    twins.find(({ source }) => source.path === holder?.source.path) ??
    one.atoms.find((other) => other.has(key)) ??
    one.atoms.find(constrains) ??
    one.atoms.at(-1)!;
  return isObject(atom.value) ? atom.at(key) : atom;
}

export function typeOf(value: unknown): Type {
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'fraction';
  return value === null ? 'null' : Array.isArray(value) ? 'array' : (typeof value as Type);
}

/** YAML reads an unquoted `null` in a list of types as a value. */
export const typeNames = memoize((keyword: Node): string[] => [keyword.value].flat().map(String));

export function namesType(keyword: Node, type: Type): boolean {
  const names = typeNames(keyword);
  if (names.some((name) => !TYPE_NAMES.has(name))) return true;
  return names.includes(type) || (names.includes('number') && (type === 'integer' || type === 'fraction'));
}

export const typesOf = memoize((one: Alternative): Type[] => {
  const keywords = keywordsOf(one, 'type');
  const isWhole = keywordsOf(one, 'multipleOf').some(({ value }) => Number.isInteger(value));
  return TYPES.filter((type) => keywords.every((keyword) => namesType(keyword, type)) && !(isWhole && type === 'fraction'));
});

export const listsOf = memoize((one: Alternative): Node[] => [
  ...keywordsOf(one, 'enum').filter(({ value }) => Array.isArray(value)),
  ...keywordsOf(one, 'const'),
]);

/** The values of an `enum` or `const`, by their canonical text. */
export const entriesOf = memoize(
  (list: Node): Map<string, Node> =>
    new Map((list.key === 'const' ? [list] : list.children).map((entry) => [canonical(entry.value), entry])),
);

export const namesOf = (one: Alternative): string[] => unique(keywordsOf(one, 'properties').flatMap(({ keys }) => keys));

export const declarationsOf = (one: Alternative, name: string): Node[] =>
  keywordsOf(one, 'properties').flatMap((map) => (map.has(name) ? [map.at(name)] : []));

export const requiredOf = memoize(
  (one: Alternative): Map<string, Node> =>
    new Map(keywordsOf(one, 'required').flatMap((list) => list.children.map((entry) => [String(entry.value), entry] as const))),
);

/** The schemas that a property's value must satisfy. With no name: those of a property that nothing names or matches. */
export function schemasFor(one: Alternative, name?: string): Node[] {
  const schemas = one.atoms.flatMap((atom) => {
    const named = name !== undefined && atom.has('properties') && atom.at('properties').has(name);
    const patterns = name !== undefined && atom.has('patternProperties') ? atom.at('patternProperties').children : [];
    const own = [...(named ? [atom.at('properties').at(name)] : []), ...patterns.filter(({ key }) => matches(key!, name!))];
    return own.length === 0 && atom.has('additionalProperties') ? [atom.at('additionalProperties')] : own;
  });
  return schemas.length > 0 ? schemas : keywordsOf(one, 'unevaluatedProperties');
}

const tupleIn = (atom: Node): Node | undefined =>
  ['prefixItems', 'items'].filter((key) => Array.isArray(atom.get(key))).map((key) => atom.at(key))[0];

export const tupleLength = ({ atoms }: Alternative): number =>
  Math.max(0, ...atoms.map((atom) => tupleIn(atom)?.keys.length ?? 0));

export function schemasAt(one: Alternative, index: number): Node[] {
  const schemas = one.atoms.flatMap((atom) => {
    const tuple = tupleIn(atom);
    if (tuple?.has(String(index))) return [tuple.at(String(index))];
    const rest = tuple?.key === 'items' ? 'additionalItems' : 'items';
    return atom.has(rest) ? [atom.at(rest)] : [];
  });
  return schemas.length > 0 ? schemas : keywordsOf(one, 'unevaluatedItems');
}

const MATCH = new Script('pattern.test(text)');
const MATCH_MS = 1000;
let sandbox: Record<string, unknown> | undefined;

/** Undefined for a pattern that JavaScript cannot read. One that backtracks without end is given up. */
export function matches(source: string, text: string): boolean | undefined {
  const pattern = compile(source, 'u') ?? compile(source, '');
  if (!pattern) return undefined;
  if (!/\)[*+{]/.test(source) && text.length < 40) return pattern.test(text);
  try {
    return MATCH.runInContext(Object.assign((sandbox ??= createContext()), { pattern, text }), { timeout: MATCH_MS }) === true;
  } catch {
    throw new TooComplex();
  }
}

function compile(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
