import { spelledInFull } from '@oguard/util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldRows, hunkRowsOf } from '../src/client/diff/folding.ts';
import { paint } from '../src/client/diff/paint.ts';
import { diffRowsOf } from '../src/rows.ts';
import { attentionTo } from '../src/server/snapshot/attention.ts';
import { Marker } from '../src/server/snapshot/change.ts';

const hunk = (lines, start = 1) => ({ oldStart: start, newStart: start, lines });
const kept = (count) => Array.from({ length: count }, () => '   x();');

function painted(path, lines) {
  const rows = diffRowsOf(hunk(lines));
  const pieces = paint(path, rows);
  return rows.map((row) => pieces.get(row));
}

test('the words that differ stand out, in their syntax colours', () => {
  const rows = painted('a.ts', ['-const LIMIT = 50;', '+const LIMIT = 50000;']);
  expect(rows.map((pieces) => pieces.filter(({ isChanged }) => isChanged))).toMatchObject([
    [{ text: '50', colour: 'constant' }],
    [{ text: '50000', colour: 'constant' }],
  ]);
  expect(painted('a.ts', ['  * Gives it, if any.', '  */', '+go();'])[0]).toEqual([
    { text: ' * Gives it, if any.', colour: 'comment' },
  ]);
});

test('whatever the text and the language, the pieces of a row are exactly its text', () => {
  const text = fc.array(fc.constantFrom('<b>', '"', '`', '${', '/*', '*/', '&amp;', ' ', 'if', '#', '\u202E', '😀', '\r'), {
    maxLength: 8,
  });
  const line = fc.tuple(fc.constantFrom('+', '-', ' '), text).map(([sign, words]) => sign + words.join(''));
  const path = fc.constantFrom('a.tsx', 'a.html', 'a.md', 'a.py', 'a.sh', 'a.yaml', 'a');
  fc.assert(
    fc.property(path, fc.array(line, { maxLength: 8 }), (name, lines) => {
      const texts = painted(name, lines).map((pieces) => pieces.map((piece) => piece.text).join(''));
      expect(texts).toEqual(lines.map((each) => each.slice(1)));
    }),
    { seed: 22, numRuns: 150 },
  );
});

test('three lines stay around a change or a finding, and the rest unfolds', () => {
  const hunks = hunkRowsOf({ hunks: [hunk([' function f() {', ...kept(9), '-a', '+b', ...kept(10)], 21)] });
  const outline = (marked, unfolded) =>
    foldRows(hunks, 100, marked, unfolded)
      .map((item) => (item.run ? `[${item.run.join('-')}, ${item.held.length} here]` : item.sign.trim() || item.now))
      .join(' ');
  expect(outline([], [])).toBe('[1-27, 7 here] 28 29 30 - + 32 33 34 [35-100, 7 here]');
  expect(outline([39], [[26, 27]])).toBe('[1-25, 5 here] 26 27 28 29 30 - + 32 33 34 35 36 37 38 39 40 41 [42-100, 0 here]');
  expect(foldRows(hunks, 100, [], [])[0].heading).toBe('function f() {');
});

test('files come in the order in which they need a person', () => {
  const states = { 'src/unrun.js': 'not_run', 'src/loose.js': 'run', 'src/held.js': 'pinned', 'src/thinned.js': 'pinned' };
  const violations = [
    { rule_id: 'scope.expanded', severity: 'block', file: 'other.md' },
    { rule_id: 'test.failed', severity: 'block', file: 'test/x.test.js', thrown_at: { file: 'src/threw.js' } },
  ];
  const { rank } = attentionTo({ violations, approved: [] }, { scope: { sensitive: ['auth/**'] } }, (path) => ({
    lines: states[path] ? [{ state: states[path] }] : [],
  }));
  const files = [
    { path: 'moved.js', from: 'auth/login.js' },
    { path: 'other.md' },
    { path: 'src/threw.js' },
    { path: 'src/unrun.js' },
    { path: 'src/loose.js' },
    { path: 'src/thinned.js', removed: 5 },
    { path: 'src/held.js' },
    { path: 'src/held.test.js' },
    { path: 'README.md' },
    { path: 'dist/all.js', isGenerated: true },
  ];
  expect(files.map((file) => rank({ added: 1, removed: 0, isGenerated: false, ...file }))).toEqual([
    0, 1, 2, 3, 4, 4, 6, 7, 8, 9,
  ]);
});

test('a mark names each test once, and does not quote code that the diff masks', () => {
  const by = { file: 'a.test.js', name: 'works' };
  const proven = (line, original) => {
    const breaks = [{ line, end_line: line, original, replacement: '0', outcome: 'noticed', noticed_by: by }];
    return { line, state: 'pinned', tests: [by], breaks };
  };
  const marker = new Marker();
  const marks = marker.marksOf(
    { hunks: [hunk(['+a = 1;', "+password = '***';"])] },
    { lines: [proven(1, '1'), proven(2, "'hunter2'")] },
  );
  expect([[...marker.tests.keys()], marks.map(({ detail }) => detail.breaks[0].edit)]).toEqual([
    ['a.test.js › works'],
    [['1', '0'], undefined],
  ]);
});

test('invisible characters are spelled out, but not those that make up an emoji', () => {
  expect(spelledInFull('a\u200Bb\u202E\u00A0\u3164\u{E0041}\u001B[31m\r')).toBe(
    'a⟨U+200B⟩b⟨U+202E⟩⟨U+00A0⟩⟨U+3164⟩⟨U+E0041⟩⟨U+001B⟩[31m⟨U+000D⟩',
  );
  expect(spelledInFull('\tü 👩‍💻 ❤️ שלום')).toBe('\tü 👩‍💻 ❤️ שלום');
});
