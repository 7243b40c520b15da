// Seeded random input for the tests of parsers.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

/** The same cases each time, and twenty times as many in a long run. */
export const cases = (count) => ({ seed: 1, numRuns: process.env.OGUARD_TEST_LONG ? count * 20 : count });

export function scratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'og-parsers-')));
  afterAll(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Text made of these pieces. */
export const madeOf = (pieces, maxLength = 6, minLength = 0) =>
  fc.array(fc.constantFrom(...pieces), { minLength, maxLength }).map((chosen) => chosen.join(''));

export const someCase = (word) => fc.constantFrom(word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1));

const utf16 = (text) => Buffer.from(text, 'utf16le');

/** The ways in which editors and shells save text. */
export const SAVED = {
  plain: (text) => Buffer.from(text),
  'a byte-order mark': (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  PowerShell: (text) => utf16(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  'big-endian UTF-16': (text) => utf16(`\uFEFF${text}`).swap16(),
};

export const saving = fc.constantFrom(...Object.values(SAVED));

/** A value as JSON, with comments between its tokens and with trailing commas. */
export const commented = (value) =>
  fc.infiniteStream(fc.constantFrom('', ' ', '\n', '\t', ' // "a", ]\n', '/* " */', '/*\n,} */')).map((gaps) => {
    const gap = () => gaps.next().value;
    const holding = (open, parts, close) =>
      open +
      parts.map((part) => gap() + part + gap()).join(',') +
      (parts.length > 0 && gap().length > 1 ? ',' : '') +
      gap() +
      close;
    const write = (inner) => {
      if (Array.isArray(inner)) return holding('[', inner.map(write), ']');
      if (typeof inner !== 'object' || inner === null) return JSON.stringify(inner);
      return holding(
        '{',
        Object.entries(inner).map(([key, each]) => `${JSON.stringify(key)}: ${write(each)}`),
        '}',
      );
    };
    return gap() + write(value) + gap();
  });

/** Pieces that a parser of JSON or YAML could take for syntax. */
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
export const awkwardText = madeOf(AWKWARD);

export const { value: awkwardJson } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(awkwardText, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(awkwardText, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
