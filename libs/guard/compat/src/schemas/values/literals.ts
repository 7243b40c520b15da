// Schemas that list their values are compared value by value.
import { canonical, isObject } from '../reading/json.ts';
import type { Node } from '../reading/source.ts';
import { boundOf, excludes, isMultiple, LIMITS } from './bounds.ts';
import { entriesOf, keywordsOf, listsOf, matches, namesType, requiredOf, schemasAt, schemasFor, typeOf } from './facets.ts';
import type { Alternative, Shapes } from './shape.ts';
import { getOrInsert } from '@oguard/util';

const MOST_DEPTH = 24;
const allowed = new WeakMap<Alternative, Node[]>();

/** The entries of its `enum` or `const` that its other keywords allow. Undefined when it has neither. */
export function literalsOf(shapes: Shapes, one: Alternative): Node[] | undefined {
  const [list] = listsOf(one);
  if (!list) return undefined;
  return getOrInsert(allowed, one, () => [...entriesOf(list).values()].filter(({ value }) => !refusal(shapes, one, value)));
}

/** The keyword that refuses a value, if any does. Formats are not tested. */
export function refusal(shapes: Shapes, one: Alternative, value: unknown, depth = 0): Node | undefined {
  shapes.spend();
  if (depth > MOST_DEPTH) return undefined;
  const type = typeOf(value);
  const allows = (nodes: Node[], inner: unknown): boolean =>
    shapes.of(nodes).some((other) => !refusal(shapes, other, inner, depth + 1));
  const branchOf = (test: Node): Node => test.parent!.at(allows([test], value) ? 'then' : 'else');
  return (
    keywordsOf(one, 'type').find((keyword) => !namesType(keyword, type)) ??
    listsOf(one).find((list) => !entriesOf(list).has(canonical(value))) ??
    LIMITS[type]
      ?.map((key) => ({ key, bound: boundOf(one, key, type) }))
      .find(({ key, bound }) => excludes(bound, key, measure(value)))?.bound.at ??
    ownRefusal(one, value, allows) ??
    keywordsOf(one, 'not').find((not) => allows([not], value)) ??
    [...keywordsOf(one, 'if').map(branchOf), ...one.deferred].find((schema) => !allows([schema], value))
  );
}

function measure(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' ? Array.from(value).length : Object.keys(value as object).length;
}

function ownRefusal(one: Alternative, value: unknown, allows: (nodes: Node[], inner: unknown) => boolean): Node | undefined {
  const refusing = (nodes: Node[], inner: unknown): Node[] => (allows(nodes, inner) ? [] : nodes);
  if (typeof value === 'string') return keywordsOf(one, 'pattern').find(({ text }) => matches(text ?? '', value) === false);
  if (typeof value === 'number')
    return keywordsOf(one, 'multipleOf').find((step) => typeof step.value === 'number' && !isMultiple(value, step.value));
  if (Array.isArray(value))
    return [
      ...value.flatMap((item, index) => refusing(schemasAt(one, index), item)),
      ...keywordsOf(one, 'uniqueItems').filter(
        (flag) => flag.value === true && new Set(value.map(canonical)).size < value.length,
      ),
      ...keywordsOf(one, 'contains').filter((schema) => !value.some((item) => allows([schema], item))),
    ][0];
  if (!isObject(value)) return undefined;
  return [
    ...[...requiredOf(one)].flatMap(([name, entry]) => (Object.hasOwn(value, name) ? [] : [entry])),
    ...Object.entries(value).flatMap(([name, inner]) => refusing(schemasFor(one, name), inner)),
  ][0];
}
