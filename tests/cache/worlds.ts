// Repositories for the cache's property test. Each file lists the texts that it can hold, the first being how it starts.
import { manifest, nodeTest, TSCONFIG, vitestFile } from '../support/sources.ts';

const json = (...values) => values.map((value) => JSON.stringify(value));
/** Texts of one size: the first two mean the same, and the last is a fault. */
const sums = (around) => ['a + b', 'b + a', 'a - b'].map(around);
const core = (more) =>
  manifest('core', { scripts: { test: 'node --test src/*.test.js', build: 'mkdir -p dist && cp src/*.js dist/' }, ...more });

/** Builds, a dependant, data that no import shows, a script, settings outside git, and the policy. */
const workspace = {
  name: 'a workspace on node:test',
  tools: [],
  files: {
    '.gitignore': ['node_modules\ndist\n.env\nlocal.js\n'],
    'package.json': json({ name: 'mono', private: true, workspaces: ['packages/*'] }),
    '.oguard/policy.yaml': ['version: 1\n', 'version: 1\nforbid: [{ id: no-swap, pattern: "b \\\\+ a" }]\n'],
    'packages/core/package.json': json(core(), core({ exports: './dist/index.js' }), core({ exports: './src/other.js' })),
    'packages/core/src/index.js': ["export * from './add.js';\n", "export * from './other.js';\n"],
    'packages/core/src/add.js': sums((sum) => `export function add(a, b) {\n  return ${sum};\n}\n`),
    'packages/core/src/other.js': sums((sum) => `export const add = (a, b) => ${sum};\n`),
    'packages/core/src/add.test.js': ['2, 3), 5', '3, 3), 6', '3, 3), 7'].map((rest) =>
      nodeTest("import { add } from './add.js';", { adds: `assert.equal(add(${rest})` }),
    ),
    'packages/api/package.json': json(
      ...['node --test', 'node --env-file=.env --test', 'node --conditions=odd --test'].map((test) =>
        manifest('api', {
          dependencies: { core: '1.0.0' },
          imports: { '#rate': { odd: './src/odd.js', default: './src/local.js' } },
          scripts: { test },
        }),
      ),
    ),
    'packages/api/.env': ['SIGN=+\n', 'SIGN=-\n'],
    'packages/api/src/local.js': ['export default 2;\n', 'export default 3;\n'],
    'packages/api/src/odd.js': ['export default 2;\n', 'export default 3;\n'],
    'packages/api/rates.csv': ['2', '2\n', '3'],
    'packages/api/rate.sh': ['#!/bin/sh\necho 2\n', '#!/bin/sh\necho 3\n'],
    'packages/api/src/total.test.js': [
      nodeTest("import { add } from 'core';\nimport rate from '#rate';", {
        totals: "assert.deepEqual([add(rate, 3), process.env.SIGN ?? '+'], [5, '+'])",
      }),
    ],
    'packages/api/src/rates.test.js': [
      nodeTest("import fs from 'node:fs';\nimport { execFileSync } from 'node:child_process';", {
        reads: "assert.equal(fs.readFileSync('rates.csv') * execFileSync('./rate.sh'), 4)",
      }),
    ],
  },
  movable: [
    ['packages/core/src/add.js', 'packages/core/src/sum.js'],
    ['packages/core/src/other.js', 'packages/core/src/spare.js'],
    ['packages/core/src/add.test.js', 'packages/core/src/sum.test.js'],
    ['packages/api/rates.csv', 'packages/core/rates.csv'],
  ],
  script: 'packages/api/rate.sh',
};

const config = (target, setup) =>
  `export default { resolve: { alias: { '@rate': new URL('./src/${target}.ts', import.meta.url).pathname } }, test: { pool: 'threads', setupFiles: ${JSON.stringify(setup)} } };\n`;
const math = (sum, product) =>
  `export function add(a: number, b: number) {\n  return ${sum};\n}\nexport function times(a: number, b: number) {\n  return ${product};\n}\n`;

/** Execution records, a warm runner, aliases, a setup file and the compiler. */
const vitest = {
  name: 'a package on Vitest and tsc',
  tools: ['vitest', 'typescript'],
  files: {
    '.gitignore': ['node_modules\n'],
    'package.json': json({ name: 'one', private: true, type: 'module', scripts: { test: 'vitest run', typecheck: 'tsc' } }),
    'tsconfig.json': json(
      ...[true, false].map((strict) => ({ compilerOptions: { ...TSCONFIG.compilerOptions, strict }, include: ['src'] })),
    ),
    'vitest.config.js': [config('two', []), config('three', []), config('two', ['./setup.js'])],
    'setup.js': ['globalThis.ready = true;\n', 'Math.abs = () => 0;\n'],
    'src/math.ts': [
      ...sums((sum) => math(sum, 'a * b')),
      ...['b * a', 'a / b', 'add(a, b) + 1'].map((product) => math('a + b', product)),
      math('a - b', 'add(a, b) + 1'),
    ],
    'src/two.ts': ['export default 2;\n', 'export default 3;\n'],
    'src/three.ts': ['export default 3;\n', 'export default 2;\n'],
    'src/user.ts': ['x: number', 'x: string', 'x        '].map(
      (parameter) => `import { add } from './math';\nexport const twice = (${parameter}) => add(x, x);\n`,
    ),
    'src/math.js': [null, 'export const add = () => 0;\nexport const times = (a, b) => a * b;\n'],
    'test/add.test.ts': [vitestFile("import { add } from '../src/math';", "test('adds', () => expect(add(2, 3)).toBe(5));")],
    'test/times.test.ts': [
      vitestFile("import { times } from '../src/math';", "test('times', () => expect(times(2, 3)).toBe(6));"),
    ],
    'test/rate.test.ts': [vitestFile("import rate from '@rate';", "test('rate', () => expect(Math.abs(rate)).toBe(2));")],
    // A smaller suite is not kept warm.
    ...Object.fromEntries(
      [1, 2, 3, 4, 5, 6, 7].map((n) => [`test/idle-${n}.test.ts`, [vitestFile('', "test('idle', () => expect(1).toBe(1));")]]),
    ),
  },
  movable: [
    ['src/math.ts', 'src/math/index.ts'],
    ['src/two.ts', 'src/deux.ts'],
    ['test/add.test.ts', 'test/sum.test.ts'],
  ],
};

export const WORLDS = { workspace, vitest };
