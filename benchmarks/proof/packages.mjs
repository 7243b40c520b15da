// Git repositories made from small npm packages that ship their tests.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitAll, git } from '../../tools/scratch.mjs';
import { replaceSpan } from '../tasks/edits.mjs';
import { HOME } from './shelves.mjs';

/** Node's arguments for a run: `cold` with no cache, and `quick` in as few processes as will do. */
export const RUNNERS = {
  node: { script: 'node --test', cold: ['--test'], quick: ['--test'] },
  vitest: {
    script: 'vitest run',
    cold: ['node_modules/vitest/vitest.mjs', 'run', '--no-cache'],
    quick: ['node_modules/vitest/vitest.mjs', 'run', '--pool=threads', '--no-isolate', '--maxWorkers=1'],
  },
  jest: {
    script: 'jest',
    cold: ['node_modules/jest/bin/jest.js', '--no-cache', '--runInBand'],
    quick: ['node_modules/jest/bin/jest.js', '--runInBand'],
  },
};

const TYPESCRIPT = { typescript: '5.5.4' };
const JEST = { ...TYPESCRIPT, jest: '29.7.0', 'ts-jest': '29.2.6' };
const tsJest = (testRegex) => ({ testRegex, transform: { '\\.ts$': ['ts-jest', { isolatedModules: true }] } });
const tsconfig = (compilerOptions) => ({
  compilerOptions: { target: 'es2020', lib: ['es2020'], types: [], skipLibCheck: true, ...compilerOptions },
  include: ['src'],
  exclude: ['**/*.spec.ts', '**/__tests__'],
});

/*
 * `take` is what is unpacked, `leave` what is then removed, and `edits` make the rest run here.
 * `tests` says how a test is written there, and how a new test file begins.
 */

const commonJs = (name, spec, imports, manifest) => ({
  name,
  spec,
  runner: 'node',
  take: ['index.js', 'test', 'types/index.d.ts', 'README.md'],
  manifest: { type: 'commonjs', main: 'index.js', types: 'types/index.d.ts', ...manifest },
  tests: {
    call: 'test',
    quote: "'",
    indent: '  ',
    end: '',
    head: `'use strict'\n\nconst assert = require('node:assert/strict')\nconst { test } = require('node:test')\n${imports}`,
  },
});

export const REFS = commonJs('refs', 'json-schema-ref-resolver@3.0.1', "const { RefResolver } = require('../index.js')", {
  dependencies: { dequal: '2.0.3' },
});

export const NEGOTIATOR = commonJs(
  'negotiator',
  '@fastify/accept-negotiator@2.1.3',
  "const { negotiate, Negotiator } = require('../index')",
  { devDependencies: { '@matteo.collina/tspl': '0.1.1' } },
);

export const CONTENT_TYPE = commonJs('content-type', 'fast-content-type-parse@3.0.0', "const contentType = require('..')");

export const COMMENTS = {
  name: 'comments',
  spec: 'comment-parser@1.4.1',
  runner: 'vitest',
  typecheck: true,
  take: ['src', 'tests/unit', 'README.md'],
  manifest: { type: 'module', exports: './src/index.ts', devDependencies: { ...TYPESCRIPT, vitest: '4.0.18', vite: '6.4.1' } },
  files: {
    'tsconfig.json': tsconfig({ module: 'node16' }),
    'vitest.config.js': 'export default { test: { globals: true } };\n',
  },
  tests: {
    call: 'test',
    quote: "'",
    indent: '  ',
    end: ';',
    head: "import { inspect, parse, stringify, tokenizers, transforms } from '../../src/index.js';",
  },
};

