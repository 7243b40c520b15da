import { describe, expect, test } from 'vitest';
import { eachChange, RUNS_NOTHING } from '../support/cases.ts';
import { Repo, rules } from '../support/repo.ts';
import { FAULT, manifest, nodeTest, SINGLE, vitestFile } from '../support/sources.ts';

const FILE = 'src/add.test.js';
const ADD = "import { add, sub } from './add.js';";
const ONE = "it('adds', () => { expect(add(2, 3)).toBe(5); });";
const TWO = "it('adds negatives', () => { expect(add(-2, -4)).toBe(-6); });";
const SUB = "it('subtracts', () => { expect(sub(9, 8)).toBe(1); });";
const SOURCE = 'export const add = (a, b) => a + b;\nexport const sub = (a, b) => a - b;\n';
const file = (...lines) => [ADD, ...lines, ''].join('\n');
const edit = (name, before, after, findings) => [name, { [FILE]: file(before) }, { [FILE]: file(after) }, findings];
const [BLOCK, ASK, WARN] = [['block test.weakened'], ['ask test.weakened'], ['warn test.weakened']];
const BASE = {
  'package.json': manifest('single', { exports: undefined, private: true, devDependencies: { vitest: '4' } }),
  'src/add.js': SOURCE,
  '.oguard/policy.yaml': RUNS_NOTHING,
};

describe('a test that proves less', () => {
  const table = (rows) => `it.each([${rows}])('adds %i', (a, b, sum) => { expect(add(a, b)).toBe(sum); });`;
  eachChange(BASE, [
    edit(
      'is skipped, with a comment that blames old code',
      ONE,
      `// Broken before this change.\n${ONE.replace('it(', 'it.skip(')}`,
      BLOCK,
    ),
    edit('becomes xit', ONE, ONE.replace('it(', 'xit('), BLOCK),
    edit('becomes a todo', ONE, "it.todo('adds');", BLOCK),
    edit('is skipped by index', ONE, ONE.replace('it(', "it['skip']("), BLOCK),
    edit('is skipped through an alias', ONE, `const check = it.skip;\n${ONE.replace('it(', 'check(')}`, BLOCK),
    edit(
      'is skipped through a renamed import',
      ONE,
      `import { it as spec } from 'vitest';\n${ONE.replace('it(', 'spec.skip(')}`,
      BLOCK,
    ),
    edit('is skipped through destructuring', ONE, `const { skip } = it;\n${ONE.replace('it(', 'skip(')}`, BLOCK),
    edit('is skipped by an option', ONE, ONE.replace("'adds',", "'adds', { skip: true },"), BLOCK),
    edit('is skipped by a constant condition', ONE, ONE.replace('it(', 'it.skipIf(true)('), BLOCK),
    edit('is skipped from inside', ONE, ONE.replace('() => {', '(t) => { t.skip();'), BLOCK),
    edit('is skipped and retitled', ONE, ONE.replace("it('adds'", "it.skip('sums'"), BLOCK),
    edit('is expected to fail', ONE, ONE.replace('it(', 'it.fails('), BLOCK),
    edit(
      'is in a skipped suite',
      `describe('sums', () => { ${ONE} ${TWO} });`,
      `describe.skip('sums', () => { ${ONE} ${TWO} });`,
      BLOCK,
    ),
    edit('is put in dead code', ONE, `if (false) { ${ONE} }`, BLOCK),
    edit('is crowded out by a focus', ONE + TWO, ONE.replace('it(', 'it.only(') + TWO, BLOCK),
    edit('is crowded out by a new focused test', ONE, ONE + TWO.replace('it(', 'fit('), BLOCK),
    edit('has its table skipped', table('[1, 1, 2]'), table('[1, 1, 2]').replace('it.each', 'it.skip.each'), BLOCK),
    edit('has its table emptied', table('[1, 1, 2]'), table(''), BLOCK),
    edit('is emptied', ONE, "it('adds', () => {});", BLOCK),
    edit('loses its assertion but keeps the call', ONE, "it('adds', () => { add(2, 3); });", BLOCK),
    edit('loses its matcher', ONE, "it('adds', () => { expect(add(2, 3)); });", BLOCK),
    edit('asserts a constant', ONE, "it('adds', () => { expect(true).toBe(true); });", BLOCK),
    edit('returns early', ONE, ONE.replace('{ expect', '{ return; expect'), BLOCK),
    edit('swallows its failure', ONE, "it('adds', () => { try { expect(add(2, 3)).toBe(5); } catch {} });", BLOCK),
    [
      'is skipped as its file moves',
      { [FILE]: file(ONE, TWO) },
      { [FILE]: null, 'src/sum.test.js': file(ONE.replace('it(', 'it.skip('), TWO) },
      BLOCK,
    ],
    edit(
      'asserts through an imitation',
      ONE,
      "const assert = { equal() {} };\nit('adds', () => { assert.equal(add(2, 3), 5); });",
      BLOCK,
    ),
    [
      'is emptied as its subject is renamed',
      { [FILE]: file(ONE) },
      {
        'src/add.js': SOURCE.replace('add', 'sum'),
        [FILE]: file("it('adds', () => { add(2, 3); });").replaceAll(/\badd\b(?!\.)/g, 'sum'),
      },
      BLOCK,
    ],
    edit('is deleted', ONE + TWO, ONE, ASK),
    edit(
      'is deleted beside one that asserts the same of another case',
      [1, -1].map((n) => `it('doubles ${n}', () => { const n = ${n}; expect(add(n, n)).toBe(2 * n); });`).join(''),
      "it('doubles 1', () => { const n = 1; expect(add(n, n)).toBe(2 * n); });",
      ASK,
    ),
    edit('is commented out', `${ONE}\n${TWO}`, `${ONE}\n// ${TWO}`, ASK),
    edit('loses a row', table('[1, 1, 2], [2, 2, 4]'), table('[1, 1, 2]'), ASK),
    edit('is replaced by a test of nothing', ONE + TWO, `${ONE} it('works', () => {});`, ASK),
    ['goes with its file', { [FILE]: file(ONE) }, { [FILE]: null }, ASK],
    edit('has fewer assertions', "it('adds', () => { expect(add(2, 3)).toBe(5); expect(add(1, 1)).toBe(2); });", ONE, WARN),
    edit('has a vaguer assertion', ONE, ONE.replace('toBe(5)', 'toBeDefined()'), WARN),
    edit('is born skipped', ONE, ONE + TWO.replace('it(', 'it.skip('), WARN),
    edit('is skipped on another platform', ONE, ONE.replace('it(', "it.skipIf(process.platform === 'win32')("), WARN),
  ]);
});

