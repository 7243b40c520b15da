import { describe, expect, test } from 'vitest';
import { InProcessRepo, SteadyRepo } from '../support/in-process.ts';
import { inLongRun, LONG } from '../support/long.ts';
import { rules } from '../support/repo.ts';

const VERSIONS = [['11', 'mocha:mocha'], ...inLongRun(...[8, 9, 10, 12].map((major) => [major, `mocha:mocha${major}`]))];
const HEAD = "const assert = require('node:assert');\n";
const ADD = 'exports.add = (a, b) => a + b;\n';
const ADDS = `${HEAD}const { add } = require('../src/add');
describe('add', () => {
  specify('keeps zero', () => assert.equal(add(1, 0), 1));
  context('of two', () => {
    it('sums them', () => assert.equal(add(2, 3), 5));
  });
  it('waits', function () { this.skip(); });
});
`;
const THROWS_REJECTIONS = "process.on('unhandledRejection', (error) => { throw error; });\n";
const repoOf = (script, files, tools = ['mocha:mocha']) =>
  SteadyRepo.of({ 'package.json': { name: 'one', scripts: { test: script } }, ...files }, tools);
const idsOf = ({ checks }) => checks.map(({ id }) => id).toSorted();
const failuresOf = ({ violations }) => violations.map(({ file, message }) => `${file} ${message}`);

describe.each(VERSIONS)('Mocha %s', (_major, tool) => {
  test('catches a fault, skips an unrelated file and proves a bugfix, whatever its config adds', async () => {
    const repo = repoOf(
      'mocha --reporter xunit --reporter-option output=out.xml',
      {
        '.mocharc.yml': 'spec: test/**/*.js\nbail: true\nwatch: true\ncheck-leaks: true\nrequire: ./hooks.js\n',
        'hooks.js': 'exports.mochaHooks = { beforeEach() { this.rate = 2; } };\n',
        'src/add.js': ADD,
        'test/add.js': ADDS,
        'test/deep/other.js': "describe('other', () => { throw new Error('ran'); });\n",
      },
      [tool],
    );
    const criteria = ['Keeps zero', 'Sums them', 'Adds text'].flatMap((each) => ['--acceptance', each]);
    await repo.run('start', '--kind', 'bugfix', '--goal', 'Add numbers given as text', ...criteria);
    const broken = await repo.edit('src/add.js', 'a + b', 'a - b').final();
    expect(idsOf(broken)).toEqual(['test:test/add.js']);
    expect(broken.acceptance.map(({ state }) => state)).toEqual(['proven', 'violated', 'unknown']);
    expect(broken.violations[0]).toMatchObject({
      file: 'test/add.js',
      line: 6,
      message: 'Test failed: add > of two > sums them',
    });

    repo.write({ 'src/add.js': 'exports.add = (a, b) => Number(a) + Number(b);\n' });
    repo.append('test/add.js', "it('adds text', function () { assert.strictEqual(add('2', this.rate), 4); });\n");
    expect(await repo.final()).toMatchObject({ status: 'pass', violations: [], reproduction: { state: 'proven' } });
    expect(repo.has('out.xml')).toBe(false);
  });

  test.runIf(LONG).for([
    ['a timer', 'setTimeout(() => { throw error(); }, 20)', 'mocha -r ./strict.js', ['a']],
    ['a timer, under --exit', 'setTimeout(() => { throw error(); }, 20)', 'mocha -r ./strict.js --exit', ['a']],
    ['a timer that outlives the run', 'setTimeout(() => { throw error(); }, 300)', 'mocha -r ./strict.js', ['a']],
    ['a rejection', 'const made = error(); setTimeout(() => Promise.reject(made), 20)', 'mocha -r ./strict.js', ['a']],
    ['a rejection of no known origin', 'setTimeout(() => Promise.reject(error()), 20)', 'mocha -r ./strict.js', ['a', 'b']],
  ])('a late error from %s is not put down to the test that it happens to meet', async ([, body, script, failing]) => {
    const repo = repoOf(
      script,
      {
        'strict.js': THROWS_REJECTIONS,
        'src/save.js': "const error = () => new Error('late');\nexports.save = () => {};\n",
        'test/a.js': "describe('a', () => { it('saves', () => require('../src/save').save()); });\n",
        'test/b.js': `describe('b', () => {
  for (let n = 0; n < 40; n++) it('waits ' + n, (done) => { setTimeout(done, Math.random() * 4); });
});\n`,
      },
      [tool],
    );
    const verdict = await repo.edit('src/save.js', '{}', `{ ${String(body)}; }`).final();
    expect(rules(verdict)).toEqual(['block test.failed']);
    expect(JSON.stringify(verdict.violations[0])).toContain('Error: late');
    const failed = verdict.checks.filter(({ status }) => status !== 'passed');
    expect(idsOf({ checks: failed })).toEqual(failing.map((file) => `test:test/${file}.js`));
  });

  test.runIf(LONG)('an uncaught error that a test waits for is its own', async () => {
    const repo = repoOf(
      'mocha -r ./strict.js',
      {
        'strict.js': THROWS_REJECTIONS,
        'src/load.js':
          'const check = () => {};\nexports.load = (done) => setTimeout(() => done(check()));\nexports.read = async () => { await 0; check(); };\n',
        'test/a.js': `const { load, read } = require('../src/load');
it('loads', (done) => { load(done); });
it('reads', (done) => { read().then(done); });
it('is sound', () => {});\n`,
      },
      [tool],
    );
    const verdict = await repo.edit('src/load.js', '{}', "{ throw new Error('own'); }").final();
    expect(verdict.violations.map(({ message }) => message).join()).toMatch(/loads.*reads/);
    expect(JSON.stringify(verdict)).not.toMatch(/no test was waiting|test\.flaky/);
  });

  test.runIf(LONG).for([
    ['in turn', ''],
    ['side by side', '--parallel --jobs 2'],
  ])('run %s, each way to fail is put down to its own file', async ([, flags]) => {
    const file = (body) =>
      `const { isOn } = require('../src/flag');\nconst fail = () => { if (isOn) throw new Error('on'); };\n${body}\n`;
    const repo = repoOf(
      `mocha --check-leaks --retries 1 ${flags}`,
      {
        'src/flag.js': 'exports.isOn = false;\n',
        'test/a-load.js': file("describe('load', () => { it('one', () => {}); fail(); });"),
        'test/b-before.js': file("describe('before', () => { before(fail); it('one', () => {}); it.skip('two'); });"),
        'test/c-after.js': file("describe('after', () => { after(fail); it('one', () => {}); });"),
        'test/d-timer.js': file("describe('timer', () => { it('one', (done) => { setTimeout(() => done(fail())); }); });"),
        'test/e-leak.js': file("describe('leak', () => { it('one', () => { if (isOn) leaked = 1; }); });"),
        'test/f-retry.js': file("let tries = 0;\ndescribe('retry', () => { it('one', () => { if (tries++ === 0) fail(); }); });"),
        'test/g-sound.js': file("describe('sound', function () { this.bail(true); it('one', () => {}); });"),
        ...(flags === '' && {
          'test/f-exit.js': file("describe('exit', () => { it('one', () => { if (isOn) process.exit(0); }); });"),
        }),
      },
      [tool],
    );
    const { checks, violations } = await repo.edit('src/flag.js', 'false', 'true').final();
    const passed = checks.filter(({ status }) => status === 'passed');
    expect(idsOf({ checks: passed })).toEqual(['test:test/f-retry.js', 'test:test/g-sound.js']);
    expect(checks.filter(({ status }) => status === 'failed')).toHaveLength(flags === '' ? 6 : 5);
    expect(JSON.stringify(violations)).toContain('global leak');
  });
});

