// How two alternatives relate, judged from their surface.
import { canonical } from '../reading/json.ts';
import type { Node } from '../reading/source.ts';
import { boundOf, LIMITS } from './bounds.ts';
import { declarationsOf, keywordsOf, namesOf, requiredOf, schemasFor, typesOf, type Type } from './facets.ts';
import { literalsOf, refusal } from './literals.ts';
import type { Alternative, Shapes } from './shape.ts';
import { getOrInsert } from '@oguard/util';

/** True only when no value of this type can satisfy both. */
export function areDisjoint(shapes: Shapes, a: Alternative, b: Alternative, type: Type, depth = 0): boolean {
  if (![a, b].every((one) => typesOf(one).includes(type))) return true;
  for (const [one, other] of [[a, b] as const, [b, a] as const]) {
    const literals = literalsOf(shapes, one);
    if (literals) return literals.every(({ value }) => refusal(shapes, other, value));
    const [min, max] = LIMITS[type] ?? [];
    if (!min || !max) continue;
    const [least, most] = [boundOf(one, min, type), boundOf(other, max, type)];
    if (least.value > -most.value || (least.value === -most.value && (least.exclusive || most.exclusive))) return true;
  }
  if (type !== 'object' || depth > 1) return false;
  return [...requiredOf(a).keys(), ...requiredOf(b).keys()].some((name) => clash(shapes, a, b, name, depth));
}

/** No value of this property suits both. */
function clash(shapes: Shapes, a: Alternative, b: Alternative, name: string, depth = 0): boolean {
  const others = shapes.of(schemasFor(b, name));
  return shapes
    .of(schemasFor(a, name))
    .every((one) => others.every((other) => typesOf(one).every((type) => areDisjoint(shapes, one, other, type, depth + 1))));
}

/** Whether `other` could be what takes the plainest values of `one`: those with no property that may be left out. */
export function mayTake(shapes: Shapes, other: Alternative, one: Alternative, type: Type): boolean {
  const required = requiredOf(one);
  if (type === 'object' && [...requiredOf(other).keys()].some((name) => !required.has(name))) return false;
  return !areDisjoint(shapes, one, other, type);
}

/** Whether `other` could take some value of `one` that has only the properties which `one` names. */
export function mayShare(shapes: Shapes, other: Alternative, one: Alternative, type: Type): boolean {
  const isNamed = (name: string): boolean => requiredOf(one).has(name) || declarationsOf(one, name).length > 0;
  return (type !== 'object' || [...requiredOf(other).keys()].every(isNamed)) && !areDisjoint(shapes, one, other, type);
}

const traits = new WeakMap<Alternative, Map<string, number>>();

/** What an alternative is recognised by, with the weight of each trait. */
function traitsOf(shapes: Shapes, one: Alternative): Map<string, number> {
  return getOrInsert(traits, one, () => findTraits(shapes, one));
}

function findTraits(shapes: Shapes, one: Alternative): Map<string, number> {
  const found = new Map<string, number>();
  for (const name of namesOf(one)) {
    found.set(`.${name}`, 1);
    const [only, second] = shapes.of(declarationsOf(one, name));
    const tags = (only && !second && literalsOf(shapes, only)) || [];
    if (tags.length === 1) found.set(`.${name}=${canonical(tags[0]!.value)}`, 20);
  }
  for (const name of requiredOf(one).keys()) found.set(`!${name}`, 1);
  for (const key of ['type', 'format', 'pattern', 'title', 'items', 'minimum', 'maximum', 'minLength', 'maxLength'])
    for (const { value } of keywordsOf(one, key)) found.set(key, 0.2).set(`${key}=${canonical(value)}`, 0.5);
  // A position in a list says little, and a name says much.
  for (const { key, source } of one.atoms) found.set(`#${key ?? source.path}`, /^\d+$/.test(key ?? '') ? 0.1 : 3);
  return found;
}

/** From 0 to 1. */
export function likeness(shapes: Shapes, a: Alternative, b: Alternative): number {
  const [mine, theirs] = [traitsOf(shapes, a), traitsOf(shapes, b)];
  let [shared, all] = [0, 0];
  for (const [trait, weight] of mine) {
    all += weight;
    if (theirs.has(trait)) shared += 2 * weight;
  }
  for (const weight of theirs.values()) all += weight;
  shapes.spend();
  return shared / (all || 1);
}

/** The list of branches in which the alternatives of a schema part. */
export const unionOf = (alternatives: Alternative[]): Node | undefined =>
  alternatives.find((one) => one.branches[0])?.branches[0]!.parent;

/** Whether two alternatives come from different members of one `oneOf`, which no value may satisfy both of. */
export const compete = (a: Alternative, b: Alternative): boolean =>
  a.branches.some(
    (mine) =>
      mine.parent!.key === 'oneOf' &&
      !mine.parent!.parent!.has('discriminator') &&
      b.branches.some((theirs) => theirs !== mine && theirs.parent === mine.parent),
  );
