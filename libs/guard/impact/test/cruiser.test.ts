import { expect, test, vi } from 'vitest';
import { Analysis } from '../src/analysis.ts';
import type { AskCruiser } from '../src/imports/cruiser.ts';
import { analyse } from './analyse.ts';

const FILES = { 'package.json': { name: 'app' }, 'src/a.js': 'exports.a = 1;\n', 'README.md': 'One.\n' };
const EDIT = { 'src/a.js': 'exports.a = 2;\n' };
const AMD = { ...FILES, 'src/user.js': "define(['./a'], () => 1);\n" };
const answering = (...specifiers) => vi.fn<AskCruiser>(async () => ({ 'src/user.js': specifiers }));

/** Another analysis with the same store, in which src/user.js may have other content. */
function again(sides, askCruiser, blob = sides.subject.files.get('src/user.js')) {
  const tree = { ...sides.subject, files: new Map(sides.subject.files).set('src/user.js', blob) };
  return Analysis.of({ ...sides, tree, askCruiser });
}
const withoutGit = (sides) => Object.assign(sides.trees, { editedBetween: () => new Map() });

test('an edge that only dependency-cruiser sees is a doubt until it has been asked, and counts from then on', async () => {
  const sides = await analyse(AMD, EDIT);
  withoutGit(sides);
  const seen = (analysis) => [analysis.importersOf('src/a.js'), analysis.walker().from(['src/user.js']).opaque?.how];
  expect(seen(sides.analysis)).toEqual([[], 'another module loader']);
  expect(seen(await again(sides, async () => ({})))).toEqual([[], 'another module loader']);

  const ask = answering('./a');
  expect(seen(await again(sides, ask))).toEqual([['src/user.js'], undefined]);
  expect(seen(await again(sides, undefined))).toEqual([['src/user.js'], undefined]);
  await again(sides, ask);
  expect(ask).toHaveBeenCalledExactlyOnceWith({ files: ['src/user.js'], withJsDoc: [], loaders: [] });
});

test('an edit is read again only if the file holds something that was no import before', async () => {
  const timesAsked = async (...specifiers) => {
    const ask = answering(...specifiers);
    const sides = await analyse({ ...AMD, 'edited.txt': `${AMD['src/user.js']}void 0;\n` }, EDIT, ask);
    withoutGit(sides);
    const blob = sides.subject.files.get('edited.txt');
    await again(sides, ask, blob);
    return ask.mock.calls.length;
  };
  expect([await timesAsked('./a'), await timesAsked()]).toEqual([1, 2]);
});

test.each([
  ['a list that the index has read too', "if (amd) define(['./a', 'exports'], f); else f(require('./a'));", EDIT],
  ['a list of packages', "define(['jquery'], () => 1);", EDIT],
  ['a function that no config names as a loader', "load('./a');", EDIT],
  ['a type from the same project', "/** @type {import('./a')} */\nlet a;", EDIT],
  ['a change to documents alone', AMD['src/user.js'], { 'README.md': 'Two.\n' }],
])('dependency-cruiser is not started for %s', async (_, text, edits) => {
  const ask = answering('./a');
  const config = { '.dependency-cruiser.cjs': "module.exports = {\n  // exoticRequireStrings: ['load'],\n};\n" };
  await analyse({ ...FILES, ...config, 'src/user.js': text }, edits, ask);
  expect(ask).not.toHaveBeenCalled();
});