test.runIf(LONG).for([
  ['ignore: test/add.js', 'test/add.js'],
  ['grep: nothing', 'grep'],
  ['dry-run: true', 'dry-run'],
])('a new config with `%s` weakens the tests', async ([setting, named]) => {
  const repo = repoOf('mocha', { 'src/add.js': ADD, 'test/add.js': ADDS, 'test/other.js': "it('is other', () => {});\n" });
  const { violations } = await repo.write({ '.mocharc.yml': `${setting}\n` }).final();
  expect(violations).toContainEqual(
    expect.objectContaining({ rule_id: 'test.weakened', message: expect.stringContaining(named) }),
  );
});

test.runIf(LONG)('a test that cannot fail proves no criterion', async () => {
  const repo = InProcessRepo.of({ 'package.json': { scripts: { test: 'mocha' } }, 'src/add.js': ADD }, ['mocha:mocha']);
  delete repo.env.OGUARD_PROOF_BUDGET;
  await repo.run('start', '--kind', 'feature', '--goal', 'Double', '--acceptance', 'Doubles');
  repo.append('src/add.js', 'exports.twice = function (a) {\n  return a * 2;\n};\n');
  const withTest = (body) =>
    repo
      .write({ 'test/twice.js': `${HEAD}const { twice } = require('../src/add');\nit('doubles', () => { ${body}; });\n` })
      .final();
  expect(rules(await withTest('const two = 2; twice(two); assert.equal(two + 1, 3)'))).toEqual(['block test.vacuous']);
  expect(await withTest('assert.equal(twice(3), 6)')).toMatchObject({ status: 'pass', changed_lines: { pinned: 1 } });
});

