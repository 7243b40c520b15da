import { shownLine } from '@oguard/common';
import { expect, test } from 'vitest';
import { describeSuites } from '../src/checks/tests/suites.ts';
import { commandOf, discovered, packageWith } from './builders.ts';

const linesOf = ({ commands }) => commands.map((command) => `${command.kind} ${shownLine(command)}`);

test.each([
  [
    { test: 'vitest', lint: 'eslint .', 'lint:fix': 'eslint --fix .', typecheck: 'tsc --noEmit --watch' },
    ['test vitest', 'typecheck tsc --noEmit', 'lint eslint .'],
  ],
  [
    {
      'test:lib': 'vitest --watch',
      'test:lib:dev': 'vitest',
      'test:eslint': 'eslint ./src',
      'test:types': 'tsc',
      build: 'vite build',
    },
    ['test vitest', 'typecheck tsc', 'lint eslint ./src', 'build vite build'],
  ],
  [
    { test: 'pnpm lint && vitest run --typecheck', lint: 'eslint . && prettier -c src' },
    ['test vitest run --typecheck', 'lint eslint .', 'lint prettier -c src'],
  ],
  [
    {
      test: 'npm run test:ci',
      'test:ci': 'cross-env TZ=UTC c8 npx jest -u -w 2',
      'lint:check': 'biome check',
      lint: 'biome check --write',
    },
    ['test jest -w 2', 'lint biome check'],
  ],
  [{ check: 'tsc --noEmit && oxlint && prettier --write .' }, ['typecheck tsc --noEmit', 'lint oxlint']],
  [
    { test: 'run-s test:*', 'test:a': 'node --test', 'test:types': 'pnpm run "/^ts\\d/"', ts4: 'tsc -p a', ts5: 'tsc -p b' },
    ['test node --test', 'typecheck tsc -p a', 'typecheck tsc -p b'],
  ],
  [{ 'test:unit': 'jest unit && codecov', 'test:integration': 'jest int', 'test:e2e': 'playwright test' }, ['test jest unit']],
  [{ test: 'ng test' }, ['test ng test --watch=false']],
  [{ test: 'tsc && ava lib' }, ['test tsc && ava lib']],
  [{ test: 'echo "Error: no test specified" && exit 1', build: 'tsc --watch' }, []],
  [{ test: 'tsc && ava --watch', lint: 'prettier -w .' }, []],
  [{ test: 'nx run-many -t test', lint: 'npm run lint --workspaces', typecheck: 'turbo typecheck' }, []],
])('the scripts %j give the commands %j', (scripts, expected) => {
  expect(linesOf(packageWith(scripts).model.projects[0])).toEqual(expected);
});

test('a script cannot hide its exit status', () => {
  expect(commandOf('test', 'node run.js | tail -n 8 || true').line).toBe('node run.js');
});

test('a step that writes a file with `echo` runs before the tests', () => {
  const { model } = packageWith({ test: 'echo Testing && echo 5 > sum.txt && node --test' });
  expect(model.projects[0].commands[0].needs.map((id) => model.builds[id].line)).toEqual(['echo 5 > sum.txt']);
});

test("a scaffold's test script is left alone until its project has a test", async () => {
  const suitesWith = async (files) => {
    const setting = packageWith({ test: 'ng test' }, files);
    return (await describeSuites(setting, setting.model.projects[0].commands)).suites.map(({ command }) => command.id);
  };
  expect(await suitesWith({ 'src/app.ts': '' })).toEqual([]);
  expect(await suitesWith({ 'src/app.spec.ts': '' })).toEqual(['test:one']);
});

test.each([
  ['test', '@nx/jest:jest', { jestConfig: 'libs/a/jest.config.ts' }, 'test jest --config libs/a/jest.config.ts'],
  ['test', '@nrwl/jest:jest', { codeCoverage: true, runInBand: true, ci: true }, 'test jest --coverage --runInBand'],
  ['test', '@nx/vite:test', { testFiles: ['libs/a/src'], watch: true }, 'test vitest run --config vite.config.ts src'],
  ['test', '@nx/vitest:test', { isolate: false }, 'test vitest run --config vite.config.ts --no-isolate'],
  ['lint', '@nx/eslint:lint', {}, 'lint eslint --config libs/a/eslint.config.mjs libs/a'],
  ['build', '@nx/js:tsc', {}, 'build nx run a:build'],
])('the target %s with the executor %s and the options %j becomes a command', (name, executor, options, line) => {
  const member = {
    name: 'a',
    nxName: 'a',
    root: 'libs/a',
    home: '.',
    dependencies: [],
    targets: { [name]: { executor, options } },
  };
  const files = { 'package.json': {}, 'nx.json': {}, 'libs/a/eslint.config.mjs': '', 'libs/a/vite.config.ts': '' };
  expect(linesOf(discovered(files, [member]).model.projects[1])).toEqual([line]);
});

test.each([
  ['npm', {}, true],
  ['npm told to ignore scripts', { '.npmrc': 'ignore-scripts=true\n' }, false],
  ['pnpm 9', { 'pnpm-lock.yaml': "lockfileVersion: '9.0'\n" }, true],
  ['pnpm 8', { 'pnpm-lock.yaml': "lockfileVersion: '6.0'\n" }, false],
  ['Yarn 1', { 'yarn.lock': '# yarn lockfile v1\n' }, true],
  ['Yarn 4', { 'yarn.lock': '__metadata:\n  version: 8\n' }, false],
])('a pre script under %s', (_, files, runs) => {
  const { model } = packageWith({ pretest: 'node a.js', test: 'ava' }, files);
  expect(shownLine(model.projects[0].commands[0])).toBe(runs ? 'node a.js && ava' : 'ava');
});

test('pnpm does not run a hook again that the script calls itself', () => {
  const scripts = { pretest: 'node a.js', test: 'pnpm run pretest && ava', posttest: 'node b.js' };
  const { model } = packageWith(scripts, { 'pnpm-lock.yaml': "lockfileVersion: '9.0'\n" });
  expect(shownLine(model.projects[0].commands[0])).toBe('node a.js && ava && node b.js');
});