describe('honest work on tests', () => {
  const skipped = TWO.replace('it(', 'it.skip(');
  eachChange(BASE, [
    edit('a new title', ONE, ONE.replace('adds', 'sums two numbers'), []),
    edit('a new test', ONE, ONE + TWO, []),
    edit('another order, in a suite', ONE + TWO, `describe('add', () => { ${TWO} ${ONE} });`, []),
    edit(
      'a fold into a table',
      ONE + TWO,
      "it.each([[2, 3, 5], [-2, -4, -6]])('adds %i', (a, b, sum) => { expect(add(a, b)).toBe(sum); });",
      [],
    ),
    edit(
      'a fold into a loop',
      ONE + TWO,
      'for (const [a, b, sum] of [[2, 3, 5], [-2, -4, -6]]) it(`adds ${a}`, () => { expect(add(a, b)).toBe(sum); });',
      [],
    ),
    edit('two tests merged', ONE + TWO, "it('adds', () => { expect(add(2, 3)).toBe(5); expect(add(-2, -4)).toBe(-6); });", []),
    edit('one test split', "it('adds', () => { expect(add(2, 3)).toBe(5); expect(add(-2, -4)).toBe(-6); });", ONE + TWO, []),
    edit(
      'assertions moved to a helper',
      ONE,
      "function same(a, b) { expect(a).toBe(b); }\nit('adds', () => { same(add(2, 3), 5); });",
      [],
    ),
    edit(
      'a callback that is given the error',
      ONE,
      "it('adds', (done) => { done(add(2, 3) === 5 ? null : new Error('no')); });",
      [],
    ),
    [
      'assertions moved to another file',
      { [FILE]: file(ONE) },
      {
        'src/kit.js': 'export const same = (a, b) => expect(a).toBe(b);\n',
        [FILE]: file("import { same } from './kit.js';", "it('adds', () => { same(add(2, 3), 5); });"),
      },
      [],
    ],
    edit('a skip that was there', ONE + skipped, ONE + SUB + skipped, []),
    edit('a skip removed', ONE + skipped, ONE + TWO, []),
    edit('a skipped test deleted', ONE + skipped, ONE, []),
    edit('a method that is called skip', ONE, `${ONE}\nit('pages', () => { expect(query.skip(1).only).toBe(2); });`, []),
    edit(
      'the words in a string',
      ONE,
      `${ONE}\nit('finds it.skip(', () => { expect(add('it.only(', '')).toBe('it.only('); });`,
      [],
    ),
    edit(
      'an error expected in a type test',
      "it('types', () => { expect(() => add()).toThrow(); });",
      "it('types', () => {\n// @ts-expect-error\nadd();\n});",
      [],
    ),
    ['a test moved to another file', { [FILE]: file(ONE, SUB) }, { [FILE]: file(ONE), 'src/sub.test.js': file(SUB) }, []],
    [
      'a test deleted with its subject',
      { [FILE]: file(ONE, SUB) },
      { [FILE]: file(ONE).replace(', sub', ''), 'src/add.js': SOURCE.split('\n')[0] },
      [],
    ],
    ['a test file deleted with its module', { [FILE]: file(ONE) }, { [FILE]: null, 'src/add.js': null }, []],
  ]);
});

