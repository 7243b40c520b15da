import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { BUILT, manifest, nodeTest, SINGLE, TAX, TESTS, vitestFile } from '../support/sources.ts';

const POLICY = '.oguard/policy.yaml';

/** A test for each ingredient, and for each near miss. They take turns on one repository. */
function ingredients(make, file, inside, outside) {
  const cleanUps = [];
  let repo, key;
  const keyNow = async () => {
    const plan = ['plan', '--mode', 'final'];
    const { stdout } = await (repo.program ? repo.start(process.execPath, [...repo.program, ...plan]).ended : repo.cli(...plan));
    return (key = JSON.parse(stdout).checks.find(({ files }) => files[0] === file).input_hash);
  };
  const changesKey = async (change) => {
    const before = key;
    change(repo);
    return (await keyNow()) !== before;
  };
  beforeAll(() => {
    repo = make((cleanUp) => cleanUps.push(cleanUp));
    return keyNow();
  });
  afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));
  test.for(Object.entries(outside))('%s is not in the key', async ([, change]) => expect(await changesKey(change)).toBe(false));
  test.for(Object.entries(inside))('%s is in the key', async ([, change]) => expect(await changesKey(change)).toBe(true));
}

const variable = (name, value) => (repo) => (repo.env[name] = `${repo.env[name] ?? ''}${value}`);

/** A copy of the bundle that says it was built from other source. */
function anotherBuild(repo) {
  const dist = join(repo.outside, 'other/dist');
  const id = /buildId = \(\) => "(\w+)"/.exec(
    readdirSync(join(ROOT, 'dist'))
      .filter((name) => name.endsWith('.cjs'))
      .map((name) => readFileSync(join(ROOT, 'dist', name), 'utf8'))
      .join(''),
  )[1];
  cpSync(join(ROOT, 'dist'), dist, { recursive: true, filter: (path) => !path.endsWith('dist/vendor') });
  // It must not get `node_modules/.cache`, where it would replace the compiled code that all other tests use.
  const packages = readdirSync(join(ROOT, 'node_modules')).flatMap((name) => (name === '.cache' ? [] : `node_modules/${name}`));
  mkdirSync(join(dist, '../node_modules'));
  for (const name of ['package.json', 'dist/vendor', ...packages]) symlinkSync(join(ROOT, name), join(dist, '..', name));
  for (const path of readdirSync(dist).flatMap((name) => (name.endsWith('.cjs') ? join(dist, name) : [])))
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(id, 'other'));
  repo.program = [join(dist, 'cli.cjs')];
}

describe('a package', () => {
  ingredients(
    (whenDone) =>
      SteadyRepo.of(
        {
          ...SINGLE,
          '.gitignore': 'node_modules\n.env*\nlocal.js\n*.log\n',
          'package.json': manifest('single', { dependencies: { lib: '1' } }),
          'src/add.test.js': nodeTest("import { add } from './add.js';\nimport './local.js';", { adds: 'assert.ok(add)' }),
          'src/local.js': '',
          'run.sh': '',
          [POLICY]: 'version: 1\n',
          'node_modules/lib/package.json': { version: '1.0.0' },
        },
        [],
        whenDone,
      ).append('src/add.js', '1;\n'),
    'src/add.test.js',
    {
      'the test file': (repo) => repo.append('src/add.test.js', '1;\n'),
      'an import': (repo) => repo.write({ 'src/deep.js': '' }).append('src/add.js', "import './deep.js';\n"),
      "an import's import": (repo) => repo.append('src/deep.js', '1;\n'),
      'an ignored file that it imports': (repo) => repo.append('src/local.js', '1;\n'),
      'an unplaced file': (repo) => repo.write({ 'a.sql': '1' }),
      "that file's name": (repo) => repo.write({ 'a.sql': null, 'b.sql': '1' }),
      "a file's mode": (repo) => chmodSync(join(repo.dir, 'run.sh'), 0o755),
      'the command': (repo) =>
        repo
          .write({ [POLICY]: 'version: 1\nchecks: { test: { command: node --no-warnings --test } }\n' })
          .git('commit', '-m', 'Policy', POLICY),
      'an installed version': (repo) => repo.write({ 'node_modules/lib/package.json': { version: '1.0.1' } }),
      "the package manager's record": (repo) => repo.write({ 'node_modules/.package-lock.json': {} }),
      'an ignored .env file': (repo) => repo.write({ '.env.test': 'A=1' }),
      TZ: (repo) => (repo.env.TZ = 'Asia/Tokyo'),
      NODE_ENV: variable('NODE_ENV', 'production'),
      NODE_OPTIONS: variable('NODE_OPTIONS', ' --no-warnings'),
      "Node's version"(repo) {
        repo.write({ '../bin/node': `#!/bin/sh\n[ "$1" = --version ] && echo v22.99.0 || exec '${process.execPath}' "$@"\n` });
        chmodSync(join(repo.outside, 'bin/node'), 0o755);
        repo.env.PATH = join(repo.outside, 'bin') + delimiter + repo.env.PATH;
      },
      "the guard's own build": anotherBuild,
      'the platform'(repo) {
        // Only the guard's own question is answered otherwise, so that native packages still load.
        const source = `const { arch } = process;
Object.defineProperty(process, 'arch', { get: () => (/other.dist.(?!vendor)/.test(new Error().stack.split('\\n')[2]) ? 'other' : arch) });`;
        repo.write({ '../arch.cjs': source }).program.unshift('--require', join(repo.outside, 'arch.cjs'));
      },
    },
    {
      'source that it does not import': (repo) => repo.append('src/shout.js', '1;\n'),
      prose: (repo) => repo.write({ 'README.md': 'Hi' }),
      'an ignored file that nothing imports': (repo) => repo.write({ 'a.log': '1' }),
      'another variable': variable('UNRELATED', '1'),
    },
  );
});

