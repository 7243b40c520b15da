import { expect, test } from 'vitest';
import { manifest } from '../../../../tests/support/sources.ts';
import { driftOf } from './observe.ts';

const CALLS = Array.from({ length: 12 }, (_, at) => `  add('item', ${at});\n`);
const inFunction = (lines) => `export function fill() {\n${lines.join('')}}\n`;
const OLD = inFunction(CALLS);
const DOUBLE = OLD.replaceAll("'", '"');
const WIDE = OLD.replaceAll('  ', '    ');
const CRLF = OLD.replaceAll('\n', '\r\n');

async function said(text, files = {}, task = 'Fix the price format', edits = {}) {
  const before = { 'package.json': manifest('shop'), 'src/a.js': OLD, ...files };
  const { observations } = await driftOf(before, { 'src/a.js': `${text}export const fix = 1;\n`, ...edits }, 'fast', task);
  return observations.filter(({ kind }) => kind === 'noise').map(({ message }) => message);
}

test.for([
  [DOUBLE, '12 lines changed in layout alone: quotes.'],
  [WIDE, '12 lines changed in layout alone: indentation.'],
  [CRLF, '14 lines changed in layout alone: line endings.'],
  [OLD.replaceAll(';', ''), '12 lines changed in layout alone: semicolons.'],
  [OLD.replaceAll(', ', ','), '12 lines changed in layout alone: spacing.'],
  [OLD.replaceAll(', ', ',\n    '), '24 lines changed in layout alone: line breaks.'],
])('%#', async ([text, message]) => {
  expect(await said(text)).toEqual([message]);
});

test.for([
  ['a few lines', OLD.replace(/'item', ([0-4]\b)/g, '"item", $1')],
  ['a new block', inFunction(['  if (on) {\n', ...CALLS.map((line) => `  ${line}`), '  }\n'])],
  ['moved lines', inFunction(CALLS.toReversed())],
  ['other code', OLD.replaceAll('add', 'put')],
])('left alone: %s', async ([, text]) => {
  expect(await said(text)).toEqual([]);
});

test('a formatter excuses only the layout that its settings ask for', async () => {
  expect(await said(DOUBLE, { '.prettierrc': '{}' })).toEqual([]);
  expect(await said(DOUBLE, { '.prettierrc': { singleQuote: true } })).toHaveLength(1);
  expect(await said(WIDE, { '.prettierrc': 'tabWidth: 4' })).toEqual([]);
  expect(await said(WIDE, { 'package.json': manifest('shop', { devDependencies: { prettier: '^3' } }) })).toHaveLength(1);
  expect(await said(WIDE, { '.editorconfig': '[*]\nindent_size = 4\n' })).toEqual([]);
  expect(await said(DOUBLE, { '.editorconfig': '[*]\nindent_size = 4\n' })).toHaveLength(1);
  expect(await said(DOUBLE, { 'biome.json': '{}' })).toEqual([]);
  expect(await said(CRLF, { 'biome.json': '{}' })).toHaveLength(1);
  expect(await said(WIDE, {}, '', { '.prettierrc': '{}' })).toEqual([]);
});

test('a task may be to format', async () => {
  expect(await said(DOUBLE, {}, 'Reformat the cart')).toEqual([]);
  expect(await said(DOUBLE, {}, 'Use double quotes')).toEqual([]);
});
