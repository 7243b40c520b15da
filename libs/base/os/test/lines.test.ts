import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases, scratch } from '../../../../tests/support/random-input.ts';
import { linesFrom } from '../src/files/lines.ts';

const dir = scratch();

test('lines are streamed whole, across any chunk and in any script', () => {
  const path = join(dir, 'lines');
  const line = fc.tuple(fc.constantFrom('a', 'é', '日', '\r'), fc.constantFrom(0, 1, 87_381, 131_072, 262_143, 300_000));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 4 }), (shapes) => {
      const lines = shapes.map(([character, length]) => character.repeat(length));
      writeFileSync(path, lines.map((each) => `${each}\n`).join(''));
      expect(Array.from(linesFrom(path, 0), ({ text }, index) => text === lines[index])).toEqual(lines.map(() => true));
    }),
    cases(40),
  );
});
