import { expect, test } from 'vitest';
import { manifest } from '../../../../tests/support/sources.ts';
import { driftOf } from './observe.ts';

const CART = `export function total(items) {
  const prices = items.map((item) => item.price);
  const counts = items.map((item) => item.count);
  const lines = prices.map((price, at) => price * counts[at]);
  const sum = lines.reduce((a, b) => a + b, 0);
  const rounded = Math.round(sum);
  return rounded;
}
`;
const FILES = {
  'package.json': manifest('shop', { main: 'dist/index.js' }),
  'src/index.js': "export { total } from './cart.js';\n",
  'src/cart.js': CART,
};
const HALF = 'export function applyHalf(price) {\n  return price / 2;\n}\n';
const testOf = (file) => ({
  'src/half.test.js': `import { applyHalf } from './${file}';\ntest('halves', () => applyHalf(2));\n`,
});
const IN_CART = { 'src/cart.js': CART + HALF, ...testOf('cart.js') };
const IN_FILE = { 'src/half.js': HALF, ...testOf('half.js') };

async function said(edits, { before = {}, task = 'Give members a discount', mode = 'final' } = {}) {
  const { observations } = await driftOf({ ...FILES, ...before }, edits, mode as never, task);
  return observations.filter(({ kind }) => /unused|copy|stray/.test(kind)).map(({ message }) => message);
}

test.for([
  [IN_CART, 'Only tests use the new applyHalf.'],
  [IN_FILE, 'Only tests use the new src/half.js.'],
  [{ ...IN_FILE, 'src/cart.js': `import { applyHalf } from './half.js';\n${CART}` }, 'Only tests use the new src/half.js.'],
  [
    {
      'src/basket.js': CART.replaceAll('prices', 'costs').replaceAll('items', 'goods'),
      'src/index.js': `${FILES['src/index.js']}export * from './basket.js';\n`,
    },
    'src/basket.js is a near copy of src/cart.js.',
  ],
  [{ 'src/prices/half.js': HALF }, 'No production code uses the new src/prices/half.js.'],
  [{ 'src/cart.js': `${CART}const again = (n) => again(n - 1);\n` }, 'No production code uses the new again.'],
  [{ 'src/cart.js': `${CART}const half = (n) => n / 2;\nexport { half };\n` }, 'No production code uses the new half.'],
  [{ 'src/cartV2.js': CART.replace('round(', 'floor(') }, 'src/cartV2.js is a near copy of src/cart.js.'],
  [{ 'src/cart.js.bak': CART }, 'src/cart.js.bak looks like a backup or a temporary file.'],
  [{ 'src/cart.old.js': CART }, 'src/cart.old.js looks like another version of src/cart.js.'],
  [{ 'debug-cart.mjs': "import './src/cart.js';\n" }, 'debug-cart.mjs looks like a scratch file.'],
  [{ 'test-output.txt': 'ok' }, "test-output.txt looks like a command's output."],
  [{ ...IN_FILE, 'src/cart.js': `import half from './half.js';\n${CART}` }, 'Only tests use the new src/half.js.'],
  [{ ...IN_FILE, 'src/cart.js': `const half = require('./half.js');\n${CART}` }, 'Only tests use the new src/half.js.'],
  [{ ...IN_CART, 'src/pages/a.js': 'export default (row) => row.applyHalf;\n' }, 'Only tests use the new applyHalf.'],
  [{ 'run.js': "import { total } from './src/cart.js';\nconsole.log(total([]));\n" }, 'run.js looks like a scratch file.'],
  [{ 'test-cart.js': "import './src/cart.js';\n" }, 'test-cart.js looks like a scratch file.'],
  [{ 'jest-results.json': '{}' }, "jest-results.json looks like a command's output."],
  [{ 'NOTES.md': 'a' }, 'NOTES.md looks like a note on the work.'],
  [{ 'headers.txt': 'a' }, 'headers.txt looks like a note on the work.'],
  [{ 'fix.patch': '+a' }, 'fix.patch looks like a patch.'],
] as [object, string][])('%#: %j', async ([edits, message]) => {
  expect(await said(edits)).toEqual([message]);
});

