import { expect, test } from 'vitest';
import { TextSet } from '../src/text/text-set.ts';

test('a set of texts finds each occurrence, also one inside another', () => {
  expect([...new TextSet(['abcd', 'abc', 'bcde', 'x']).findIn('xabcde abc')]).toEqual([
    { start: 1, found: 'abcd' },
    { start: 1, found: 'abc' },
    { start: 2, found: 'bcde' },
    { start: 7, found: 'abc' },
  ]);
});
