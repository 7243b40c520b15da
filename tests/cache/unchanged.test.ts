import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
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

/** A repository whose verdict is kept, and a check that says whether it was given again. */
async function settled() {
  const repo = Repo.of({
    ...SINGLE,
    '.gitignore': 'node_modules\n.env\nlocal.js\n',
    'package.json': manifest('single', { dependencies: { one: '1' } }),
    'node_modules/one/package.json': { name: 'one', version: '1.0.0' },
    'node_modules/watch.cjs': WATCH,
    'src/local.js': 'export const five = 5;\n',
    'src/add.test.js': nodeTest("import { add } from './add.js';\nimport { five } from './local.js';", {
      adds: 'assert.equal(add(2, 3), five)',
    }),
  }).edit(...HARMLESS);
  repo.env.NODE_OPTIONS = `--require ${JSON.stringify(`${repo.dir}/node_modules/watch.cjs`)}`;
  const check = async (...args) => {
    const verdict = await repo.fast(...args);
    const { heavy, read } = JSON.parse(verdict.stderr);
    return { ...verdict, heavy, again: !read.some((path) => path.endsWith('cli-main.cjs')) };
  };
  await check();
  // A file of this very instant cannot be told from its next version.
  await sleep(50);
  return { repo, check };
}

test('a check with nothing new gives what a full one gives, and loads no engine', async () => {
  const { check } = await settled();
  const [again, full] = [await check(), await check('--staged-or-working-tree')];
  expect([again, full]).toMatchObject([
    { again: true, checks_run: 0, checks_cached: 1 },
    { again: false, heavy: [] },
  ]);
  const timeless = { duration_ms: 0, stderr: '', again: false };
  expect({ ...again, ...timeless }).toEqual({ ...full, ...timeless });
});

test('a lock that git took and gave back, as every `git status` does, is nothing new', async () => {
  const { repo, check } = await settled();
  repo.write({ '.git/index.lock': '' }).write({ '.git/index.lock': null });
  expect((await check()).again).toBe(true);
});

test.for([
  ['an edit of the same size', (repo) => repo.edit('src/add.js', 'b + a', 'b - a'), { status: 'block' }],
  ['an edit of another file', (repo) => repo.edit('src/shout.js', 'Upper', 'Lower'), { status: 'block' }],
  ['a new file', (repo) => repo.write({ 'src/new.test.js': 'throw 1;\n' }), { status: 'block' }],
  [
    'an edit that the index hides',
    (repo) => (repo.git('update-index', '--assume-unchanged', 'src/shout.js'), repo.edit('src/shout.js', 'Upper', 'Lower')),
    { status: 'block' },
  ],
  ['an ignored file that a test imports', (repo) => repo.edit('src/local.js', '5', '6'), { checks_run: 1 }],
  ['a new .env', (repo) => repo.write({ '.env': 'A=1\n' }), { checks_run: 1 }],
  ['an installed package', (repo) => repo.edit('node_modules/one/package.json', '1.0.0', '1.0.1'), { checks_run: 1 }],
  ['a variable', (repo) => (repo.env.TZ = 'Asia/Tokyo'), { checks_run: 1 }],
  ['a commit', (repo) => repo.commit(), { checks: [] }],
  ['a session', (repo) => repo.run('start', '--goal', 'Shout', '--scope', 'src/shout.js'), { status: 'warn' }],
  ['a final check', (repo) => repo.final(), { mode: 'fast' }],
])('%s is never taken for nothing new', async ([, change, expected]) => {
  const { repo, check } = await settled();
  expect((await check()).again).toBe(true);
  await change(repo);
  const verdict = await check();
  expect([verdict.again, verdict]).toMatchObject([false, expected]);
});

test('a block is given again with its exit code', async () => {
  const repo = Repo.of(SINGLE).edit(...FAULT);
  await repo.fast();
  expect(await repo.fast()).toMatchObject({ exit: 2, status: 'block' });
});

test("the index follows imports that are added and removed without a file's coming or going", async () => {
  const repo = Repo.of(WORKSPACE).edit(TAX, '0.25', '(1 / 4)');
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
  const repo = Repo.of({ ...SINGLE, ...Object.fromEntries(chain), 'src/far.test.js': far }).edit(...FAULT);
  expect(await repo.planned()).toEqual(['src/add.test.js', 'src/far.test.js']);
  expect(rules(await repo.fast())).toEqual(['block test.failed']);
});

test('a doubt that follows from the tree alone does not keep a verdict from being given again', async () => {
  const { repo, check } = await settled();
  repo.write({ 'src/rates.sql': 'SELECT 1;\n' });
  expect(await check()).toMatchObject({ again: false, impact: { confidence: 'medium' } });
  await sleep(50);
  await check();
  expect(await check()).toMatchObject({ again: true, impact: { confidence: 'medium' } });
});
