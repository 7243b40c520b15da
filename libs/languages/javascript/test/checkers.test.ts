import { expect, test } from 'vitest';
import { findCheckers } from '../src/discovery/checkers.ts';
import { findTests } from '../src/discovery/commands.ts';
import { findOtherSuites } from '../src/discovery/other-suites.ts';
import { targetOf } from '../src/discovery/targets.ts';

function discover(scripts: Record<string, string>, files = {}) {
  const node = { name: 'app', nxName: 'app', root: '.', home: '.', dependencies: [], targets: {} };
  const source = { node, scripts, usesNx: false, has: () => false, nameOf: String };
  const names = Object.keys(scripts);
  const context = {
    project: node,
    target: (name) => targetOf(source, name),
    needsOf: () => [],
    names,
    isInstalled: (program) => program !== 'hadolint',
    mainBuild: () => undefined,
  };
  const found = [findCheckers('typecheck', context), findCheckers('lint', context)];
  const tests = findTests(context);
  return {
    run: found.flatMap(({ preparations, commands }) => [...preparations, ...commands].map(({ kind, line }) => `${kind} ${line}`)),
    left: found.flatMap(({ refused }) => refused.map(({ name, reason }) => `${name}: ${reason}`)),
    tests: tests.commands.map(({ line }) => line),
    suites: findOtherSuites(names, tests, context, (path) => files[path]).suites.map(({ name }) => name),
  };
}

test.each<[Record<string, string>, string[], string[]?]>([
  [
    { check: 'svelte-kit sync && svelte-check', 'check:watch': 'svelte-kit sync && svelte-check --watch', lint: 'eslint .' },
    ['build svelte-kit sync', 'typecheck svelte-check', 'lint eslint .'],
  ],
  [{ check: 'astro check && node scripts/links.js' }, ['typecheck astro check', 'lint node scripts/links.js']],
  [
    {
      build: 'run-p type-check "build-only {@}" --',
      'type-check': 'vue-tsc --build',
      lint: 'run-s "lint:*"',
      'lint:oxlint': 'oxlint . --fix',
      'lint:eslint': 'eslint . --fix --cache',
      format: 'prettier --write src/',
    },
    ['typecheck vue-tsc --build', 'lint oxlint . --fix', 'lint eslint . --cache --fix-dry-run'],
    ['format: it edits files'],
  ],
  [
    {
      lint: 'eslint .',
      'lint:fix': 'eslint . --ext .js --fix',
      'lint:css': 'stylelint "**/*.css"',
      format: 'prettier --write .',
      'format:check': 'prettier --check .',
      knip: 'knip',
      ci: 'npm run lint && npm run knip && npm run deploy',
      deploy: 'vercel',
    },
    ['lint eslint .', 'lint knip', 'lint stylelint "**/*.css"', 'lint prettier --check .'],
  ],
  [
    { typecheck: 'tsc --noEmit', 'typecheck:node': 'tsc -p tsconfig.node.json', 'build:types': 'tsc --declaration' },
    ['typecheck tsc --noEmit', 'typecheck tsc -p tsconfig.node.json'],
  ],
  [{ lint: 'eslint . --fix', 'check:eslint': 'eslint .' }, ['lint eslint .']],
  [
    { lint: 'concurrently -n a,b "npm:lint:*(!fix)"', 'lint:a': 'eslint a', 'lint:b': 'eslint b' },
    ['lint eslint a', 'lint eslint b'],
  ],
  [{ prelint: 'node make-rules.js', lint: 'eslint .' }, ['build node make-rules.js', 'lint eslint .']],
  [
    { verify: 'npm test && vite build && node verify.js', test: 'node run-tests.js' },
    ['build vite build', 'lint node verify.js'],
  ],
  [
    { 'check:updates': 'ncu', 'db:check': 'node ping.js', 'lint:docker': 'hadolint Dockerfile', knip: 'knip || true' },
    [],
    [
      'check:updates: it may look beyond the code, at a service or at this machine',
      'db:check: it may look beyond the code, at a service or at this machine',
      'lint:docker: hadolint is not installed',
      'knip: its script passes whatever it finds',
    ],
  ],
])('the scripts %j run the checkers %j', (scripts, run, left = []) => {
  expect(discover(scripts)).toMatchObject({ run, left });
});

test.each<[Record<string, string>, string[], string[]]>([
  [
    { test: 'jest', 'test:watch': 'jest --watch', 'test:cov': 'jest --coverage', 'test:e2e': 'jest -c e2e.json' },
    ['jest'],
    ['test:e2e'],
  ],
  [
    {
      test: 'mocha --reporter spec test/',
      'test-ci': 'nyc --exclude test --reporter=lcovonly npm test',
      'test-cov': 'c8 --reporter=html mocha test/',
      'test-tap': 'mocha --reporter tap test/',
      'test-strict': 'c8 --100 mocha test/',
      'test-slow': 'mocha --reporter spec slow/',
    },
    ['mocha --reporter spec test/'],
    ['test-strict', 'test-slow'],
  ],
  [
    { test: 'vitest', 'test:ci': 'CI=1 vitest run --reporter junit --coverage', 'test:tz': 'TZ=UTC vitest' },
    ['vitest'],
    ['test:tz'],
  ],
  [
    { 'test:unit': 'jest unit', 'test:integration': 'jest int', 'test:all': 'run-s test:unit test:integration' },
    ['jest unit'],
    ['test:integration'],
  ],
  [{ test: 'run-s test:*', 'test:a': 'jest a', 'test:e2e': 'playwright test' }, ['jest a', 'playwright test'], []],
  [{ test: 'vitest', 'test:run': 'vitest run', 'test:types': 'tsc', e2e: 'cypress run' }, ['vitest'], ['e2e']],
  [{ test: 'c8 --100 ava test/*.js' }, ['c8 --check-coverage=false ava test/*.js'], []],
])('the scripts %j run the tests %j, and leave the suites %j', (scripts, tests, suites) => {
  expect(discover(scripts)).toMatchObject({ tests, suites });
});

test('a twin of the test script is a suite of its own if a config holds its coverage to a threshold', () => {
  const files = { 'jest.config.js': 'module.exports = { coverageThreshold: {} };' };
  expect(discover({ test: 'jest', 'test:cov': 'jest --coverage' }, files).suites).toEqual(['test:cov']);
});
