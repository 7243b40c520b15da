import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { inLongRun, LONG } from '../support/long.ts';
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
  const repo = (manager === 'npm' ? Repo : SteadyRepo).of({ ...WORKSPACE, ...files }).edit(TAX, 'net * 0.25', 'net / 4');
  // The process that runs Nx's tasks could leave files too, whatever the package manager.
  const runsTests = manager === 'npm' || LONG;
  const answer = await (runsTests ? repo.final() : repo.run('plan', '--mode', 'final'));
  expect(answer).toMatchObject({ exit: 0, impact: { modules: ['core', 'api'], confidence: 'high' } });
  expect(answer.checks.map(({ id }) => id).toSorted()).toEqual([`test:${TESTS.gross}`, `test:${TESTS.tax}`]);
  expect(repo.git('status', '--short', '--ignored').split('\n')).toEqual([`M ${TAX}`, '!! .oguard/', '!! node_modules/']);
  expect(await repo.run('init')).toMatchObject({ package_manager: manager, nx: false, written: ['.oguard/policy.yaml'] });
});

const ON_COMMONJS = {
  'package.json': WORKSPACE['package.json'],
  'packages/core/package.json': manifest('core', { type: 'commonjs' }),
  'packages/core/src/index.js': 'exports.tax = (net) => net * 0.25;\n',
  'packages/api/package.json': manifest('api', { type: 'commonjs', exports: undefined, dependencies: { core: '1.0.0' } }),
  'packages/api/src/index.js': "const { tax } = require('core');\nexports.gross = (net) => net + tax(net);\n",
  [TESTS.gross]: "require('node:test')('grosses', () => require('node:assert').equal(require('./index.js').gross(100), 125));\n",
};

// With Yarn's loader for ES modules, each run of a test takes seconds on a busy machine.
test.for([['CommonJS', ON_COMMONJS], ...inLongRun(['ES modules', WORKSPACE])])(
  "a Yarn workspace of %s on Plug'n'Play runs its commands through Yarn",
  async ([, files]) => {
    const repo = SteadyRepo.of({
      ...files,
      '.gitignore': '.pnp.*\n.yarn\n',
      'yarn.lock': '',
      '.yarnrc.yml': 'enableTelemetry: false\nenableGlobalCache: false\n',
    }).write({ node_modules: null, '../bin/.keep': '' });
    await repo.sh(`ln -s ${toolPath('newer:@yarnpkg/cli-dist')}/bin/yarn.js ../bin/yarn`);
    repo.env.PATH = `${repo.outside}/bin:${repo.env.PATH}`;
    repo.env.YARN_GLOBAL_FOLDER = `${repo.outside}/yarn`;
    expect((await repo.sh('yarn install')).exit).toBe(0);
    const API = 'packages/api/src/index.js';
    // The wrong sum shows that `core` was found here, and the blame that the test passes in the baseline's copy.
    const verdict = await repo.commit().edit(API, 'net + tax(net)', 'net - tax(net)').final();
    expect([rules(verdict), verdict.violations[0].evidence]).toEqual([['block test.failed'], expect.stringContaining('75')]);
    expect(JSON.stringify(verdict)).not.toContain('may be inherited');
  },
);

test.each([...inLongRun('older:typescript'), 'newer:typescript'])(
  'Nx reads a workspace of tsconfig paths on %s',
  async (typescript) => {
    const project = (name) => ({ name, targets: { test: { command: 'vitest', options: { cwd: '{projectRoot}' } } } });
    const repo = SteadyRepo.of(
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
  },
);

test('an Nx plugin that does not load is a doubt, and no pass', async () => {
  const repo = SteadyRepo.of({ ...WORKSPACE, 'nx.json': { plugins: ['no-such-plugin'] } }, ['nx']).edit(TAX, '0.25', '0.2');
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
  const repo = SteadyRepo.of(Object.fromEntries(Object.entries(SINGLE).map(([path, text]) => [`app/${path}`, text])));
  expect(rules(await repo.edit('app/src/add.js', 'a + b', 'a - b').fast())).toEqual(['block test.failed']);
});

test('a script that watches is named in the plan and never run', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, 'package.json': manifest('one', { scripts: { test: 'ava --watch' } }) }).edit(
    'src/add.js',
    'a + b',
    'a - b',
  );
  expect((await repo.run('plan')).skipped).toMatchObject([{ kind: 'test', reason: 'test is never run, because it watches' }]);
  const verdict = await repo.final();
  expect(rules(verdict)).toEqual(['warn test.missing']);
  expect(verdict.not_checked).toEqual([
    { id: 'behaviour', reason: 'Behaviour is unverified, as there is no test runner.' },
    { id: 'test:one', reason: 'test is never run, because it watches' },
  ]);
});

test("`init` shows the commands of a project's scripts and of Nx's own executors", async () => {
  const targets = { test: { executor: '@nx/jest:jest' }, build: { executor: '@nx/js:tsc' } };
  const files = {
    'package.json': { scripts: { lint: 'eslint .' } },
    'nx.json': {},
    'libs/a/project.json': { name: 'a', targets },
  };
  const { projects } = await SteadyRepo.of(files, ['nx']).run('init');
  expect(projects.map(({ commands }) => commands.map(({ kind, command }) => `${kind} ${command}`))).toEqual([
    ['lint eslint .'],
    ['test jest', 'build nx run a:build'],
  ]);
});