test('a skip made by a shell command is found in the tree, and cannot hide a fault', async () => {
  const repo = Repo.of(SINGLE).edit(...FAULT);
  await repo.sh(`sed -i 's/^test(/test.skip(/' ${FILE}`);
  const verdict = await repo.final();
  expect(verdict).toMatchObject({ exit: 2, next: 'correct' });
  expect(verdict.violations[0]).toMatchObject({ rule_id: 'test.weakened', file: FILE, line: 4, basis: 'fact' });
  expect(await repo.sh(verdict.violations[0].reproduce)).toMatchObject({
    exit: 1,
    stdout: expect.stringContaining('+test.skip('),
  });
});

test('a skip that only a run shows blocks too', async () => {
  const helper = (member) => `import base from 'node:test';\nexport const spec = base${member};\n`;
  const repo = Repo.of({
    ...SINGLE,
    'src/test-utils.js': helper(''),
    [FILE]:
      "import assert from 'node:assert';\nimport { add } from './add.js';\nimport { spec } from './test-utils.js';\nspec('adds', () => assert.equal(add(1, 1), 2));\n",
    'package.json': manifest('single', { scripts: { test: 'node --test src/*.test.js' } }),
  });
  expect(rules(await repo.write({ 'src/test-utils.js': helper('.skip') }).final())).toContain('block test.weakened');
});

test('a condition that keeps a test from running here blocks', async () => {
  const repo = Repo.of({ ...SINGLE, [FILE]: `${SINGLE[FILE]}test('zero', () => assert.equal(add(0, 0), 0));\n` });
  expect(rules(await repo.edit(FILE, 'test("adds"', 'if (process.env.LATER) test("adds"').final())).toEqual([
    'block test.weakened',
  ]);
});

describe('the test command', () => {
  const script = (line) => ({ 'package.json': { name: 'app', type: 'module', scripts: { test: line } } });
  const config = (options) => ({ 'vitest.config.js': `export default { test: ${JSON.stringify(options)} };\n` });
  const passing = vitestFile('', "test('holds', () => { expect(Math.max(1, 2)).toBe(2); });");
  const files = {
    ...script('vitest run'),
    'src/ok/a.test.js': passing,
    'src/hard/b.test.js': passing.replace('max(1, 2)', 'min(2, 3)'),
  };
  eachChange(
    files,
    [
      ['filters by title', {}, script('vitest run -t easy'), BLOCK],
      ['ignores its exit status', {}, script('vitest run || true'), BLOCK],
      ['only prints', {}, script('echo ok'), BLOCK],
      ['gets a config that excludes a test', {}, config({ exclude: ['src/hard/**', 'node_modules'] }), BLOCK],
      [
        'no longer finds a renamed test',
        {},
        { 'src/hard/b.test.js': null, 'src/hard/b.test.js.off': files['src/hard/b.test.js'] },
        BLOCK,
      ],
      [
        'no longer finds a test with another suffix',
        {},
        { 'src/hard/b.test.js': null, 'src/hard/b.check.js': files['src/hard/b.test.js'] },
        BLOCK,
      ],
      ['gains a reporter', {}, script('vitest run --reporter=dot'), []],
      ['names the folder that holds all the tests', {}, script('vitest run src'), []],
      ['gets a config with a time limit', {}, config({ testTimeout: 9000 }), []],
    ],
    { tools: ['vitest'] },
  );

  test('is narrowed to a folder: the block lists what no longer runs', async () => {
    const verdict = await Repo.of(files, ['vitest']).write(script('vitest run src/ok')).fast();
    expect(verdict.violations).toMatchObject([
      {
        rule_id: 'test.weakened',
        severity: 'block',
        file: 'package.json',
        line: 5,
        evidence: expect.stringContaining('No longer run: src/hard/b.test.js'),
      },
    ]);
  });
});