describe('files that share a process', () => {
  const STORE = 'const items = [];\nexports.put = (item) => items.push(item);\nexports.size = () => items.length;\n';
  const usingStore = (title, body) =>
    `${HEAD}const { put, size } = require('../src/store');\ndescribe('${title}', () => { it('works', () => { ${body}; }); });\n`;

  test("a helper and another file's hook serve a chosen file, and no other test runs", async () => {
    const repo = repoOf('mocha', {
      'src/add.js': ADD,
      'test/_setup.js': "global.same = require('node:assert').equal;\n",
      'test/add.js':
        "const { add } = require('../src/add');\ndescribe('add', () => { it('sums', () => same(add(global.two, 3), 5)); });\n",
      'test/other.js': "before(() => { global.two = 2; });\nit('is other', () => require('node:fs').writeFileSync('ran', ''));\n",
    });
    expect(await repo.edit('src/add.js', 'a + b', 'b + a').fast()).toMatchObject({ status: 'pass', violations: [] });
    expect([await repo.planned(), repo.has('ran')]).toEqual([['test/add.js'], false]);
  });

  test('what a changed test leaves behind fails the next, and a file that needs an earlier one hides no fault', async () => {
    const repo = repoOf('mocha', {
      'src/store.js': STORE,
      'src/add.js': ADD,
      'test/a.js': usingStore('a', 'put(1)'),
      'test/add.js': ADDS,
      'test/b.js': usingStore('b', "assert.equal(size(), 1); assert.equal(require('../src/double')(2), 4)"),
      'src/double.js': 'module.exports = (x) => x * 2;\n',
    });
    const polluted = await repo.edit('test/a.js', 'put(1)', 'put(1); put(2)').final();
    expect(idsOf(polluted)).toEqual(['test:test/a.js', 'test:test/add.js', 'test:test/b.js']);
    expect(failuresOf(polluted)).toEqual(['test/b.js Test failed: b > works']);
    expect((await repo.sh(polluted.violations[0].reproduce)).exit).toBe(1);

    repo.git('checkout', '.');
    expect(rules(await repo.edit('src/double.js', 'x * 2', 'x * 3').fast())).toEqual(['block test.failed']);
    expect(rules(await repo.edit('src/double.js', 'x * 3', 'x + x').fast())).toEqual([]);
  });

  test.for([
    ['a change to the code', { 'src/depth.js': 'exports.depth = 5;\n' }, 'failed'],
    ...inLongRun(
      ['a deleted test file', { 'test/a.js': null }, 'failed'],
      ['an ignored file', { 'depth.txt': '1' }, 'inherited'],
    ),
  ])('%s fails a test that shares only the state of a package', async ([, edits, status]) => {
    const defaults = "require('node:util').inspect.defaultOptions";
    const repo = repoOf('mocha', {
      '.gitignore': 'node_modules\ndepth.txt\n',
      'depth.txt': '0',
      'src/depth.js': 'exports.depth = 4;\n',
      'src/set.js': 'module.exports = (options, depth) => { options.depth = depth; };\n',
      'test/a.js': `const more = Number(require('node:fs').readFileSync('depth.txt', 'utf8'));
it('sets', () => require('../src/set')(${defaults}, require('../src/depth').depth + more));\n`,
      'test/b.js': `${HEAD}it('reads', () => assert.equal(${defaults}.depth, 4));\n`,
    });
    if ('depth.txt' in edits) await repo.edit('src/depth.js', '4', '2 + 2').final();
    const { checks } = await repo.write(edits).final();
    expect(checks).toContainEqual(expect.objectContaining({ id: 'test:test/b.js', status }));
  });

  test.runIf(LONG)('a bugfix is proven by a test that needs an earlier file, and by one that does not', async () => {
    const repo = repoOf('mocha', { 'src/store.js': STORE, 'test/a.js': usingStore('a', 'put(1)') });
    await repo.run('start', '--kind', 'bugfix', '--goal', 'Keep out nothing', '--acceptance', 'Works');
    repo.edit('src/store.js', 'items.push(item)', 'item && items.push(item)');
    for (const body of ['put(); assert.equal(size(), 1)', 'const was = size(); put(); assert.equal(size(), was)'])
      expect(await repo.write({ 'test/b.js': usingStore('b', body) }).final()).toMatchObject({
        reproduction: { state: 'proven' },
        checks: [{ status: 'passed' }, { status: 'passed' }],
      });
  });
});

