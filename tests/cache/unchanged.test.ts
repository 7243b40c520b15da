import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const WATCH = `process.on('exit', () => {
  const heavy = Object.keys(require.cache).filter((path) => /node_modules.(nx|typescript|oxc-parser)./.test(path));
  console.error(JSON.stringify({ heavy, read }));
});
const [fs, read] = [require('fs'), []];
const { readFileSync } = fs;
fs.readFileSync = (path, ...rest) => (read.push(String(path)), readFileSync(path, ...rest));
`;

const IGNORED = {
  '.env': null,
  'node_modules/one/package.json': { name: 'one', version: '1.0.0' },
  'src/local.js': 'export const five = 5;\n',
};

// The cases take turns on one repository, so that its worker and its results serve them all.
describe('after a check whose verdict is kept', () => {
  let repo, cleanUp, first, env, last;
  beforeAll(() => {
    const files = {
      ...SINGLE,
      ...IGNORED,
      '.gitignore': 'node_modules\n.env\nlocal.js\n',
      'package.json': manifest('single', { dependencies: { one: '1' } }),
      'node_modules/watch.cjs': WATCH,
      'src/add.test.js': nodeTest("import { add } from './add.js';\nimport { five } from './local.js';", {
        adds: 'assert.equal(add(2, 3), five)',
      }),
    };
    repo = Repo.of(files, [], (work) => (cleanUp = work));
    first = repo.git('rev-parse', 'HEAD');
    env = { ...repo.env, NODE_OPTIONS: `--require ${JSON.stringify(`${repo.dir}/node_modules/watch.cjs`)}` };
  });
  afterAll(() => cleanUp());

  /** `again` says whether the kept verdict was given. */
  async function check(...args) {
    const verdict = await repo.fast(...args);
    last = verdict;
    const { heavy, read } = JSON.parse(verdict.stderr);
    return { ...verdict, heavy, again: !read.some((path) => path.endsWith('cli-main.cjs')) };
  }

  /** A file of this very instant cannot be told from its next version, so it may take more than one check. */
  const settle = () => expect.poll(async () => (await check()).again, { timeout: 60_000 }).toBe(true);

  function reset() {
    repo.git('update-index', '--no-assume-unchanged', 'src/shout.js');
    repo.git('reset', '--quiet', '--hard', first);
    repo.git('clean', '-qfd');
    repo.env = { ...env };
    repo.write(IGNORED).edit(...HARMLESS);
  }

  // A case that leaves a pass behind is a fit start for the next.
  beforeEach(async () => {
    if (last?.status !== 'pass' || last.checks.length === 0) reset();
    await sleep(50);
    await settle();
  });

  test('a check with nothing new gives what a full one gives, and loads no engine', async () => {
    const [again, full] = [await check(), await check('--staged-or-working-tree')];
    expect([again, full]).toMatchObject([
      { again: true, checks_run: 0, checks_cached: 1 },
      { again: false, heavy: [] },
    ]);
    const timeless = { duration_ms: 0, stderr: '', again: false };
    expect({ ...again, ...timeless }).toEqual({ ...full, ...timeless });
  });

  test('a lock that git took and gave back, as every `git status` does, is nothing new', async () => {
    repo.write({ '.git/index.lock': '' }).write({ '.git/index.lock': null });
    expect((await check()).again).toBe(true);
  });

  test('a doubt that follows from the tree alone does not keep a verdict from being given again', async () => {
    repo.write({ 'src/rates.sql': 'SELECT 1;\n' });
    expect(await check()).toMatchObject({ again: false, impact: { confidence: 'medium' } });
    await settle();
    expect(await check()).toMatchObject({ again: true, impact: { confidence: 'medium' } });
  });

  test('an edit of the same size is never taken for nothing new, and its block is given again with its exit code', async () => {
    repo.edit('src/add.js', 'b + a', 'b - a');
    expect([await check(), await check()]).toMatchObject([
      { again: false, status: 'block' },
      { exit: 2, status: 'block' },
    ]);
  });

  const lowerCase = () => repo.edit('src/shout.js', 'Upper', 'Lower');
  test.for([
    ['an edit of another file', lowerCase, { status: 'block' }],
    ['a new file', () => repo.write({ 'src/new.test.js': 'throw 1;\n' }), { status: 'block' }],
    [
      'an edit that the index hides',
      () => (repo.git('update-index', '--assume-unchanged', 'src/shout.js'), lowerCase()),
      { status: 'block' },
    ],
    ['an ignored file that a test imports', () => repo.append('src/local.js', '6;\n'), { checks_run: 1 }],
    ['a new .env', () => repo.write({ '.env': 'A=1\n' }), { checks_run: 1 }],
    ['an installed package', () => repo.edit('node_modules/one/package.json', '1.0.0', '1.0.1'), { checks_run: 1 }],
    ['a variable', () => (repo.env.TZ = 'Asia/Tokyo'), { checks_run: 1 }],
    ['a commit', () => repo.commit(), { checks: [] }],
    ['a final check', () => repo.final(), { mode: 'fast' }],
    // The session stays open, so this comes last.
    ['a session', () => repo.run('start', '--goal', 'Shout', '--scope', 'src/shout.js'), { status: 'warn' }],
  ])('%s is never taken for nothing new', async ([, change, expected]) => {
    await change();
    const verdict = await check();
    expect([verdict.again, verdict]).toMatchObject([false, expected]);
  });
});

test("the index follows imports that are added and removed without a file's coming or going", async () => {
  const repo = SteadyRepo.of(WORKSPACE).edit(TAX, '0.25', '(1 / 4)');
  expect(await repo.planned()).toEqual([TESTS.gross, TESTS.tax]);
  repo
    .edit('packages/web/src/index.js', 'export', "import '../../core/src/tax.js';\nexport")
    .edit('packages/api/src/index.js', "import { tax } from 'core';", 'const tax = (net) => net / 4;');
  repo.commit().edit(TAX, '(1 / 4)', '0.25');
  expect(await repo.planned()).toEqual(expect.arrayContaining([TESTS.tax, TESTS.title]));
  expect((await repo.run('plan')).checks.find(({ files }) => files[0] === TESTS.gross).reason).toContain('no import explains');
});

test('a repository large enough for several threads is indexed whole', async () => {
  const chain = Array.from({ length: 2100 }, (_, index) => [
    `src/chain/m${index}.js`,
    `export * from '${index === 0 ? '../add' : `./m${index - 1}`}.js';\n`,
  ]);
  const far = nodeTest("if (process.env.NEVER) await import('./chain/m2099.js');", { loads: 'assert.ok(true)' });
  const repo = SteadyRepo.of({ ...SINGLE, ...Object.fromEntries(chain), 'src/far.test.js': far }).edit(...FAULT);
  expect(await repo.planned()).toEqual(['src/add.test.js', 'src/far.test.js']);
  expect(rules(await repo.fast())).toEqual(['block test.failed']);
});
