import fc from 'fast-check';
import { parseJsonDocument } from '@oguard/util';
import { expect, test } from 'vitest';
import { awkwardJson as json, cases, commented } from '../../../../tests/support/random-input.ts';
import { parseLenientJson } from '../src/files/lenient-json.ts';

const withText = (values, write) => values.chain((value) => fc.tuple(fc.constant(value), write(value)));

test('comments and trailing commas change no JSON value', () => {
  fc.assert(
    fc.property(withText(json, commented), ([value, written]) => {
      expect(parseLenientJson(written)).toEqual(value);
      expect(parseJsonDocument(written, true)).toMatchObject({ value });
    }),
    cases(300),
  );
});

test.for(['', '// nothing', '{"a": 1', '{a: 1}', '{"a": 1} x', '[1 2]', '['.repeat(100_000)])(
  'text with another fault has no value: case %#',
  (broken) => {
    expect(parseLenientJson(broken)).toBeUndefined();
  },
);