describe('an Nx workspace', () => {
  const inputs = [
    'default',
    '{workspaceRoot}/packages/web/src/index.js',
    { env: 'REGION' },
    { runtime: 'cat dist/zone || true' },
  ];
  const nx = (name, of) => ({ nx: { targets: { [name]: { inputs: of } } } });
  ingredients(
    (whenDone) =>
      SteadyRepo.of(
        {
          ...BUILT,
          'nx.json': {},
          'packages/core/package.json': {
            ...BUILT['packages/core/package.json'],
            ...nx('build', ['default', { env: 'TARGET' }]),
          },
          'packages/api/package.json': manifest('api', { dependencies: { core: '1.0.0' }, ...nx('test', inputs) }),
        },
        ['nx'],
        whenDone,
      ).append(TAX, '1;\n'),
    TESTS.gross,
    {
      'an unplaced file of its project': (repo) => repo.write({ 'packages/api/a.sql': '1' }),
      'one of a dependency': (repo) => repo.write({ 'packages/core/a.sql': '1' }),
      'one of the root': (repo) => repo.write({ 'a.sql': '1' }),
      'the source of a build that it imports': (repo) => repo.append('packages/core/src/round.js', '1;\n'),
      "that build's setting": variable('TARGET', 'web'),
      'a file input of its target': (repo) => repo.append('packages/web/src/index.js', '1;\n'),
      'a runtime input': (repo) => repo.write({ 'dist/zone': 'north' }),
      'an env input': variable('REGION', 'eu'),
    },
    { 'an unplaced file of an unrelated project': (repo) => repo.write({ 'packages/web/a.sql': '1' }) },
  );
});

describe('an opaque test on Vitest', () => {
  ingredients(
    (whenDone) =>
      SteadyRepo.of(
        {
          'package.json': manifest('single', { scripts: { test: 'vitest' } }),
          'vitest.config.js': "export default { test: { setupFiles: ['./src/prepare.js'] } };\n",
          'src/prepare.js': '',
          'src/unimported.js': '',
          'src/a.test.js': vitestFile("import 'node:fs';", "test('a', () => expect(1).toMatchSnapshot());"),
        },
        ['vitest'],
        whenDone,
      ).append('src/a.test.js', '1;\n'),
    'src/a.test.js',
    {
      "its runner's config": (repo) => repo.append('vitest.config.js', '1;\n'),
      'a setup file': (repo) => repo.append('src/prepare.js', '1;\n'),
      'its snapshot': (repo) => repo.write({ 'src/__snapshots__/a.test.js.snap': '' }),
      'source that it may read': (repo) => repo.append('src/unimported.js', '1;\n'),
    },
    { 'prose that it does not name': (repo) => repo.write({ 'README.md': 'Hi' }) },
  );
});
