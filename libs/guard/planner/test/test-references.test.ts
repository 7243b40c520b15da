import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTestRef, testsMatching } from '../src/tests/references.ts';
import { cases, madeOf } from '../../../../tests/support/random-input.ts';

test("a test's file and title refer to it, and to no test with another title", () => {
  const title = madeOf(['keeps', ' ', 'Total', '::', '.', ' < ', ' > ', 'é', '1'], 4, 1);
  const file = madeOf(['a', '/b', ' c', '.d']).map((middle) => `src/f${middle}.test.ts`);
  fc.assert(
    fc.property(file, fc.uniqueArray(title, { minLength: 1, maxLength: 5 }), fc.constantFrom('', './'), (path, titles, start) => {
      const tests = titles.map((each) => ({ path: ['suite', each] }));
      expect(parseTestRef(start + path.replaceAll('/', '\\'))).toEqual({ file: path });
      for (const [index, each] of titles.entries()) {
        const ref = parseTestRef(`${start}${path}::${each}`);
        expect([ref.file, testsMatching(ref, tests)]).toEqual([path, [tests[index]]]);
      }
    }),
    cases(200),
  );
});
