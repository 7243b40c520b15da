import { expect, test } from 'vitest';
import { reviewShortcuts } from '../src/shortcuts.ts';
import { PASSED, plannedCheck, Scenario } from './support.ts';

const TEXT = 'f(a as any);\n\n\n\n\nf(b as any);\n';
const cast = (line, from) => ({
  kind: 'cast',
  identity: `${line}`,
  file: 'src/add.js',
  line,
  endLine: line,
  erase: [[from, from + 6]],
});
const CASTS = [cast(1, 4), cast(6, 21)];
const errorAt = (file, line) => ({
  status: 'failed',
  tests: [],
  failures: [{ level: 'diagnostic', file, line, message: 'TS2345' }],
});

function castsLeft(withoutCasts, mode = 'final') {
  const scenario = new Scenario({
    mode,
    checks: [plannedCheck('typecheck:app', 'typecheck', { distance: 0 })],
    change: { shortcuts: CASTS, read: () => TEXT },
    trees: { rewritten: (_, [[, text]]) => text },
  });
  const { shortcuts } = scenario.settle(({ tree }) => (tree === 'f(a       );\n\n\n\n\nf(b       );\n' ? withoutCasts : PASSED));
  return shortcuts.map(({ line, confirmation = 'unconfirmed' }) => `${line} ${confirmation}`);
}

test('a cast is confirmed if the type check fails without it, and left out if it silences nothing', () => {
  expect(castsLeft(errorAt('src/add.js', 6))).toEqual(['6 Without it, the type check fails: TS2345']);
  expect(castsLeft(PASSED)).toEqual([]);
});

test('casts stay unconfirmed in fast mode, and when the run does not say which one matters', () => {
  const both = ['1 unconfirmed', '6 unconfirmed'];
  expect(castsLeft(PASSED, 'fast')).toEqual(both);
  expect(castsLeft(errorAt('src/other.js', 1))).toEqual(both);
  expect(castsLeft({ status: 'unknown', tests: [], failures: [] })).toEqual(both);
});

test('a special case is confirmed if only its own test takes it, and left out if a test without its literal does', () => {
  const shortcut = {
    kind: 'special-case',
    file: 'a.js',
    line: 2,
    endLine: 2,
    tests: [{ file: 'a.test.js', line: 5, endLine: 8 }],
  };
  const [own, beside, far] = [
    { file: 'a.test.js', name: 'own', line: 5 },
    { file: 'a.test.js', name: 'beside', line: 9 },
    { file: 'b.test.js', name: 'far', line: 5 },
  ];
  const takenBy = (...tests) => {
    const files = [{ path: 'a.js', lines: [{ line: 2, testsByBlock: [[own, beside, far], tests] }] }];
    return reviewShortcuts({ change: { shortcuts: [shortcut] } } as never, [], { files } as never);
  };
  expect(takenBy(own)).toEqual([{ ...shortcut, confirmation: 'Only this takes the branch: a.test.js::own' }]);
  expect(takenBy(own, beside)).toEqual([shortcut]);
  expect(takenBy(own, far)).toEqual([]);
});
