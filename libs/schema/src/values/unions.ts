// Sorts the values of one schema by type, and sees what the other offers for each.
import { groupBy, listed, unique } from '@oguard/model';
import { canonical, type Node } from '../reading/node.ts';
import { boundOf } from './bounds.ts';
import { allowsAnything, keywordsOf, listsOf, placeFor, typeOf, TYPES, typesOf, type Type } from './facets.ts';
import { literalsOf, refusal } from './literals.ts';
import type { Sides } from './loss.ts';
import { match } from './matching.ts';
import { compete, unionOf } from './overlap.ts';
import type { Alternative } from './shape.ts';

interface Value {
  value: unknown;
  at: Node;
  of: Alternative;
}

const MOST_LISTED = 64;

/** What is behind an unresolved reference is comparable only with what is behind the same one. */
const blindSpotOf = ({ unresolved }: Alternative): string =>
  unique(unresolved.map(({ target }) => target))
    .toSorted()
    .join(' ');

export function compareAlternatives(sides: Sides): void {
  const { inquirer, from, to } = sides;
  const offers = groupBy(to, blindSpotOf);
  const lostTypes = new Map<Type, Alternative>();
  const values: Value[] = [];
  const offered = (one: Alternative, type: Type): Alternative[] =>
    (offers.get(blindSpotOf(one)) ?? []).filter((other) => typesOf(other).includes(type));
  const open: [Alternative, Type, Alternative[]][] = [];

  for (const one of from) {
    const literals = literalsOf(inquirer.shapes, one);
    const own = literals?.map((at) => ({ value: at.value, at, of: one })) ?? [];
    for (const type of literals ? unique(own.map(({ value }) => typeOf(value))) : typesOf(one)) {
      const all = offered(one, type);
      const unlisted = all.filter((other) => listsOf(other).length === 0);
      const few = literals
        ? own.filter(({ value }) => typeOf(value) === type)
        : fewValues(sides, one, type, unlisted.length === 0);
      if (few?.length === 0) continue;
      if (all.length === 0) lostTypes.set(type, one);
      else if (few) values.push(...few);
      else open.push([one, type, unlisted]);
    }
  }
  if (lostTypes.size > 0) loseTypes(sides, lostTypes);
  // That a schema with no constraints gained some is said once.
  if (lostTypes.size > 0 && from.every(allowsAnything)) return;
  compareValues(sides, values, (one) => offers.get(blindSpotOf(one)) ?? []);
  for (const [one, type, candidates] of open) {
    if (candidates.length > 0) match(sides, one, type, candidates);
    else if (!(lostTypes.size > 0 && keywordsOf(one, 'type').length === 0)) loseToList(sides, one, offered(one, type)[0]!);
  }
}

/** All the values of a type, where they are few. */
function fewValues({ inquirer }: Sides, one: Alternative, type: Type, facesList: boolean): Value[] | undefined {
  let values: unknown[] | undefined = type === 'null' ? [null] : type === 'boolean' ? [true, false] : undefined;
  if (type === 'integer' && facesList) {
    const least = boundOf(one, 'minimum', type).value;
    const length = -boundOf(one, 'maximum', type).value - least + 1;
    if (length <= MOST_LISTED) values = Array.from({ length }, (_, index) => least + index);
  }
  const at = one.nullable?.at ?? placeFor(one, 'enum');
  return values?.filter((value) => !refusal(inquirer.shapes, one, value)).map((value) => ({ value, at, of: one }));
}

function shownTypes({ inquirer }: Sides, alternatives: Alternative[]): string {
  const types = new Set(
    alternatives.flatMap((one) => literalsOf(inquirer.shapes, one)?.map(({ value }) => typeOf(value)) ?? typesOf(one)),
  );
  if (types.size === TYPES.length) return 'any';
  const names = TYPES.filter((type) => types.has(type) && !(type === 'integer' && types.has('fraction')));
  return names.toReversed().join(' or ').replace('fraction', 'number') || 'nothing';
}

