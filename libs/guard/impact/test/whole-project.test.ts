import { expect, test, vi } from 'vitest';
import { Analysis } from '../src/analysis.ts';
import { everyTest, selectTests } from '../src/selection.ts';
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

const TESTED = {
  'package.json': JSON.stringify({ name: 'app', scripts: { test: 'vitest run' } }),
  'src/a.js': 'export const a = 1;\n',
  'src/b.js': "import './a.js';\n",
  'src/c.js': 'export const c = 1;\n',
  'src/fake.js': 'export const c = 2;\n',
  'src/reads.js': "import { readFileSync } from 'node:fs';\nreadFileSync(process.argv[2]);\n",
  'src/a.test.js': "import './a.js';\n",
  'src/b.test.js': "import './b.js';\n",
  'src/c.test.js': "import './c.js';\n",
  'src/__snapshots__/b.test.js.snap': 'one',
  'src/reads.test.js': "import './reads.js';\n",
  'src/too.test.js': "import './reads.js';\n",
};

function suiteOf({ model, graph }: Analysis) {
  return {
    command: model.projects[0].commands[0],
    tests: [...graph.tree.files.keys()].filter((path) => path.endsWith('.test.js')),
    aliases: [{ pattern: '^\\./c\\.js$', replacements: ['{root}/src/fake.js'] }],
    configFiles: [],
    setup: [],
    conditions: [],
    sequential: false,
  };
}

const selectedIn = (analysis: Analysis, asked = new Map()) =>
  selectTests(analysis, [suiteOf(analysis)], 'fast', asked, () => undefined).selected;

/** Analyses an edit with all that a selection on the unchanged tree has stored. */
async function afterEarlierSelection(edits) {
  const { analysis: first, store } = await analyse(TESTED, {});
  selectedIn(first);
  const edited = await analyse(TESTED, edits);
  const blobs = new Map(Object.keys(edits).map((path) => [path, edited.subject.files.get(path)]));
  Object.assign(edited.trees, { editedBetween: () => blobs });
  return Analysis.of({ ...edited, store, tree: edited.subject });
}

test.for([
  ['src/a.js', ['src/a.test.js', 'src/b.test.js']],
  ['src/fake.js', ['src/c.test.js']],
  ['src/a.test.js', ['src/a.test.js']],
  ['src/__snapshots__/b.test.js.snap', ['src/b.test.js']],
] as const)('under an alias, what was stored leads from %s to its tests', async ([path, tests]) => {
  const analysis = await afterEarlierSelection({ [path]: `${TESTED[path]}\nglobalThis.more = 1;\n` });
  expect(selectedIn(analysis).map(({ file }) => file)).toEqual(tests);
});

test('a test that is far from the change has no module read, and all its files when it is asked for', async () => {
  const analysis = await afterEarlierSelection({ 'src/fake.js': 'export const c = 3;\n' });
  const read = vi.spyOn(analysis.graph.modules, 'get');
  const [asked] = selectedIn(analysis, new Map([['src/b.test.js', 'asked']]));
  expect(asked.footprint.files).toEqual(expect.arrayContaining(['src/b.test.js', 'src/b.js', 'src/a.js']));
  expect(read.mock.calls.flat().filter((path) => /^src\/[ab]\./.test(path) && path in TESTED)).toEqual([]);
});

test('tests that may read their whole project share one list of files', async () => {
  const { analysis } = await analyse(TESTED, {});
  const [one, other] = everyTest(analysis, [suiteOf(analysis)]).filter(({ footprint }) => footprint.opaque);
  expect(one.footprint.files).toBe(other.footprint.files);
  expect(one.footprint.files.toSorted()).toEqual(Object.keys(TESTED).toSorted());
  expect(one.footprint.absent).toContain('src/__snapshots__/reads.test.js.snap');
});
