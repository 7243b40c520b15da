import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { BUILT, manifest, QUICK_TSC, TAX, TESTS } from '../support/sources.ts';

const VITE_APP = {
  'package.json': manifest('app', { scripts: { build: 'vite build' } }),
  'index.html': '<script type="module" src="/src/main.js"></script>\n',
  'src/main.js': "import './app.css';\n",
  'src/app.css': 'p { color: red; }\n',
};

/** An app whose build fails when its page says so. */
const site = (build, files = {}, scripts = {}) => ({
  'package.json': manifest('site', { scripts: { build, ...scripts } }),
  'make.js': "import fs from 'node:fs';\nif (/broken/.test(fs.readFileSync('page.html', 'utf8'))) throw new Error('bad page');\n",
  'page.html': '<p>Hello</p>\n',
  ...files,
});

test('a stylesheet or a move that only the bundler can judge fails the build, which leaves the working tree alone', async () => {
  const repo = SteadyRepo.of(VITE_APP, ['vite']);
  expect(await repo.edit('src/app.css', 'red', 'blue').final()).toMatchObject({
    status: 'pass',
    checks: [{ id: 'build:app', status: 'passed', command: 'vite build' }],
  });
  const styled = await repo.write({ 'src/app.css': "@import './gone.css';\n" }).final();
  expect(rules(styled)).toEqual(['block build.failed']);
  expect(styled.violations[0].evidence).toContain('gone.css');
  repo.git('checkout', '.');
  repo.git('mv', 'src/main.js', 'src/start.js');
  expect(rules(await repo.final())).toEqual(['block build.failed']);
  expect(repo.has('dist')).toBe(false);
  expect(await repo.planned('fast', 'build')).toEqual([]);
});

test('a build that fails on the baseline too is not blamed on the change, and is no plain pass', async () => {
  const repo = SteadyRepo.of(site('wc -c page.html && node make.js', { 'page.html': 'broken\n' }));
  const verdict = await repo.append('page.html', 'still\n').final();
  expect(rules(verdict)).toEqual(['warn build.inherited']);
  expect(verdict.violations[0].evidence).toContain('bad page');
});

test("the copy has the build's ignored inputs and git's history", async () => {
  const build = 'rm -r old || true; test -f .env && test -f data/big.json && git rev-parse HEAD && node make.js';
  const repo = SteadyRepo.of(site(build, { '.gitignore': '.env\ndata\n', '.env': 'A=1\n', 'data/big.json': '{}' }));
  expect((await repo.append('page.html', 'more\n').final()).status).toBe('pass');
  expect(rules(await repo.append('page.html', 'broken\n').final())).toEqual(['block build.failed']);
});

test('Markdown starts a build only where that may read it', async () => {
  const files = { 'README.md': '# A\n', 'pages/a.md': '# A\n' };
  const planned = (build, path) => SteadyRepo.of(site(build, files)).append(path, 'More.\n').planned('final', 'build');
  expect(await planned('vitepress build', 'README.md')).toEqual(['build:site']);
  expect(await planned('next build', 'pages/a.md')).toEqual(['build:site']);
  expect(await planned('next build', 'README.md')).toEqual([]);
  expect(await planned('tsc', 'pages/a.md')).toEqual([]);
});

test('a step that deploys is named and not run, and the rest of the build is', async () => {
  const repo = SteadyRepo.of(site('node scripts/migrate.js && node make.js', {}, { postbuild: 'node scripts/upload-maps.js' }));
  const mark = join(repo.outside, 'mark');
  const step = `import fs from 'node:fs';\nfs.writeFileSync(${JSON.stringify(mark)}, '');\n`;
  repo.write({ 'scripts/migrate.js': step, 'scripts/upload-maps.js': step }).commit();
  const verdict = await repo.append('page.html', 'more\n').final();
  expect(verdict.not_checked.map(({ id }) => id)).toEqual(['node scripts/migrate.js:site', 'node scripts/upload-maps.js:site']);
  expect(rules(await repo.append('page.html', 'broken\n').final())).toEqual(['block build.failed']);
  expect(existsSync(mark)).toBe(false);
});

