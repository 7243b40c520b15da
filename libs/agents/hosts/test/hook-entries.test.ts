import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { blanksIn, withEntries, withoutEntries } from '../src/install/hook-entries.ts';

const THEIRS = { hooks: [{ type: 'command', command: 'echo theirs' }] };
const handler = { type: 'command', command: 'oguard hook claude', timeout: 1 };
const wanted = new Map(['PreToolUse', 'Stop'].map((event) => [event, handler]));

test('whatever the layout, adding is repeatable and removing gives the same bytes', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' // a, "b" }\n', '/* , */', '\n\n');
  const container = (open, members, close) =>
    fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([items, gaps, trailing]) => {
      const next = () => gaps.next().value;
      const comma = trailing && items.length > 0 ? ',' : '';
      return open + items.map((item) => next() + item + next()).join(',') + comma + next() + close;
    });
  const object = (fields) =>
    container(
      '{',
      fc
        .record(fields, { requiredKeys: [] })
        .map((chosen) => Object.entries(chosen).map(([key, text]) => `"${key}": ${String(text)}`)),
      '}',
    );
  const groups = container('[', fc.array(fc.constant(JSON.stringify(THEIRS)), { maxLength: 2 }), ']');
  const settings = object({
    a: fc.constant('"http://x"'),
    hooks: object({ Stop: groups, Other: groups }),
    z: fc.constant('1'),
  });
  fc.assert(
    fc.property(fc.oneof(settings, fc.constantFrom(undefined, '', '\n')), (before) => {
      const blanks = blanksIn(before, [...wanted.keys()]);
      const after = withEntries(before, wanted, blanks);
      const errors = [];
      const { hooks } = parse(after, errors, { allowTrailingComma: true });
      expect([errors, hooks.Stop.at(-1), hooks.PreToolUse]).toEqual([[], { hooks: [handler] }, [{ hooks: [handler] }]]);
      expect(withEntries(after, wanted, blanks)).toBe(after);
      expect(withoutEntries(after, blanks)).toBe(before);
    }),
    { numRuns: 300 },
  );
});

test('an entry is updated in its place, and hooks added since then stay', () => {
  const old = { ...handler, timeout: 9 };
  const lookalike = { type: 'command', command: 'notify && oguard hook claude' };
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [old, lookalike] }, THEIRS, { hooks: [old] }] } });
  const after = withEntries(text, wanted, {});
  expect(JSON.parse(after).hooks.Stop).toEqual([{ hooks: [handler, lookalike] }, THEIRS]);
  expect(JSON.parse(withoutEntries(after, {}))).toEqual({ hooks: { Stop: [{ hooks: [lookalike] }, THEIRS] } });
});
