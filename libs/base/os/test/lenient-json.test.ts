import fc from 'fast-check';
import { parseJsonDocument } from '@oguard/util';
import { expect, test } from 'vitest';
import { cases, commented, madeOf } from '../../../../tests/support/random-input.ts';
import { parseLenientJson } from '../src/files/lenient-json.ts';

const AWKWARD = [
  'a',
  'é',
  '日',
  ' ',
  '"',
  "'",
  '\\',
  '//',
  '/*',
  '*/',
  ',]',
  ': ',
  '#',
  '*',
  '!',
  '0123',
  '1e3',
  'null',
  '\n',
  '{',
  '- ',
];
const text = madeOf(AWKWARD);
const { value: json } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(text, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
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