function loseTypes(sides: Sides, lost: Map<Type, Alternative>): void {
  const { inquirer, from, to, toAt, out } = sides;
  const one = [...lost.values()].find(({ nullable }) => !nullable) ?? [...lost.values()][0]!;
  const main = to.find(({ nullable }) => !nullable);
  const typed = (other: Alternative, twin?: Node): Node => keywordsOf(other, 'type')[0] ?? placeFor(other, 'type', twin);
  const isBranch = one.branches.length > 0 && !one.nullable && !(unionOf(to) && to.length === from.length);
  const had = one.nullable?.at ?? (isBranch ? one.branches.at(-1)! : typed(one));
  const twin = to.length === from.length ? to[from.indexOf(one)] : undefined;
  const has = !main
    ? toAt
    : one.nullable
      ? placeFor(main, 'nullable', had)
      : twin && !twin.nullable
        ? typed(twin, had)
        : (unionOf(to) ?? typed(main, had));
  // In OpenAPI, `properties` or `items` with no `type` is nearly always meant as an object or an array.
  const wasImplied =
    inquirer.shapes.dialectOf(had) !== 'json-schema' &&
    keywordsOf(one, 'type').length === 0 &&
    ((keywordsOf(one, 'properties').length > 0 && !lost.has('object')) ||
      (keywordsOf(one, 'items').length > 0 && !lost.has('array')));
  const doubtful = wasImplied || one.nullable?.moot;
  out.losses.push({
    kind: 'refused',
    says: 'type',
    from: had,
    to: has,
    shown: [shownTypes(sides, from), shownTypes(sides, to)],
    doubtful,
  });
}

function loseToList({ out }: Sides, one: Alternative, other: Alternative): void {
  const list = listsOf(other)[0]!;
  const doubtful = keywordsOf(one, 'pattern').length > 0;
  out.losses.push({
    kind: 'refused',
    says: list.key ?? 'enum',
    from: placeFor(one, list.key ?? 'enum', list),
    to: list,
    doubtful,
  });
}

function compareValues(
  { inquirer: { shapes }, from, to, out }: Sides,
  values: Value[],
  offers: (one: Alternative) => Alternative[],
): void {
  const takers = (all: Alternative[], value: unknown): Alternative[] => all.filter((other) => !refusal(shapes, other, value));
  const isAmbiguous = (all: Alternative[]): boolean => all.length > 1 && all.every((a) => all.some((b) => compete(a, b)));
  const lost: (Value & { by: Node; doubtful: boolean })[] = [];
  for (const entry of values) {
    const { value, of } = entry;
    const taking = takers(offers(of), value);
    const [first] = taking;
    if (!first) {
      const fitting = offers(of).filter((other) => typesOf(other).includes(typeOf(value)));
      const by = fitting.length > 1 && fitting.every((one) => listsOf(one)[0]?.key !== 'enum') ? unionOf(fitting) : undefined;
      // Tools differ on whether `nullable` lets null past an `enum` that does not list it.
      lost.push({ ...entry, by: by ?? refusal(shapes, fitting[0]!, value)!, doubtful: of.nullable !== undefined });
    } else if (taking.every(({ nullable }) => nullable?.moot) && !of.nullable?.moot)
      lost.push({ ...entry, by: first.nullable!.at, doubtful: true });
    else if (value !== null && isAmbiguous(taking) && first.atoms[0]!.isNew && !isAmbiguous(takers(from, value)))
      lost.push({ ...entry, by: unionOf(to)!, doubtful: false });
  }
  for (const group of groupBy(lost, ({ by, doubtful }) => `${by.id} ${doubtful}`).values()) {
    const [{ at, by, doubtful }] = group;
    const texts = unique(group.map(({ value }) => canonical(value))).toSorted();
    const subject = texts.length === 1 ? `the value ${texts[0]} was` : `the values ${listed(texts, 5)} were`;
    const shown: [string, string] = [`with ${texts.join(', ')}`, `without ${texts.length === 1 ? 'it' : 'them'}`];
    out.losses.push({ kind: 'refused', says: [`${subject} removed`, `${subject} added`], from: at, to: by, shown, doubtful });
  }
}
