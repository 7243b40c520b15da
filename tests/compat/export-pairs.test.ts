// Each pair takes several of the compiler's programs, which is too slow for the unit tests.
// @module-tag outer
import { describe, expect, test } from 'vitest';
import { compare, PAIRS } from '../../libs/guard/compat/test/exports/pairs.ts';
import { LONG } from '../support/long.ts';

const EFFECTS = ['breaking', 'suspected', 'compatible'];

describe('the comparison', () => {
  test.each(PAIRS)('$label: $title', ({ before, now, label, names }) => {
    const { changes, unknowns } = compare(before, now);
    const worst = EFFECTS.find((effect) => changes.some((change) => change.effect === effect)) ?? 'same';
    const found = { label: unknowns.length > 0 && worst !== 'breaking' ? 'unknown' : worst, unknowns: unknowns.length > 0 };
    // Beside a break, a warning would be the same cause told twice.
    const told = changes.filter(({ effect }) => effect !== 'compatible' || label === 'compatible').map(({ name }) => name);
    expect({ ...found, names: told.toSorted() }, `Reported: ${JSON.stringify({ changes, unknowns }, null, 1)}`).toEqual({
      label,
      unknowns: label === 'unknown',
      names: names.toSorted(),
    });
  });

  test.each(PAIRS.filter((_, index) => index % (LONG ? 1 : 15) === 0))('is silent on comments alone: $title', ({ now }) => {
    const commented = Object.entries(now).map(([path, text]) => [
      path,
      /\.[cm]?[jt]s$/.test(path) ? text.replaceAll('(', '(/**/') : text,
    ]);
    expect(compare(now, Object.fromEntries(commented)).changes).toEqual([]);
  });
});
