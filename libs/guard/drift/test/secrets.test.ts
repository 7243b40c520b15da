import { expect, test } from 'vitest';
import { addedSecrets } from '../src/policy/secrets.ts';

// The profiler of secretlint searches all its marks for each new one, so with any left the cost is quadratic.
test('the scan of many files finds their secrets, and leaves no profiler mark behind', async () => {
  const lineOf = ({ path }) => `const url = 'postgres://admin:x7Kq${path.length}Lm9Zt2Vw@db.shop.io/${path}';`;
  const changes = Array.from({ length: 50 }, (_, index) => ({ path: `file${index}.js`, role: 'source', status: 'added' }));
  const diff = {
    changes,
    addedLines: (change) => [{ line: 1, text: lineOf(change) }],
    now: (path) => lineOf({ path }),
    before() {},
  };
  expect((await addedSecrets(diff)).observations).toHaveLength(50);
  expect(performance.getEntriesByType('mark')).toEqual([]);
});
