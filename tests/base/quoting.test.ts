import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { shellJoin } from '@oguard/util';
import { expect, test } from 'vitest';

test('a shell reads quoted words back as they were', () => {
  const word = fc.string({ unit: fc.constantFrom(...Array.from('a \'"$`\\*;\n(#~é-')) });
  const readBack = (words) =>
    execFileSync('sh', ['-c', `printf '%s\\0' ${shellJoin(words)}`], { encoding: 'utf8' })
      .split('\0')
      .slice(0, -1);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      expect(readBack(words)).toEqual(words);
    }),
    { seed: 1, numRuns: 50 },
  );
});
