import { expect, test } from 'vitest';
import { Repo, rules, toolPath } from '../support/repo.ts';
import { manifest, SINGLE, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const { workspaces, ...PLAIN_ROOT } = WORKSPACE['package.json'];

test.each([
  ['npm', { 'package-lock.json': { lockfileVersion: 3, packages: {} } }],
  [
    'pnpm',
    {
      'package.json': PLAIN_ROOT,
      'pnpm-workspace.yaml': 'packages: [packages/*]\n',
      'pnpm-lock.yaml': "lockfileVersion: '9.0'\n",
    },
  ],
  ['yarn', { 'package.json': { ...PLAIN_ROOT, workspaces: { packages: workspaces } }, 'yarn.lock': '# yarn lockfile v1\n' }],
  ['bun', { 'bun.lock': { lockfileVersion: 1, workspaces: {}, packages: {} } }],
])('a %s workspace needs no Nx, and gets no Nx files', async (manager, files) => {
  const repo = Repo.of({ ...WORKSPACE, ...files }).edit(TAX, 'net * 0.25', 'net / 4');
  expect(await repo.final()).toMatchObject({
    status: 'pass',
    checks_run: 2,
    impact: { modules: ['core', 'api'], confidence: 'high' },
  });
  expect(repo.git('status', '--short', '--ignored').split('\n')).toEqual([`M ${TAX}`, '!! .oguard/', '!! node_modules/']);
  expect(await repo.run('init')).toMatchObject({ package_manager: manager, nx: false, written: ['.oguard/policy.yaml'] });
});

test("a Yarn workspace on Plug'n'Play runs its commands through Yarn", async () => {
  const repo = Repo.of({
    ...WORKSPACE,
    '.gitignore': '.pnp.*\n.yarn\n',
    'yarn.lock': '',
    '.yarnrc.yml': 'enableTelemetry: false\nenableGlobalCache: false\n',
  }).write({ node_modules: null, '../bin/.keep': '' });
  await repo.sh(`ln -s ${toolPath('newer:@yarnpkg/cli-dist')}/bin/yarn.js ../bin/yarn`);
  repo.env.PATH = `${repo.outside}/bin:${repo.env.PATH}`;
  repo.env.YARN_GLOBAL_FOLDER = `${repo.outside}/yarn`;
  expect((await repo.sh('yarn install')).exit).toBe(0);
  expect(await repo.commit().edit(TAX, 'net * 0.25', 'net / 4').final()).toMatchObject({ status: 'pass', checks_run: 2 });
  const verdict = await repo.edit(TAX, '/ 4', '/ 5').final();
  expect(rules(verdict)).toEqual(['block test.failed', 'block test.failed']);
  expect(JSON.stringify(verdict)).not.toContain('may be inherited');
});

test.each(['older:typescript', 'newer:typescript'])('Nx reads a workspace of tsconfig paths on %s', async (typescript) => {
  const project = (name) => ({ name, targets: { test: { command: 'vitest', options: { cwd: '{projectRoot}' } } } });
  const repo = Repo.of(
    {
      'package.json': { name: 'integrated' },
      'nx.json': { pluginsConfig: { '@nx/js': { analyzeSourceFiles: true } } },
      'tsconfig.base.json': { compilerOptions: { paths: { '@app/a': ['./libs/a/index.ts'] } } },
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`libs/${name}/project.json`, project(name)])),
      'libs/a/index.ts': 'export const a = 1;\n',
      'libs/b/b.test.ts': "import '@app/a';\n",
      'libs/c/c.test.ts': '',
    },
    ['nx', 'vitest', typescript],
  ).edit('libs/a/index.ts', '1', '2');
  expect(await repo.run('plan')).toMatchObject({
    impact: { modules: ['a', 'b'], confidence: 'high' },
    checks: [{ project: 'b', files: ['libs/b/b.test.ts'] }, { kind: 'api' }],
  });
  repo.write({ 'libs/c/c.test.ts': "import '@app/a';\n" }).commit().edit('libs/a/index.ts', '2', '3');
  expect((await repo.run('plan')).impact.modules).toEqual(['a', 'b', 'c']);
});