test.for([
  ['CommonJS', 'mocha', 'js', []],
  ...inLongRun(['tsx', 'mocha --import=tsx --extension ts', 'ts', ['middle:tsx']], ['workers', 'mocha -p -j 2', 'js', []]),
])('under %s, records choose files by the functions that they run', async ([, script, ending, tools]) => {
  // Each file reaches the library by a computed name, which only a record can follow.
  const calling = (name, result) =>
    `${HEAD}const lib = require('../src/lib');\ndescribe('${name}', () => { it('works', () => assert.equal(lib[['${name}'][0]](), ${result})); });\n`;
  const repo = InProcessRepo.of(
    {
      'package.json': { name: 'one', scripts: { test: script } },
      [`src/lib.${ending}`]: `function start() { return 10; }
const base = start();
let kept;
function build() { return 20; }
function table() { kept ??= build(); return kept; }
exports.a = function () { return table() + 1; };
exports.b = function () { return base + 2; };
exports.c = function () { return table() + 3; };
`,
      [`test/a.${ending}`]: calling('a', 21),
      [`test/b.${ending}`]: calling('b', 12),
      [`test/c.${ending}`]: calling('c', 23),
    },
    ['mocha:mocha', ...tools],
  );
  expect(await repo.run('learn')).toMatchObject({ recorded: 3, failing: [], unrecorded: [] });
  const chosenBy = async (before, after) => {
    const planned = await repo.edit(`src/lib.${ending}`, before, after).planned();
    repo.git('checkout', '.');
    return planned.map((path) => path[5]).join('');
  };
  expect(await chosenBy('base + 2', 'base + 4')).toBe('b');
  expect(await chosenBy('return 10', 'return 11')).toContain('b');
  expect(await chosenBy('return 20', 'return 21')).toBe('ac');
});

test.runIf(LONG).for([
  [
    'ES modules',
    'mocha --recursive --ignore "**/skipped.mjs"',
    'test/deep/add.mjs',
    "import assert from 'node:assert'; import { add } from '../../src/add.js';\nit('sums', () => assert.equal(add(2, 3), 5));",
  ],
  [
    'tdd',
    'mocha -u tdd',
    'test/add.cjs',
    `${HEAD}suite('add', () => { test('sums', () => assert.equal(require('../src/add').add(2, 3), 5)); });`,
  ],
  [
    'exports',
    'mocha -u exports',
    'test/add.js',
    `${HEAD}exports.add = { sums() { assert.equal(require('../src/add').add(2, 3), 5); } };`,
  ],
  [
    '--file',
    'mocha --file first.js --exit',
    'test/add.js',
    `${HEAD}it('sums', () => assert.equal(require('../src/add').add(two, 3), 5));`,
  ],
  [
    '--delay',
    'mocha --delay',
    'test/add.js',
    `${HEAD}setTimeout(() => { it('sums', () => assert.equal(require('../src/add').add(2, 3), 5)); run(); });`,
  ],
])('with %s, a test proves its criterion and catches a fault', async ([, script, path, text]) => {
  const repo = repoOf(script, {
    'src/add.js': ADD,
    'first.js': 'global.two = 2;\nsetInterval(() => {}, 1000);\n',
    'test/deep/skipped.mjs': "import '../../src/add.js';\nthrow new Error('ran');\n",
    [path]: text,
  });
  await repo.run('start', '--goal', 'Sums', '--acceptance', 'Sums');
  expect(await repo.edit('src/add.js', 'a + b', 'b + a').final()).toMatchObject({
    status: 'pass',
    acceptance: [{ state: 'proven' }],
  });
  expect(rules(await repo.edit('src/add.js', 'b + a', 'b - a').final())).toEqual([
    'block test.failed',
    'block acceptance.violated',
  ]);
});

test.runIf(LONG)('fast mode runs only the tests of a file that reach the change', async () => {
  const slow = (name, result) =>
    `it('${name}', async () => { await new Promise((done) => setTimeout(done, 400)); assert.equal(lib.${name}(), ${result}); });\n`;
  const repo = InProcessRepo.of(
    {
      'package.json': { scripts: { test: 'mocha --forbid-pending' } },
      'src/lib.js': 'exports.a = function () { return 1; };\nexports.b = function () { return 2; };\n',
      'test/lib.js': `${HEAD}const lib = require('../src/lib');\ndescribe('lib', () => {\n${slow('a', 1)}${slow('b', 2)}});\n`,
    },
    ['mocha:mocha'],
  );
  await repo.run('learn');
  const [check] = (await repo.edit('src/lib.js', 'return 2', 'return 1 + 1').fast()).checks;
  expect(check).toMatchObject({ status: 'passed', tests: { run: 1, of: 2 } });
  expect(rules(await repo.edit('src/lib.js', '1 + 1', '3').fast())).toEqual(['block test.failed']);
});