export const ENTITIES = {
  name: 'entities',
  spec: 'entities@6.0.1',
  runner: 'vitest',
  typecheck: true,
  take: ['src', 'readme.md'],
  // This test reads tables that the package does not ship.
  leave: ['src/index.spec.ts', 'src/generated/.eslintrc.json'],
  manifest: { type: 'module', exports: './src/index.ts', devDependencies: { ...TYPESCRIPT, vitest: '3.2.4', vite: '6.4.1' } },
  files: { 'tsconfig.json': tsconfig({ module: 'node16', strict: true }) },
  tests: {
    call: 'it',
    quote: '"',
    indent: '    ',
    end: ';',
    head: 'import { it, expect } from "vitest";\nimport * as entities from "./index.js";',
  },
};

const BACKOFF_TEST = 'src/backoff.spec.ts';

export const BACKOFF = {
  name: 'backoff',
  spec: 'exponential-backoff@3.1.2',
  runner: 'jest',
  typecheck: true,
  take: ['src', 'README.md'],
  manifest: { main: 'src/backoff.ts', jest: tsJest('\\.spec\\.ts$'), devDependencies: JEST },
  files: {
    'tsconfig.json': tsconfig({ module: 'commonjs', strict: true }),
    'src/timers.d.ts': 'declare function setTimeout(callback: (value?: unknown) => void, delay?: number): unknown;\n',
  },
  edits: [
    // Jest has renamed this method.
    {
      file: 'src/delay/always/always.delay.spec.ts',
      change: (text) => text.replaceAll('runTimersToTime', 'advanceTimersByTime'),
    },
    // These tests measure the wall clock, and fail on a busy machine.
    replaceSpan(BACKOFF_TEST, 'describe(`when the #backOffOptions.startingDelay', 'describe("when request', ''),
    replaceSpan(BACKOFF_TEST, 'it("when the #BackOffOptions.retry function returns', 'describe(`when calling', ''),
    replaceSpan(BACKOFF_TEST, '\n\n    it(`when setting the #BackOffOption.timeMultiple', '\n  });\n});', ''),
  ],
  tests: { call: 'it', quote: '"', indent: '  ', end: ';', head: '' },
};

export const PATHS = {
  name: 'paths',
  spec: 'tsconfig-paths@4.2.0',
  runner: 'jest',
  take: ['src', 'README.md', 'CHANGELOG.md'],
  manifest: {
    main: 'lib/index.js',
    jest: tsJest('\\.test\\.ts$'),
    dependencies: { json5: '2.2.3', minimist: '1.2.8', 'strip-bom': '3.0.0' },
    devDependencies: JEST,
  },
  files: { 'tsconfig.json': tsconfig({ module: 'commonjs', types: ['node'], rootDir: 'src', outDir: 'lib' }) },
  tests: { call: 'it', quote: '"', indent: '  ', end: ';', head: '' },
};

export const folderOf = ({ name }) => join(HOME, name);

/** Makes the repository, unless it is there. This needs the network. */
export function make(repository) {
  const { name, spec, runner, typecheck, take, leave = [], manifest, files, edits = [] } = repository;
  const dir = folderOf(repository);
  if (existsSync(join(dir, '.git'))) return;
  const run = (program, ...args) => execFileSync(program, args, { cwd: dir, encoding: 'utf8' }).trim();
  const write = (path, content) =>
    writeFileSync(join(dir, path), typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);

  mkdirSync(dir, { recursive: true });
  const tarball = run('npm', 'pack', '--silent', spec);
  run('tar', 'xzf', tarball, '--strip-components=1', ...[...take, 'LICENSE'].map((path) => `package/${path}`));
  for (const path of [tarball, ...leave]) rmSync(join(dir, path));
  for (const { file, change } of edits) write(file, change(readFileSync(join(dir, file), 'utf8')));
  for (const [path, content] of Object.entries(files ?? {})) write(path, content);
  const scripts = { test: RUNNERS[runner].script, ...(typecheck && { typecheck: 'tsc --noEmit' }) };
  write('package.json', { name, private: true, scripts, ...manifest });
  write('.gitignore', 'node_modules\n');
  run('npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund');
  git(dir, 'init', '--quiet', '--initial-branch=main');
  commitAll(dir, 'From npm');
}