test('an Nx plugin that does not load is a doubt, and no pass', async () => {
  const repo = Repo.of({ ...WORKSPACE, 'nx.json': { plugins: ['no-such-plugin'] } }, ['nx']).edit(TAX, '0.25', '0.2');
  expect(await repo.planned()).toEqual([TESTS.gross, TESTS.tax]);
  expect((await repo.run('plan')).impact).toMatchObject({
    confidence: 'low',
    uncertainty: [expect.stringContaining('no-such-plugin')],
  });
  expect(await repo.edit(TAX, 'net * 0.2', 'net / 4').final()).toMatchObject({
    complete: false,
    violations: [{ rule_id: 'check.unknown', file: 'nx.json' }],
  });
});

test('a package below a root with no manifest is found', async () => {
  const repo = Repo.of(Object.fromEntries(Object.entries(SINGLE).map(([path, text]) => [`app/${path}`, text])));
  expect(rules(await repo.edit('app/src/add.js', 'a + b', 'a - b').final())).toEqual(['block test.failed']);
});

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
  [{ test: 'tsc && mocha lib' }, ['test tsc && mocha lib']],
  [{ test: 'echo "Error: no test specified" && exit 1', build: 'tsc --watch' }, []],
  [{ test: 'tsc && mocha --watch', lint: 'prettier -w .' }, []],
  [{ test: 'nx run-many -t test', lint: 'npm run lint --workspaces', typecheck: 'turbo typecheck' }, []],
])('the scripts %j give the commands %j', async (scripts, expected) => {
  const { projects } = await Repo.of({ 'package.json': manifest('one', { scripts }) }).run('init');
  expect(projects[0].commands.map(({ kind, command }) => `${kind} ${command}`)).toEqual(expected);
});

test('a script that watches is named in the plan and never run', async () => {
  const repo = Repo.of({ ...SINGLE, 'package.json': manifest('one', { scripts: { test: 'mocha --watch' } }) }).edit(
    'src/add.js',
    'a + b',
    'a - b',
  );
  expect((await repo.run('plan')).skipped).toMatchObject([{ kind: 'test', reason: 'test is never run, because it watches' }]);
  const verdict = await repo.final();
  expect(rules(verdict)).toEqual(['warn test.missing']);
  expect(verdict.not_checked).toEqual([{ id: 'test:one', reason: 'test is never run, because it watches' }]);
});

test("a scaffold's test script is left alone until its project has a test", async () => {
  const repo = Repo.of({
    ...WORKSPACE,
    'packages/demo/package.json': manifest('demo', { scripts: { test: 'ng test' }, dependencies: { core: '1.0.0' } }),
  }).edit(TAX, '0.25', '0.2');
  expect(await repo.planned()).toEqual([TESTS.gross, TESTS.tax]);
  expect(await repo.write({ 'packages/demo/src/app.spec.ts': '' }).planned()).toContain('test:demo');
});

test("Nx's own test and lint executors become the tools' commands", async () => {
  const targets = {
    test: { executor: '@nx/jest:jest', options: { jestConfig: 'libs/a/jest.config.ts' } },
    lint: { executor: '@nx/eslint:lint' },
    build: { executor: '@nx/js:tsc' },
  };
  const { projects } = await Repo.of(
    { 'package.json': {}, 'nx.json': {}, 'libs/a/project.json': { name: 'a', targets }, 'libs/a/eslint.config.mjs': '' },
    ['nx'],
  ).run('init');
  expect(projects[1].commands.map(({ command }) => command)).toEqual([
    'jest --config libs/a/jest.config.ts',
    'eslint --config libs/a/eslint.config.mjs libs/a',
    'nx run a:build',
  ]);
});
