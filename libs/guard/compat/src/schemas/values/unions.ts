// Sorts the values of one schema by type, and sees what the other offers for each.
import { groupBy, unique } from '@oguard/util';
import { allowsAnything, keywordsOf, listsOf, typeOf, typesOf, type Type } from './facets.ts';
import { compareValues, fewValues, loseToList, type Value } from './listed.ts';
import { literalsOf } from './literals.ts';
import type { Sides } from './loss.ts';
import { match } from './matching.ts';
import type { Alternative } from './shape.ts';
import { loseTypes } from './types.ts';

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
