// Values that are few enough to be tried one by one against the other schema.
import { groupBy, listed, unique } from '@oguard/util';
import { canonical } from '../reading/json.ts';
import type { Node } from '../reading/source.ts';
import { boundOf } from './bounds.ts';
import { keywordsOf, listsOf, placeFor, typeOf, typesOf, type Type } from './facets.ts';
import { refusal } from './literals.ts';
import type { Sides } from './loss.ts';
import { compete, unionOf } from './overlap.ts';
import type { Alternative } from './shape.ts';

export interface Value {
  value: unknown;
  at: Node;
  of: Alternative;
}

const MOST_LISTED = 64;

/** All the values of a type, where they are few. */
export function fewValues({ inquirer }: Sides, one: Alternative, type: Type, facesList: boolean): Value[] | undefined {
  let values: unknown[] | undefined = type === 'null' ? [null] : type === 'boolean' ? [true, false] : undefined;
  if (type === 'integer' && facesList) {
    const least = boundOf(one, 'minimum', type).value;
    const length = -boundOf(one, 'maximum', type).value - least + 1;
    if (length <= MOST_LISTED) values = Array.from({ length }, (_, index) => least + index);
  }
  const at = one.nullable?.at ?? placeFor(one, 'enum');
  return values?.filter((value) => !refusal(inquirer.shapes, one, value)).map((value) => ({ value, at, of: one }));
}

export function loseToList({ out }: Sides, one: Alternative, other: Alternative): void {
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

export function compareValues(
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
    out.losses.push({
      kind: 'refused',
      says: [{ removal: `${subject} removed` }, `${subject} added`],
      from: at,
      to: by,
      shown,
      doubtful,
    });
  }
}
