// What `install` and `doctor` find by trying a repository's commands with the real tools.
import { expect, test } from 'vitest';
import { CLI } from '../../tools/scratch.mjs';
import { GRADLE, javaRepo, MAVEN, PYTHON, RUST, withoutToolchains } from '../support/languages.ts';
import { Repo } from '../support/repo.ts';
import { OUTER } from '../support/rings.ts';

const spotsOf = ({ blind_spots }) => blind_spots.map(({ code, message }) => `${code}: ${message}`);
const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
const changed = (repo) =>
  repo.git('status', '--porcelain', '--ignored').replace(/^!! (node_modules|\.claude|\.oguard)\/\n?/gm, '');

/** Code that leaves a file outside the repository, wherever it runs. */
const leaving = (repo, name) => `require('node:fs').writeFileSync(${JSON.stringify(`${repo.outside}/${name}`)}, '');`;

test('a healthy repository gets one line, and nothing in it is run or written', async () => {
  const scripts = { pretest: 'node step.cjs', test: 'vitest', lint: 'oxlint', build: 'node step.cjs' };
  const repo = Repo.of({ 'package.json': { name: 'app', scripts } }, ['vitest', 'typescript', 'oxlint']);
  repo.write({
    'tsconfig.json': { include: ['src'] },
    'vitest.config.mjs': "import fs from 'node:fs';\nfs.writeFileSync('made-by-config', '');\nexport default {};",
    'src/a.ts': 'export const a = 1;',
    'src/a.test.js': leaving(repo, 'ran'),
    'step.cjs': leaving(repo, 'ran'),
  });
  repo.commit().env.HOME = repo.outside;
  const { exit, stdout } = await repo.start(process.execPath, [CLI, 'install', 'claude', '--format', 'text']).ended;
  expect([exit, stdout.trim().split('\n').at(-1)]).toEqual([0, 'Tried 4 commands, and found no blind spot.']);
  expect([repo.has('../ran'), changed(repo)]).toEqual([false, '']);
});

test("each tool that does not start is named with its own error, and the hooks' exit codes hold", async () => {
  const scripts = { test: 'jest', typecheck: 'tsc -b', lint: 'eslint .', build: 'npx absent-bundler', 'test:e2e': 'node e2e.js' };
  const repo = Repo.of(
    {
      '.gitignore': 'node_modules\n.env\n',
      '.env': 'DB_PASSWORD=k3Jx9-very-private\n',
      'package.json': { name: 'app', scripts },
      'jest.config.json': '{ "roots": [, ] }',
      'tsconfig.json': { files: [], references: [{ path: 'src' }] },
      'src/tsconfig.json': { compilerOptions: { strickt: true } },
      'eslint.config.js': "throw new Error(`No login with ${require('fs').readFileSync('.env', 'utf8')}`);",
      'src/a.ts': 'export const a = 1;',
      'src/a.test.js': '',
    },
    ['newer:jest', 'newer:eslint', 'typescript'],
  );
  repo.env.HOME = repo.outside;
  const installed = await repo.run('install', 'claude');
  expect(spotsOf(installed)).toEqual(
    like(
      /^tool-missing: absent-bundler is not installed.* the build/,
      /^tool-fails: Jest does not start.*Unexpected token/,
      /^tool-fails: TypeScript does not start.*src\/tsconfig.json.*strickt/,
      /^tool-fails: ESLint does not start.*No login with DB_PASSWORD=(?!k3J)/,
      /^suite-left-out: .*test:e2e/,
    ),
  );
  expect(installed).toMatchObject({ exit: 0, problems: [] });

  const entry = /`(invariants: .*?)`/.exec(installed.blind_spots.at(-1).next_action)[1];
  const mended = { 'package.json': { name: 'app', scripts: { 'test:e2e': scripts['test:e2e'] } }, 'tsconfig.json': null };
  repo.write({ ...mended, '.oguard/policy.yaml': `version: 1\n${entry}\n` }).commit();
  expect(await repo.run('doctor')).toMatchObject({ exit: 0, status: 'ok', coverage: 'full', blind_spots: [] });
});

test('a step that the gate asks about keeps its command from being tried, and a stranger is left no state', async () => {
  const repo = Repo.of({
    '.gitignore': 'dev.db\n',
    'dev.db': 'rows',
    'package.json': { name: 'app', scripts: { test: 'rm -f dev.db && node --test' } },
    'src/a.js': '',
    'src/a.test.js': '',
  });
  repo.env.HOME = repo.outside;
  const found = await repo.run('doctor');
  expect(spotsOf(found)).toEqual(like(/^step-waits: .*rm -f dev\.db/));
  expect([found.exit, repo.has('dev.db'), repo.has('.oguard'), repo.launches().join()]).toEqual([
    1,
    true,
    false,
    expect.not.stringContaining('--test'),
  ]);
});

test('Python: a checker that is configured and not installed, a missing package, and a broken conftest', OUTER, async () => {
  const repo = Repo.of({ ...PYTHON, 'py/core/mypy.ini': '[mypy]\n' });
  expect(await repo.run('doctor')).toMatchObject({ blind_spots: [], untried: [] });

  repo.write({
    'py/web/conftest.py': 'import os\nos.environ["SHOP_URL"]\n',
    'py/core/mypy.ini': '[mypy]\nplugins = absent_plugin\n',
  });
  repo.edit('py/api/pyproject.toml', '"shop_core>=1"', '"shop_core>=1", "absent-package>=2"');
  expect(spotsOf(await repo.run('doctor'))).toEqual(
    like(/absent-package is not installed/, /mypy does not start.*absent_plugin/, /pytest does not start.*KeyError: 'SHOP_URL'/),
  );
  expect(changed(repo)).not.toContain('!!');

  await repo.sh('python3 -m venv --without-pip .venv');
  expect(spotsOf(await repo.run('doctor'))).toEqual(
    like(/pytest is not installed/, /mypy is not installed.* the type check in shop-core/),
  );
});

test('Rust: a crate with no test, a crate that was never fetched, and no Cargo', OUTER, async () => {
  const repo = Repo.of({ ...RUST, 'crates/web/src/lib.rs': 'pub fn title() {}\n' });
  expect(spotsOf(await repo.run('doctor'))).toEqual(like(/^no-tests: .* in shop_web/));
  expect(changed(repo)).toBe('');
  repo.append('crates/web/Cargo.toml', 'absent_crate = "1"\n');
  expect((await repo.run('doctor')).blind_spots[0]).toMatchObject({
    code: 'tool-fails',
    next_action: expect.stringContaining('cargo fetch'),
  });
  expect(spotsOf(await repo.run('doctor', withoutToolchains(repo)))).toContainEqual(
    expect.stringContaining('cargo is not installed'),
  );
});

test.for([
  ['Maven', MAVEN, { 'api/pom.xml': '<project>' }, /Maven does not start.*api\/pom\.xml/],
  ['Gradle', GRADLE, { 'api/build.gradle': "apply plugin: 'absent'\n" }, /Gradle does not start.*'absent' not found/],
])('%s: a build that loads, and one that does not', OUTER, async ([, files, fault, said]) => {
  const repo = javaRepo(files);
  expect(await repo.run('doctor')).toMatchObject({ blind_spots: [], untried: [] });
  expect(changed(repo)).toBe('');
  expect(spotsOf(await repo.write(fault).run('doctor'))).toContainEqual(expect.stringMatching(said));
});
