import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { awkwardJson as json, cases, commented } from '../../../../tests/support/random-input.ts';
import { blankComments, parseJsonDocument } from '../src/documents/json.ts';
import { parseYaml } from '../src/documents/yaml.ts';
import { lineFinder } from '../src/text/line-finder.ts';

test('YAML, with its aliases and merges, has the value that the library gives it', () => {
  fc.assert(
    fc.property(json, json, fc.constantFrom('block', 'flow'), (shared, own, collectionStyle) => {
      const written = stringify({ a: [shared, { own }], b: shared }, { collectionStyle });
      const merging = `base: &base ${JSON.stringify({ shared, own: 1 })}\nuser:\n  own: ${JSON.stringify(own)}\n  <<: *base\n`;
      for (const each of [written, merging]) expect(parseYaml(each).value).toEqual(parse(each, { merge: true }));
    }),
    cases(150),
  );
});

test('a key is found on its own line, in either format', () => {
  fc.assert(
    fc.property(json, json, (before, after) => {
      const value = { before, outer: [after, { wanted: 1 }], after };
      for (const [written, read] of [
        [stringify(value), parseYaml],
        [JSON.stringify(value, null, 1), parseJsonDocument],
      ]) {
        const line = lineFinder(written)(read(written, false).offsetOf(['outer', '1', 'wanted']));
        expect(line).toBe(written.split('\n').findIndex((each) => each.includes('wanted')) + 1);
      }
    }),
    cases(100),
  );
});

test('JSON with its comments blanked is the same value to YAML, with every line where it was', () => {
  const lineLengths = (written) => written.split('\n').map(({ length }) => length);
  fc.assert(
    fc.property(
      json.chain((value) => fc.tuple(fc.constant(value), commented({ value }))),
      ([value, written]) => {
        const blanked = blankComments(written);
        expect([parseYaml(blanked).value, lineLengths(blanked)]).toEqual([{ value }, lineLengths(written)]);
      },
    ),
    cases(150),
  );
});

test('what looks like a comment in YAML stays', () => {
  const yaml = 'paths: [src/*.ts, lib/**/a.ts]\nurl: https://example.test\n';
  expect(blankComments(yaml)).toBe(yaml);
});
