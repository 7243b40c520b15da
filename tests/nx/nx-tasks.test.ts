import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { inLongRun } from '../support/long.ts';
import { Repo, rules } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';

// It notes each run, and fails on bad data, which is no declared input.
const MAKE = `const fs = require('fs');
fs.appendFileSync(process.env.RUNS, 'x');
const text = fs.readFileSync('libs/a/page.txt', 'utf8') + fs.readFileSync('shared/data.txt', 'utf8');
if (text.includes('bad')) throw new Error('bad data');
fs.mkdirSync('dist/a', { recursive: true });
fs.writeFileSync('dist/a/page.txt', text);
`;

function workspace(targets, files = {}, nx = 'nx', Kind = SteadyRepo) {
  const repo = Kind.of(
    {
      'package.json': {},
      'nx.json': {},
      'libs/a/project.json': { name: 'a', targets },
      'libs/a/make.js': MAKE,
      'libs/a/page.txt': 'one\n',
      'shared/data.txt': 'good\n',
      ...files,
    },
    [nx],
  );
  Object.assign(repo.env, { RUNS: join(repo.outside, 'runs'), HOME: repo.env.TMPDIR, NX_NO_CLOUD: 'true', NX_USE_LOCAL: 'true' });
  return repo;
}
const BUILD = {
  build: { command: 'node libs/a/make.js', cache: true, inputs: ['{projectRoot}/**/*'], outputs: ['{workspaceRoot}/dist/a'] },
};
const runs = (repo) => (existsSync(repo.env.RUNS) ? readFileSync(repo.env.RUNS, 'utf8').length : 0);
const nxBuild = async (repo) => expect(await repo.sh('node_modules/.bin/nx run a:build')).toMatchObject({ exit: 0 });

inRings.each(['nx', 'older:nx', ...inLongRun('middle:nx', 'newer:nx')], (nx) => nx !== 'nx')(
  "a build shares the cache of the repository's %s both ways",
  async (nx) => {
    // An older Nx also runs the guard's own tasks, which only the real worker shows.
    const repo = workspace(BUILD, {}, nx, nx === 'nx' ? SteadyRepo : Repo);
    await nxBuild(repo.append('libs/a/page.txt', 'two\n'));
    expect(await repo.final()).toMatchObject({ status: 'pass', checks: [{ id: 'build:a', nx_cache_hit: true }] });
    expect(runs(repo)).toBe(1);

    expect((await repo.append('libs/a/page.txt', 'three\n').final()).status).toBe('pass');
    await nxBuild(repo);
    expect([runs(repo), repo.read('dist/a/page.txt')]).toEqual([2, 'one\ntwo\nthree\ngood\n']);

    const { violations } = await repo.write({ 'shared/data.txt': 'bad\n' }).final();
    expect(violations).toMatchObject([{ rule_id: 'build.failed', evidence: expect.stringContaining('bad data') }]);
  },
);

test("an entry of the user's does not count under --no-cache, in CI if it may be remote, or once an undeclared input has changed", async () => {
  const repo = workspace(BUILD);
  await nxBuild(repo.append('libs/a/page.txt', 'two\n'));
  await repo.final('--no-cache');
  expect(runs(repo)).toBe(2);
  // Nothing is sent to it, so it need not be a server.
  await repo.final({ env: { CI: 'true', NX_SELF_HOSTED_REMOTE_CACHE_SERVER: 'unused' } });
  expect(runs(repo)).toBe(3);
  expect(rules(await repo.write({ 'shared/data.txt': 'bad\n' }).final())).toEqual(['block build.failed']);
});

/** The change is blamed with no doubt only if the target passes on the baseline. */
const blamedFor = (complaint) => ({
  inherited: [],
  violations: [
    {
      rule_id: 'lint.failed',
      severity: 'block',
      evidence: expect.stringMatching(`^(?![^]*may be inherited)[^]*Error: ${complaint}`),
    },
  ],
});

test("a whole target gets Nx's options, variables and needs", async () => {
  const lint = {
    executor: 'nx:run-commands',
    dependsOn: ['make-*'],
    defaultConfiguration: 'strict',
    options: { command: ['node', 'libs/a/lint.js'], 'max-warnings': 5, envFile: 'libs/a/settings' },
    configurations: { strict: { 'max-warnings': 0 } },
  };
  const repo = workspace(
    { lint, 'make-page': { command: 'node libs/a/make.js' } },
    {
      'libs/a/settings': 'WORD=warn\n',
      'libs/a/lint.js': `const warnings = require('fs').readFileSync('dist/a/page.txt', 'utf8').split(process.env.WORD).length - 1;
if (warnings > Number(process.argv[2].split('=')[1])) throw new Error('too many warnings');\n`,
    },
  );
  expect(await repo.append('libs/a/page.txt', 'warn\n').final()).toMatchObject(blamedFor('too many warnings'));
});

test('a needed target gets the options that are forwarded to it', async () => {
  const repo = workspace(
    {
      lint: {
        executor: 'nx:run-script',
        options: { script: 'lint', word: 'warn' },
        dependsOn: [{ target: 'search', options: 'forward', params: 'forward' }],
      },
      search: { executor: 'nx:run-commands', options: { command: 'node libs/a/search.js {args.word}', word: 'never' } },
    },
    {
      'libs/a/page.txt': 'never\n',
      'libs/a/package.json': { name: 'a', scripts: { lint: 'node lint.js' } },
      'libs/a/search.js': `const fs = require('fs');
fs.mkdirSync('dist', { recursive: true });
fs.writeFileSync('dist/found', String(fs.readFileSync('libs/a/page.txt', 'utf8').includes(process.argv[2])));\n`,
      'libs/a/lint.js': "if (require('fs').readFileSync('../../dist/found', 'utf8') === 'true') throw new Error('a bad word');\n",
    },
  );
  expect(await repo.append('libs/a/page.txt', 'warn\n').final()).toMatchObject(blamedFor('a bad word'));
  expect(await repo.sh('node_modules/.bin/nx run a:lint')).toMatchObject({ exit: 1 });
  expect(repo.read('dist/found')).toBe('true');
});

test('a target that is pointed at chosen files gets the same options', async () => {
  const lint = (options) => ({ targets: { lint: { executor: 'nx:run-commands', options } } });
  const repo = workspace(lint({ command: ['eslint', 'libs/a'], 'max-warnings': 0 }).targets, {
    'libs/b/project.json': lint({
      command: 'eslint {args.dir} --max-warnings {args.maxWarnings}',
      dir: 'libs/b',
      args: '--max-warnings 3',
    }),
    'libs/c/project.json': lint({ commands: [{ command: 'eslint libs/c', forwardAllArgs: false }], quiet: true }),
    'libs/d/project.json': lint({ command: 'eslint {args} libs/d', quiet: true, args: ['--cache'] }),
  });
  const { projects } = await repo.run('init');
  expect(projects.flatMap(({ commands }) => commands.map(({ command }) => command))).toEqual([
    'eslint libs/a --max-warnings=0',
    'eslint libs/b --max-warnings 3',
    'eslint libs/c',
    'eslint --quiet=true --cache libs/d',
  ]);
});
