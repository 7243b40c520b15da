import { test } from 'vitest';

/** The options of a test that needs more than Node and git, tries an oldest version, or is a slow sweep. `npm test` leaves it to `npm run test:all`. */
export const OUTER = { tags: ['outer'] };

/** The newest tools need a Node from conda-forge, and the oldest Vitest only repeats a case. */
const isAtEitherEnd = (row) => /newest:|older:vitest|Vitest [15]|Node 26/.test(JSON.stringify(row));

const inTwoRings =
  (table) =>
  (rows, isOuter = isAtEitherEnd) =>
  (title, run) => {
    table(rows.filter((row) => !isOuter(row)))(title, run);
    table(rows.filter(isOuter))(title, OUTER, run);
  };

/** As `test.for` and `test.each`, for a table of which some rows belong to the outer ring. */
export const inRings = { for: inTwoRings(test.for.bind(test)), each: inTwoRings(test.each.bind(test)) };
