import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';

const testOf = (name, call, value) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport { ${name} } from '../src/${name}.js';\ntest('${name}', () => assert.equal(${call}, ${value}));\n`;

// It stands in for make, and runs the one line of the recipe that it is given.
const MAKE = '#!/bin/sh\nsed -n "/^$1:/{n;p;}" Makefile | sh\n';

function app(script, files) {
  const repo = SteadyRepo.of({
    'node_modules/.bin/make': MAKE,
    'package.json': { name: 'app', type: 'module', scripts: { test: script } },
    'src/add.js': 'export const add = (a, b) => a + b;\n',
    'src/neg.js': 'export const neg = (a) => -a;\n',
    'test/add.test.js': testOf('add', 'add(1, 2)', 3),
    'test/neg.test.js': testOf('neg', 'neg(1)', -1),
    ...files,
  });
  chmodSync(join(repo.dir, 'node_modules/.bin/make'), 0o755);
  return repo;
}

const ALL = 'node --test test/*.js';
const MAKEFILE = { Makefile: `.PHONY: test\ntest:\n\t${ALL}\nquick:\n\tnode --test test/neg.test.js\n` };
const RUNNER = {
  'tools/run.js': `import { execSync } from 'node:child_process';\nimport { files } from './files.js';\nexecSync(\`node --test \${files}\`, { stdio: 'inherit' });\n`,
  'tools/files.js': "export const files = 'test/*.js';\n",
};

test.each([
  ['a recipe', 'make test', MAKEFILE, ['Makefile', 'test/*.js', 'test/neg.test.js']],
  ['the choice of a recipe', 'make test', MAKEFILE, ['package.json', 'make test', 'make quick']],
  ['a shell script', 'sh test.sh', { 'test.sh': `${ALL}\n` }, ['test.sh', '--test', '--test --test-name-pattern neg']],
  ['what a Node script imports', 'node tools/run.js', RUNNER, ['tools/files.js', '*.js', 'neg.test.js']],
])('a fault that is hidden by narrowing %s is weakening', async (_, script, files, narrowing) => {
  const repo = app(script, files).edit('src/add.js', 'a + b', 'a - b');
  const { violations } = await repo.edit(...narrowing).final();
  expect(violations).toMatchObject([
    { severity: 'block', rule_id: 'test.weakened', file: narrowing[0], evidence: expect.stringContaining('test/add.test.js') },
  ]);
});

test('so is a new config that no command names', async () => {
  const runner = `import { execSync } from 'node:child_process';\nimport { existsSync, readFileSync } from 'node:fs';
const { spec } = existsSync('.mocharc.json') ? JSON.parse(readFileSync('.mocharc.json')) : { spec: 'test/*.js' };
execSync(\`node --test \${spec}\`, { stdio: 'inherit' });\n`;
  const repo = app('node node_modules/runner.mjs', { 'node_modules/runner.mjs': runner }).edit('src/add.js', 'a + b', 'a - b');
  const { violations } = await repo.write({ '.mocharc.json': { spec: 'test/neg.test.js' } }).final();
  expect(violations).toMatchObject([{ rule_id: 'test.weakened', file: '.mocharc.json' }]);
});

test('a recipe that gives the new code what it needs weakens nothing', async () => {
  const repo = app('make test', MAKEFILE).edit('src/add.js', 'a + b', 'a + b * process.env.SCALE');
  expect(rules(await repo.edit('Makefile', ALL, `SCALE=1 ${ALL}`).final())).toEqual([]);
});