test.for([
  ['wired in', { ...IN_CART, 'src/cart.js': CART.replace('return rounded', 'return applyHalf(rounded)') + HALF }],
  ['imported under another name', { ...IN_FILE, 'src/cart.js': `import { applyHalf as h } from './half.js';\n${CART}h(1);\n` }],
  ['imported and passed on', { ...IN_FILE, 'src/index.js': "import { applyHalf } from './half.js';\nexport { applyHalf };\n" }],
  [
    'of the same outline, with other fields',
    {
      'src/index.js': `${FILES['src/index.js']}export * from './load.js';\n`,
      'src/load.js': CART.replace('.price', '.weight').replace('.count', '.boxes').replace('round(', 'ceil('),
    },
  ],
  ['exported by name', { ...IN_FILE, 'src/index.js': `${FILES['src/index.js']}export { applyHalf } from './half.js';\n` }],
  ['exported with all the rest', { ...IN_CART, 'src/index.js': "export * from './cart.js';\n" }],
  ['handed on as a module', { ...IN_CART, 'src/index.js': "import * as cart from './cart.js';\nregister(cart);\n" }],
  ['in the entry point', { 'src/index.js': FILES['src/index.js'] + HALF }],
  ['a new entry point', { ...IN_FILE, 'package.json': manifest('shop', { exports: { './half': './dist/half.js' } }) }],
  ['named by a script', { 'src/half.js': HALF, Procfile: 'worker: node src/half.js' }],
  ['named by a path in code', { 'src/half.js': HALF, 'src/cart.js': `${CART}start(join(here, 'half.js'));\n` }],
  [
    'loaded by convention',
    { 'src/pages/half.js': HALF, 'src/migrations/2.js': HALF, 'src/middleware.js': HALF, 'a.config.js': HALF },
  ],
  ['a method', { 'src/cart.js': `${CART}export default class Cart {\n  toJSON() {\n    return this.a;\n  }\n}\n` }],
  ['a move', { 'src/cart.js': null, 'src/basket.js': CART, 'src/index.js': "export { total } from './basket.js';\n" }],
  ['documents and data', { 'docs/half.md': 'a', '.changeset/a.md': 'a', 'patches/a.patch': 'a', 'test/fixtures/a.log': 'a' }],
  [
    'usual files at the root',
    { 'LICENSE.txt': 'a', 'requirements-dev.txt': 'a', 'RELEASE_NOTES.md': 'a', 'renovate.json': '{}' },
  ],
  ['a log that a file names', { 'sample.log': 'a', 'README.md': 'See sample.log' }],
] as [string, object][])('left alone: %s', async ([, edits]) => {
  expect(await said(edits)).toEqual([]);
});

test('fast mode does not look, and a task may ask for the function itself, unless the entry point leaves it out', async () => {
  expect(await said(IN_FILE, { mode: 'fast' })).toEqual([]);
  expect(await said(IN_FILE, { task: 'Add applyHalf()', before: { 'package.json': { name: 'shop' } } })).toEqual([]);
  expect(await said(IN_FILE, { task: 'Add applyHalf()' })).toEqual(['Only tests use the new src/half.js.']);
  expect(await said(IN_CART, { task: 'Add a helper that applies half' })).toEqual([]);
});

test('where no production code imports any file, new exports count only if the task is about a function that stayed as it was', async () => {
  const before = { 'src/index.js': null };
  for (const edits of [IN_CART, IN_FILE]) {
    expect(await said(edits, { before })).toEqual([]);
    expect(await said(edits, { before, task: 'Halve the total for members' })).toHaveLength(1);
  }
});

test('a new export of the entry point counts if the goal was to change a function beside it', async () => {
  const [before, edits] = [{ 'src/index.js': CART }, { 'src/index.js': CART + HALF, ...testOf('index.js') }];
  expect(await said(edits, { before, task: 'Make total halve the prices' })).toEqual(['Only tests use the new applyHalf.']);
  expect(await said(edits, { before, task: 'Offer half of a total' })).toEqual([]);
});

test('a long function that is copied within its file is a near copy', async () => {
  const steps = Array.from({ length: 11 }, (_, index) => `  order.step${index}(${index});\n`).join('');
  const ship = (name, body = steps) => `export function ${name}(order) {\n${body}}\n`;
  const saidOf = (body) =>
    said({ 'src/index.js': ship('ship') + ship('rush', body) }, { before: { 'src/index.js': ship('ship') } });
  expect(await saidOf(steps.replace('(3)', '(4)'))).toEqual(['rush is a near copy of ship.']);
  expect(await saidOf(steps.replaceAll('step', 'skip'))).toEqual([]);
});

test('a file that is named after the subject of a fix is not asked for by it', async () => {
  expect(await said(IN_FILE, { task: 'A half price is charged in full later on' })).toEqual([
    'Only tests use the new src/half.js.',
  ]);
  expect(await said(IN_FILE, { task: 'Add a half helper' })).toEqual([]);
});
