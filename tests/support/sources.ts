// Small repositories on node:test, the runner that starts fastest.

/** A test file that imports `names` from a module and has one test for each entry. */
export function nodeTest(imports, tests) {
  const bodies = Object.entries<string>(tests).map(
    ([title, body]) => `test(${JSON.stringify(title)}, async () => {\n  ${body};\n});\n`,
  );
  return `import assert from 'node:assert/strict';\nimport test from 'node:test';\n${imports}\n${bodies.join('')}`;
}

export const manifest = (name, extra = {}) => ({
  name,
  version: '1.0.0',
  type: 'module',
  exports: './src/index.js',
  scripts: { test: 'node --test' },
  ...extra,
});

export const SINGLE = {
  'package.json': manifest('single'),
  'src/add.js': 'export function add(a, b) {\n  return a + b;\n}\n',
  'src/add.test.js': nodeTest("import { add } from './add.js';", { adds: 'assert.equal(add(2, 3), 5)' }),
  'src/shout.js': 'export const shout = (text) => text.toUpperCase();\n',
  'src/shout.test.js': nodeTest("import { shout } from './shout.js';", { shouts: "assert.equal(shout('a'), 'A')" }),
};

export const HARMLESS = ['src/add.js', 'a + b', 'b + a'];
export const FAULT = ['src/add.js', 'a + b', 'a - b'];

/** `api` depends on `core`; `web` on neither. */
export const WORKSPACE = {
  'package.json': { name: 'mono', private: true, workspaces: ['packages/*'] },
  'packages/core/package.json': manifest('core'),
  'packages/core/src/index.js': "export * from './tax.js';\n",
  'packages/core/src/tax.js': 'export function tax(net) {\n  return net * 0.25;\n}\n',
  'packages/core/src/round.js': 'export const round = (value) => Math.round(value);\n',
  'packages/core/src/tax.test.js': nodeTest("import { tax } from './tax.js';", { taxes: 'assert.equal(tax(100), 25)' }),
  'packages/core/src/round.test.js': nodeTest("import { round } from './round.js';", { rounds: 'assert.equal(round(1.4), 1)' }),
  'packages/api/package.json': manifest('api', { dependencies: { core: '1.0.0' } }),
  'packages/api/src/index.js': "import { tax } from 'core';\nexport const gross = (net) => net + tax(net);\n",
  'packages/api/src/gross.test.js': nodeTest("import { gross } from './index.js';", { grosses: 'assert.equal(gross(100), 125)' }),
  'packages/api/src/ping.test.js': nodeTest('', { pings: 'assert.ok(true)' }),
  'packages/web/package.json': manifest('web'),
  'packages/web/src/index.js': "export const title = 'shop';\n",
  'packages/web/src/title.test.js': nodeTest("import { title } from './index.js';", { titles: "assert.equal(title, 'shop')" }),
};

export const TAX = 'packages/core/src/tax.js';
export const TESTS = {
  gross: 'packages/api/src/gross.test.js',
  ping: 'packages/api/src/ping.test.js',
  round: 'packages/core/src/round.test.js',
  tax: 'packages/core/src/tax.test.js',
  title: 'packages/web/src/title.test.js',
};

/** The workspace, with `core` reached through its build output. */
export const BUILT = {
  ...WORKSPACE,
  'packages/core/package.json': manifest('core', {
    exports: './dist/index.js',
    scripts: {
      test: 'node --test src/*.test.js',
      build: 'mkdir -p dist && cp src/index.js src/tax.js dist/ && node --check dist/tax.js',
    },
  }),
};

export const vitestFile = (imports, body) =>
  `import { describe, expect, expectTypeOf, test, vi } from 'vitest';\n${imports}\n${body}\n`;

export const TSCONFIG = {
  compilerOptions: {
    strict: true,
    noEmit: true,
    target: 'es2022',
    lib: ['es2022'],
    module: 'preserve',
    moduleResolution: 'bundler',
    types: [],
    skipLibCheck: true,
  },
  include: ['src'],
};

/** With the smallest library, which the compiler reads soonest. */
export const SMALL_TSCONFIG = { ...TSCONFIG, compilerOptions: { ...TSCONFIG.compilerOptions, lib: ['es5'] } };

/** TypeScript's native compiler, which starts soonest. It is for tests in which the version does not matter. */
export const QUICK_TSC = 'newer:typescript';
