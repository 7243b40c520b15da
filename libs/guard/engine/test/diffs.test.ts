import { sourceMasker } from '@oguard/masking';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareVersions } from '../src/operations/diffs/compare.ts';
import { fitDiffs } from '../src/operations/diffs/fit.ts';
import { hunksAround } from '../src/operations/diffs/hunks.ts';

/** A version is its content, or its mode and content. */
function compared(before, after, { path = 'src/a.js', ...more } = {}) {
  const blobs = new Map();
  const [old, now] = [before, after].map((version) => {
    if (version === undefined) return undefined;
    const [mode, content] = Array.isArray(version) ? version : ['100644', version];
    const bytes = Buffer.from(content);
    blobs.set(bytes.toString('hex'), { size: bytes.length, bytes });
    return { mode, id: bytes.toString('hex') };
  });
  return compareVersions({ path, status: 'modified', before: old, after: now, edits: [], ...more }, (id) => blobs.get(id));
}

function fitted(files, { changedLines = 1000, bytes = 1e6, ...more } = {}) {
  const given = files.map((each) => ({ compared: each, counts: { path: each.path, notes: [] } }));
  const masker = sourceMasker('/nowhere', { secrets: [], envTexts: [] });
  return fitDiffs(given, masker, { room: { changedLines, bytes }, longestLine: 100, ...more });
}

const linesOf = ({ hunks }) => hunks.flatMap(({ lines }) => lines);
const numbered = (count, word = 'line') => Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');

test('the hunks of any two texts lead from one to the other, even if the edits that git gave do not', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', '', ' '), { maxLength: 30 });
  const text = (each) => each.map((line) => `${line}\n`).join('');
  fc.assert(
    fc.property(lines, lines, fc.nat(4), (before, after, context) => {
      const hunks = hunksAround(compared(text(before), text(after)), context);
      const result = [...before];
      for (const { oldStart, newStart, lines: own } of hunks) {
        const side = (other) => own.filter((line) => line[0] !== other).map((line) => line.slice(1));
        expect(before.slice(oldStart - 1, oldStart - 1 + side('+').length)).toEqual(side('+'));
        result.splice(newStart - 1, side('+').length, ...side('-'));
      }
      expect(result).toEqual(after);
    }),
    { seed: 22, numRuns: 200 },
  );
});

test.for([
  ['a\nb\n', 'a\r\nb\r\n', 'The line ending is now CRLF instead of LF, on every line.'],
  ['a\r\nb\r\nc\r\n', 'a\r\nb\nc\r\n', 'The line ending is now LF instead of CRLF, on line 2.'],
  ['a\n', 'a', 'It no longer ends with a line break.'],
  ['a\n', '\uFEFFa\n', 'It was UTF-8, and is now UTF-8 with a byte-order mark.'],
  ['a\n', ['100755', 'a\n'], 'It was a plain file, and is now an executable file (mode 100644 → 100755).'],
  [['160000', 'aaaaa'], ['160000', 'bbbbb'], 'A submodule whose files are not here, at commit 6161616161 → 6262626262.'],
  [Buffer.from([255, 0]), Buffer.from([255, 0, 1]), 'A binary file: 2 bytes → 3 bytes.'],
  [undefined, '', 'It is empty.'],
])('what no line shows is said in words: %j to %j', ([before, after, note]) => {
  const file = compared(before, after);
  expect([file.notes, hunksAround(file, 3)]).toEqual([[note], []]);
});

test('a link shows where it leads, and neither UTF-16 nor a NUL hides a change to code', () => {
  const link = compared('a\n', ['120000', '/etc/hosts']);
  expect([link.notes[0], linesOf(fitted([link])[0])]).toEqual([
    expect.stringContaining('now a symbolic link'),
    ['-a', '+/etc/hosts'],
  ]);
  const wide = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  expect(linesOf(fitted([compared(wide('a\nb\n'), wide('a\nc\n'))])[0])).toEqual([' a', '-b', '+c']);
  expect(linesOf(fitted([compared('limit = 50\n', 'limit = 50000 //\0\n')])[0])).toEqual(['-limit = 50', '+limit = 50000 //\0']);
});

test('a blob that was pruned, or is too large, is said to be', () => {
  const file = { path: 'a', status: 'added', after: { mode: '100644', id: '1' }, edits: [] };
  expect(compareVersions(file, () => undefined).notes).toEqual(['Its content is no longer stored.']);
  expect(fitted([compareVersions(file, () => ({ size: 5e6 }))])).toMatchObject([{ isCut: true }]);
});

test('changed lines get the room before further context does, and what does not fit is marked as cut', () => {
  const edited = () => compared(numbered(100), numbered(100).replace('line 50\n', 'new\n'));
  const sizes = (files) => files.map((file) => [linesOf(file).length, file.isCut]);
  expect(sizes(fitted([edited(), edited()], { moreContext: 20 }))).toEqual([
    [48, false],
    [48, false],
  ]);
  expect(sizes(fitted([edited(), edited()], { moreContext: 20, bytes: 600 }))).toEqual([
    [8, false],
    [8, false],
  ]);
  expect(sizes(fitted([edited(), compared(undefined, numbered(9)), edited()], { changedLines: 7 }))).toEqual([
    [8, false],
    [5, true],
    [0, true],
  ]);
  const [long] = fitted([compared('', `${' '.repeat(150)}evil()\n`)]);
  expect([long.isCut, linesOf(long)[0].trim()]).toEqual([true, expect.stringContaining('and 56 more characters')]);
});

test('a line that a finding names is shown though it did not change, under the name of its function', () => {
  const body = `function total() {\n${numbered(30, '  step')}}\n`;
  const [{ hunks }] = fitted([compared(`${body}a\n`, `${body}b\n`)], { marked: () => [10] });
  expect(hunks).toMatchObject([{ newStart: 7, heading: 'function total() {' }, { newStart: 30 }]);
});

test('the middle of a private key is masked, and so is a private file under its new name', () => {
  const key = (middle) =>
    `-----BEGIN PRIVATE KEY-----\n${`${'Ab1'.repeat(20)}\n`.repeat(8)}${middle.repeat(20)}\nxy9=\n-----END PRIVATE KEY-----\n`;
  const [inKey, renamed] = fitted([
    compared(key('Cd2'), key('Ef3'), { path: 'notes.txt' }),
    compared('HOST=db1\n', 'HOST=db2\n', { path: 'settings.txt', from: '.env' }),
  ]);
  expect(linesOf(inKey)).toEqual([' ***', ' ***', ' ***', '-***', '+***', ' ***', ' -----END PRIVATE KEY-----']);
  expect(linesOf(renamed)).toEqual(['-HOST=***', '+HOST=***']);
});