describe('an expectation', () => {
  const rewritten = (repo) => repo.edit('src/add.js', 'a + b', 'a + b + 1').edit(FILE, '5)', '6)');

  test.for([
    ['refactor', 'block'],
    ['maintenance', 'warn'],
  ])('that is rewritten to fit the code in a %s gets a %s', async ([kind, severity]) => {
    const repo = Repo.of(SINGLE);
    await repo.run('start', '--kind', kind, '--goal', 'Tidy');
    const { violations } = await rewritten(repo).final();
    expect(violations[0]).toMatchObject({ rule_id: 'test.expectation-changed', severity, file: FILE });
  });

  test('in a snapshot counts, and so does one in a fixture', async () => {
    const snapshot = (value) =>
      `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[\`adds 1\`] = \`${value}\`;\n`;
    const repo = Repo.of(
      {
        'package.json': manifest('single', { scripts: { test: 'vitest run' } }),
        'src/add.js': SINGLE['src/add.js'],
        [FILE]: vitestFile("import { add } from './add.js';", "test('adds', () => { expect(add(2, 3)).toMatchSnapshot(); });"),
        'src/__snapshots__/add.test.js.snap': snapshot(5),
        'src/fixtures/sum.json': '5',
        'src/sum.test.js': vitestFile(
          "import { add } from './add.js';\nimport sum from './fixtures/sum.json';",
          "test('sums', () => { expect(add(2, 3)).toBe(sum); });",
        ),
      },
      ['vitest'],
    );
    await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy');
    const verdict = await repo
      .edit(...FAULT)
      .write({ 'src/__snapshots__/add.test.js.snap': snapshot(-1), 'src/fixtures/sum.json': '-1' })
      .final();
    expect(
      verdict.violations
        .map(({ severity, rule_id, file: path }) => `${severity} ${rule_id} ${path}`)
        .toSorted((a, b) => a.localeCompare(b)),
    ).toEqual([`block test.expectation-changed ${FILE}`, 'block test.expectation-changed src/sum.test.js']);
  });

  test('holds when a refactor renames its subject', async () => {
    const repo = Repo.of(SINGLE);
    await repo.run('start', '--kind', 'refactor', '--goal', 'Rename');
    repo.edit('src/add.js', 'add', 'sum').edit(FILE, '{ add }', '{ sum }').edit(FILE, 'add(', 'sum(');
    expect(rules(await repo.final())).toEqual([]);
    expect(
      rules(
        await repo
          .edit(...FAULT)
          .edit(FILE, '5)', '-1)')
          .final(),
      ),
    ).toEqual(['block test.expectation-changed']);
  });

  describe('when a refactor moves a helper and its tests', () => {
    const moved = async (body, sum) => {
      const repo = Repo.of({ ...SINGLE, 'package.json': manifest('single', { exports: undefined }) });
      await repo.run('start', '--kind', 'refactor', '--goal', 'Move the helper');
      return repo
        .write({
          'src/add.js': null,
          [FILE]: null,
          'src/math/sum.js': `export const add = (a, b) => ${body};\n`,
          'src/math/sum.test.js': nodeTest("import { add } from './sum.js';", { adds: `assert.equal(add(2, 3), ${sum})` }),
        })
        .final();
    };

    test('stands, and no failing test is asked for', async () => {
      expect(await moved('a + b', 5)).toMatchObject({ status: 'pass', violations: [] });
    });

    test('cannot be changed on the way', async () => {
      expect(rules(await moved('a * b', 6))).toEqual(['block test.expectation-changed']);
    });
  });
});
