import type { Node } from '../reading/source.ts';
import { boundOf } from './bounds.ts';
import { keywordsOf, placeFor, schemasAt, tupleLength } from './facets.ts';
import type { Pairing } from './loss.ts';
import { compareLimits } from './scalars.ts';

export function compareArrays(pairing: Pairing): void {
  const { inquirer, from, to, out } = pairing;
  const length = Math.max(tupleLength(from), tupleLength(to));
  let most = -boundOf(from, 'maxItems', 'array').value;
  for (let index = 0; index <= length && index < most; index++) {
    const [had, has] = [schemasAt(from, index), schemasAt(to, index)];
    if (inquirer.shapes.of(had).length === 0) most = index;
    else if (has.length > 0) {
      const own = had.length > 0 ? had : [absentItem(pairing, index < length)];
      out.links.push({ label: index < length ? `[${index}]` : '[]', to: inquirer.schemas(own, has) });
    }
  }
  const needsOne = keywordsOf(from, 'contains').some(({ parent }) => parent!.get('minContains') !== 0);
  compareLimits(pairing, { maxItems: -most, minItems: needsOne ? 1 : 0 });

  const unique = keywordsOf(to, 'uniqueItems').find(({ value }) => value === true);
  if (unique && most > 1 && !keywordsOf(from, 'uniqueItems').some(({ value }) => value === true))
    out.losses.push({ kind: 'refused', says: 'uniqueItems', from: placeFor(from, 'uniqueItems', unique), to: unique });
  compareContains(pairing);
}

/** A place that holds nothing, and so stands for any item. */
function absentItem({ from }: Pairing, isInTuple: boolean): Node {
  const places = (isInTuple ? ['prefixItems', 'items'] : ['items', 'additionalItems']).map((key) => placeFor(from, key));
  return (places.find(({ exists }) => isInTuple && exists) ?? places.find(({ exists }) => !exists) ?? places[0]!).standIn(true);
}

function compareContains({ inquirer, from, to, out }: Pairing): void {
  const own = keywordsOf(from, 'contains');
  for (const has of keywordsOf(to, 'contains')) {
    const had = own.find((one) => inquirer.holds(inquirer.schemas([one], [has]), true)) ?? own[0];
    const counts = (key: string, otherwise: number): number[] =>
      [had, has].map((one) => Number(one?.parent!.get(key) ?? otherwise));
    const [[leastHad, least], [mostHad, most]] = [counts('minContains', 1), counts('maxContains', Infinity)];
    if (!had) {
      if (least! > 0 || most! < Infinity)
        out.losses.push({ kind: 'refused', says: 'contains', from: placeFor(from, 'contains', has), to: has });
      continue;
    }
    out.links.push({ label: '[]', exact: true, to: inquirer.schemas([had], [has]) });
    // With a ceiling, matching more items loses values too.
    if (most! < Infinity) out.links.push({ label: '[]', exact: true, doubtful: true, to: inquirer.schemas([has], [had]) });
    for (const key of [...(least! > leastHad! ? ['minContains'] : []), ...(most! < mostHad! ? ['maxContains'] : [])])
      out.losses.push({ kind: 'refused', says: key, from: had.parent!.at(key), to: has.parent!.at(key) });
  }
}
