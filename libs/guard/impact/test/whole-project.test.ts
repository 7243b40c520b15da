import { expect, test } from 'vitest';
import { Analysis } from '../src/analysis.ts';
import { analyse } from './analyse.ts';

const FILES = {
  'package.json': JSON.stringify({ name: 'root', workspaces: ['packages/*'] }),
  'packages/app/package.json': JSON.stringify({ name: 'app' }),
  'packages/app/main.js': "import '../lib/a.js';\nimport './plain.js';\n",
  'packages/app/plain.js': 'export const plain = 1;\n',
  'packages/lib/package.json': JSON.stringify({ name: 'lib' }),
  'packages/lib/a.js': "import './b.js';\nimport './c.js';\n",
  'packages/lib/b.js': 'export const b = process.env.SHOP_REGION;\n',
  'packages/lib/c.js': "import 'node:sqlite';\nimport { readFileSync } from 'node:fs';\nreadFileSync(process.argv[2]);\n",
  'packages/lib/d.js': "import 'left-out';\nimport './nowhere.js';\n",
  'packages/lib/unused.js': 'export const unused = 1;\n',
};

test.for([
  ['only a body changes', { 'packages/app/plain.js': 'export const plain = 2;\n' }],
  ['a plain file gains imports', { 'packages/app/plain.js': "import '../lib/d.js';\n" }],
  ['a plain file starts to read a variable', { 'packages/app/plain.js': 'export const plain = process.env.SHOP_NAME;\n' }],
  ['a plain file imports one as text', { 'packages/app/plain.js': "import '../lib/unused.js?raw';\n" }],
  ['an import is dropped', { 'packages/lib/a.js': "import './b.js';\n" }],
] as const)('a walk along the stored edges finds what one through every module does, when %s', async ([, edits]) => {
  const { analysis: first, ...sides } = await analyse(FILES, {});
  expect(first.footprintOfProject('app').variables).toEqual(['SHOP_REGION']);
  const edited = await analyse(FILES, edits);
  const blobs = new Map(Object.keys(edits).map((path) => [path, edited.subject.files.get(path)]));
  Object.assign(edited.trees, { editedBetween: () => blobs });
  const analysis = await Analysis.of({ ...edited, store: sides.store, tree: edited.subject });
  // An alias, though it matches nothing, makes a walk read every module.
  const suite = { aliases: [{ pattern: '^none$', replacements: [] }], conditions: [] } as never;
  const files = analysis.filesUnder('app');
  const read = analysis.walker(suite).from(files);
  expect(analysis.walker().from(files)).toEqual(read);
  expect(analysis.footprintOfProject('app')).toEqual(analysis.footprint('app', read, false));
});
