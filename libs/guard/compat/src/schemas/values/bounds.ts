import type { Node } from '../reading/source.ts';
import { keywordsOf, type Type } from './facets.ts';
import type { Alternative } from './shape.ts';

/** A limit from below. One from above is kept negated, so that larger is always stricter. */
export interface Bound {
  value: number;
  exclusive: boolean;
  at?: Node;
}

export const isStricter = (a: Bound, b: Bound): boolean =>
  a.value > b.value || (a.value === b.value && a.exclusive && !b.exclusive);

export const signOf = (key: string): number => (key.startsWith('min') ? 1 : -1);

export const LIMITS: Partial<Record<Type, string[]>> = {
  integer: ['minimum', 'maximum'],
  fraction: ['minimum', 'maximum'],
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
  object: ['minProperties', 'maxProperties'],
};

export const exclusiveKey = (key: string): string => `exclusiveM${key.slice(1)}`;

/** The strictest limit that a keyword such as `maxLength` or `minimum` sets, in any of its spellings. */
export function boundOf(one: Alternative, key: string, type: Type): Bound {
  const sign = signOf(key);
  const isNumeric = key.endsWith('imum');
  const flag = exclusiveKey(key);
  let best: Bound = { value: isNumeric || sign < 0 ? -Infinity : 0, exclusive: false };
  for (const at of [...keywordsOf(one, key), ...(isNumeric ? keywordsOf(one, flag) : [])]) {
    if (typeof at.value !== 'number') continue;
    const value = sign * at.value;
    const exclusive = at.key === flag || (isNumeric && at.parent!.get(flag) === true);
    const bound =
      type === 'integer'
        ? { value: exclusive ? Math.floor(value) + 1 : Math.ceil(value), exclusive: false }
        : { value, exclusive };
    if (isStricter(bound, best)) best = { ...bound, at };
  }
  return best;
}

export const excludes = (bound: Bound, key: string, measure: number): boolean =>
  isStricter(bound, { value: signOf(key) * measure, exclusive: false });

/** With room for the error of binary fractions: 0.3 is a multiple of 0.1. */
export const isMultiple = (value: number, of: number): boolean =>
  Math.abs(value / of - Math.round(value / of)) < 1e-9 && (value === 0 || Math.round(value / of) !== 0);
