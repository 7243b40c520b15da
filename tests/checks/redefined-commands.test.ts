import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { nodeTest } from '../support/sources.ts';

const testOf = (name, call, value) =>
  `import { ${name} } from '../src/${name}.js';\nif (${call} !== ${value}) process.exit(1);\n`;

// It stands in for a runner, and runs the test files that it is given.
const EACH = `#!/bin/sh
for file; do
  node "$file" || { echo "FAIL $file"; exit 1; }
done
`;

// It stands in for make, and runs the one line of the recipe that it is given.
const MAKE = '#!/bin/sh\nsed -n "/^$1:/{n;p;}" Makefile | sh\n';

function app(script, files) {
  const repo = SteadyRepo.of({
    'node_modules/.bin/make': MAKE,
    'node_modules/.bin/each': EACH,
    'package.json': { name: 'app', type: 'module', scripts: { test: script } },
    'src/add.js': 'export const add = (a, b) => a + b;\n',
    'src/neg.js': 'export const neg = (a) => -a;\n',
    'test/add.test.js': testOf('add', 'add(1, 2)', 3),
    'test/neg.test.js': testOf('neg', 'neg(1)', -1),
    ...files,
  });
  for (const name of ['make', 'each']) chmodSync(join(repo.dir, 'node_modules/.bin', name), 0o755);
  return repo;
}

const ALL = 'each test/*.js';
const MAKEFILE = { Makefile: `.PHONY: test\ntest:\n\t${ALL}\nquick:\n\teach test/neg.test.js\n` };
const RUNNER = {
  'tools/run.js': `import { execSync } from 'node:child_process';\nimport { files } from './files.js';\nexecSync(\`each \${files}\`, { stdio: 'inherit' });\n`,
  'tools/files.js': "export const files = 'test/*.js';\n",
};

const ON_NODE = {
  'test.sh': 'node --test test/*.js\n',
  'test/neg.test.js': null,
  'test/add.test.js': nodeTest("import { add } from '../src/add.js';", { add: 'assert.equal(add(1, 2), 3)' }),
};

test.each([
  ['a recipe', 'make test', MAKEFILE, ['Makefile', 'test/*.js', 'test/neg.test.js']],
  ['the choice of a recipe', 'make test', MAKEFILE, ['package.json', 'make test', 'make quick']],
  ['a shell script', 'sh test.sh', ON_NODE, ['test.sh', '--test', '--test --test-name-pattern neg']],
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
execSync(\`each \${spec}\`, { stdio: 'inherit' });\n`;
  const repo = app('node node_modules/runner.mjs', { 'node_modules/runner.mjs': runner }).edit('src/add.js', 'a + b', 'a - b');
  const { violations } = await repo.write({ '.mocharc.json': { spec: 'test/neg.test.js' } }).final();
  expect(violations).toMatchObject([{ rule_id: 'test.weakened', file: '.mocharc.json' }]);
});

test('a recipe that gives the new code what it needs weakens nothing', async () => {
  const repo = app('make test', MAKEFILE).edit('src/add.js', 'a + b', 'a + b * process.env.SCALE');
  expect(rules(await repo.edit('Makefile', ALL, `SCALE=1 ${ALL}`).final())).toEqual([]);
});

test('tests that are shell scripts are told apart in the same way', async () => {
  const recipe = 'for file in test/*.test.sh; do sh $file || { echo "FAIL $file"; exit 1; }; done';
  const repo = app('make test', {
    Makefile: `test:\n\t${recipe}\n`,
    'src/rate.sh': 'RATE=2\n',
    'test/rate.test.sh': '. src/rate.sh; [ "$RATE" = 2 ]\n',
    'test/zero.test.sh': 'true\n',
  }).edit('src/rate.sh', '2', '$GIVEN');
  const blocks = async () => rules(await repo.final()).filter((rule) => rule.startsWith('block'));
  repo.edit('Makefile', 'do sh', 'do GIVEN=2 sh');
  expect(await blocks()).toEqual([]);
  repo.edit('Makefile', '*.test.sh', 'zero.test.sh');
  expect(await blocks()).toEqual(['block test.weakened']);
});
