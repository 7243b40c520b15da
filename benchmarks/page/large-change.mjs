// A package of files with 130 lines each, and a change of 34 lines to every one of them, in eight places.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitAll, git } from '../../tools/scratch.mjs';

const FILES_IN_AREA = 50;
const FUNCTIONS = 8;

const upTo = (count) => Array.from({ length: count }, (_, index) => index);

function functionOf(file, index, isChanged) {
  const charge = isChanged
    ? `  const charge = Math.round(amount * rate * 100) / 100;\n  return charge + minimumHandlingCharge + ${file};`
    : `  const charge = amount * rate;\n  return charge + minimumHandlingCharge;`;
  return `/**
 * What an order of kind ${file}.${index} costs to handle, before tax and after any discount.
 */
export function charge${index}(order, minimumHandlingCharge = ${index}) {
  const { amount, country = 'NL', express = false } = order;
  if (typeof amount !== 'number') {
    throw new TypeError(\`The amount of an order must be a number, not \${typeof amount}\`);
  }
  const rates = { NL: 0.0${index + 1}, BE: 0.0${index + 2}, DE: 0.1${file} };
  const base = rates[country] ?? rates.NL;
  const rate = express ? base * 2 : base;
${charge}
}

`;
}

const sourceOf = (file, isChanged) =>
  `// Charges for handling, table ${file}.\nexport const version = ${isChanged ? 2 : 1};\n\n${upTo(FUNCTIONS)
    .map((index) => functionOf(file, index, isChanged))
    .join('')}`;

const testOf = (files) => `import assert from 'node:assert';
import test from 'node:test';
${files.map((file) => `import * as table${file} from './table${file}.js';`).join('\n')}

for (const [index, { version, ...charges }] of [${files.map((file) => `table${file}`).join(', ')}].entries())
  test(\`table \${index} charges for an order\`, () => {
    for (const charge of Object.values(charges)) assert.ok(charge({ amount: 100 }) > 0);
  });
`;

/** Commits the package, and gives a function that makes the change. */
export function makeLargeChange(dir, count) {
  const write = (path, text) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  };
  const writeSources = (isChanged) => {
    for (const file of upTo(count))
      write(`src/area${Math.floor(file / FILES_IN_AREA)}/table${file}.js`, sourceOf(file, isChanged));
  };
  write('package.json', JSON.stringify({ name: 'charges', private: true, type: 'module', scripts: { test: 'node --test' } }));
  writeSources(false);
  for (const area of upTo(count / FILES_IN_AREA))
    write(`src/area${area}/tables.test.js`, testOf(upTo(FILES_IN_AREA).map((index) => area * FILES_IN_AREA + index)));
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commitAll(dir);
  return () => writeSources(true);
}
