// Says where and how a schema stopped allowing whole types.
import type { Node } from '../reading/source.ts';
import { keywordsOf, placeFor, typeOf, TYPES, typesOf, type Type } from './facets.ts';
import { literalsOf } from './literals.ts';
import type { Sides } from './loss.ts';
import { unionOf } from './overlap.ts';
import type { Alternative } from './shape.ts';

function shownTypes({ inquirer }: Sides, alternatives: Alternative[]): string {
  const types = new Set(
    alternatives.flatMap((one) => literalsOf(inquirer.shapes, one)?.map(({ value }) => typeOf(value)) ?? typesOf(one)),
  );
  if (types.size === TYPES.length) return 'any';
  const names = TYPES.filter((type) => types.has(type) && !(type === 'integer' && types.has('fraction')));
  return names.toReversed().join(' or ').replace('fraction', 'number') || 'nothing';
}

export function loseTypes(sides: Sides, lost: Map<Type, Alternative>): void {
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