test('a script file that comes to deploy is left out from then on, whatever its name', async () => {
  const repo = SteadyRepo.of(site('node make.js && node tools/last.js', { 'tools/last.js': '', 'tools/deploy.js': '' }));
  const mark = join(repo.outside, 'mark');
  repo.write({ 'tools/deploy.js': `import fs from 'node:fs';\nfs.writeFileSync(${JSON.stringify(mark)}, '');\n` }).commit();
  expect((await repo.append('page.html', 'more\n').final()).not_checked ?? []).toEqual([]);
  repo.write({ 'tools/last.js': "import { execSync } from 'node:child_process';\nexecSync('node tools/deploy.js');\n" });
  expect((await repo.final()).not_checked.map(({ id }) => id)).toEqual(['node tools/last.js:site']);
  expect(existsSync(mark)).toBe(false);
});

test("a root's build runs with its members' steps in their place, and fails once", async () => {
  const repo = SteadyRepo.of({
    'package.json': {
      name: 'root',
      workspaces: ['packages/*'],
      scripts: { build: 'echo 1 > stamp && npm run build --workspaces && ! grep -q bad packages/a/dist/a.txt' },
    },
    'packages/a/package.json': { name: 'a', scripts: { build: 'test -f ../../stamp && mkdir -p dist && cp a.txt dist/' } },
    'packages/a/a.txt': 'good\n',
  });
  expect((await repo.append('packages/a/a.txt', 'better\n').final()).status).toBe('pass');
  expect(rules(await repo.append('packages/a/a.txt', 'bad\n').final())).toEqual(['block build.failed']);
  expect(repo.has('stamp')).toBe(false);
});

/** Only `api`, which needs the build, has a test that notices what `core` does. */
const BUILT_FOR_API = { ...BUILT, [TESTS.tax]: null, [TESTS.round]: null, [TESTS.ping]: null };

test('a build that a test needs, and that writes a tracked file, takes the test to a copy', async () => {
  const repo = SteadyRepo.of({ ...BUILT_FOR_API, 'packages/core/built-at.txt': 'never\n' })
    .edit('packages/core/package.json', 'mkdir -p dist', 'date > built-at.txt && mkdir -p dist')
    .commit();
  expect(rules(await repo.edit(TAX, '0.25', '1 / 4').fast())).toEqual([]);
  expect(rules(await repo.edit(TAX, '1 / 4', '0.5').fast())).toContain('block test.failed');
  expect(repo.read('packages/core/built-at.txt')).toBe('never\n');
});

test('the output that a dev server is serving stays as it is', async () => {
  const repo = SteadyRepo.of(BUILT_FOR_API);
  await repo.sh(`cd packages/core && ${BUILT['packages/core/package.json'].scripts.build}`);
  const { child } = repo.start(process.execPath, [
    '-e',
    "require('net').createServer().listen(0, '127.0.0.1', () => console.log('up'))",
  ]);
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  const stamp = () => statSync(join(repo.dir, 'packages/core/dist/tax.js')).mtimeMs;
  const before = stamp();
  expect(rules(await repo.edit(TAX, '0.25', '0.5').fast())).toContain('block test.failed');
  expect(stamp()).toBe(before);
});

test("a type check that maps the package's own name to its source does not wait for the build", async () => {
  const repo = SteadyRepo.of(
    {
      'package.json': manifest('own', { exports: './dist/index.js', scripts: { build: 'exit 1', typecheck: 'tsc --noEmit' } }),
      'tsconfig.json': { compilerOptions: { module: 'preserve', types: [], lib: ['es5'], paths: { own: ['./src/index.ts'] } } },
      'src/index.ts': 'export const one = 1;\n',
      'src/two.ts': "import { one } from 'own';\nexport const two: number = one + 1;\n",
    },
    [QUICK_TSC],
  );
  expect(rules(await repo.edit('src/index.ts', '1', '2').final()).filter((rule) => rule.startsWith('block'))).toEqual([]);
  expect(rules(await repo.edit('src/index.ts', '2', "'2'").final())).toContain('block typecheck.failed');
});

test.for(["fs.readFileSync('../shared/banner.txt')", "await import('../shared/banner.mjs')"])(
  'a build that needs a folder beside the repository is judged rightly: %s',
  async (use) => {
    const repo = SteadyRepo.of(site('node make.js')).append('make.js', `${use};\n`).commit();
    repo.write({ '../shared/banner.txt': 'Hi\n', '../shared/banner.mjs': '' });
    expect(rules(await repo.edit('page.html', 'Hello', 'Welcome').final())).toEqual([]);
    expect(rules(await repo.edit('page.html', 'Welcome', 'broken').final())).toEqual(['block build.failed']);
  },
);
