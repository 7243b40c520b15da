import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inheritedAmong } from '../src/compare.ts';
import { cases } from '../../../../tests/support/random-input.ts';

test('each diagnostic of the baseline excuses one like it, wherever that has moved', () => {
  const diagnostics = fc.array(
    fc.record({
      level: fc.constant('diagnostic'),
      file: fc.constantFrom('a', 'b'),
      message: fc.constantFrom('x', 'y'),
      line: fc.nat(3),
    }),
  );
  const count = (list, like) => list.filter(({ file, message }) => file === like.file && message === like.message).length;
  fc.assert(
    fc.property(diagnostics, diagnostics, (now, before) => {
      const inherited = inheritedAmong(now, before, now, []);
      expect(now.map((each) => count(inherited, each))).toEqual(
        now.map((each) => Math.min(count(now, each), count(before, each))),
      );
    }),
    cases(200),
  );
});

test('of two equal diagnostics, the one on a new line is blamed, even where the old one stood', () => {
  const [onNewLine, moved] = [3, 4].map((line) => ({ level: 'diagnostic', file: 'a', message: 'x', line }));
  expect(inheritedAmong([onNewLine, moved], [{ ...onNewLine }], [], [], (each) => each === onNewLine)).toEqual([moved]);
});
