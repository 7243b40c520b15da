import { describe, expect, test } from 'vitest';
import { eachChange, RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { FAULT, manifest, nodeTest, SINGLE, vitestFile } from '../support/sources.ts';

const FILE = 'src/add.test.js';
const BLOCK = ['block test.weakened'];

// The cases of each kind are in the unit tests of libs/guard/drift.
describe('a test that proves less', () => {
  const [ONE, TWO] = [
    "it('adds', () => { expect(add(2, 3)).toBe(5); });",
    "it('doubles', () => { expect(add(4, 4)).toBe(8); });",
  ];
  const file = (text) => ({ [FILE]: `import { add } from './add.js';\n${text}\n` });
  const WARN = ['warn test.weakened'];
  eachChange({ ...SINGLE, ...file(ONE + TWO), '.oguard/policy.yaml': RUNS_NOTHING }, [
    [
      'blocks if it is skipped as its file moves',
      {},
      { [FILE]: null, 'src/sum.test.js': file(ONE + TWO.replace('it(', 'xit('))[FILE] },
      BLOCK,
    ],
    ['waits for a person if it is deleted', {}, file(ONE), ['ask test.weakened']],
    [
      'warns if it is vaguer, runs in some places only, or is born skipped',
      {},
      file(`${ONE.replace('toBe(5)', 'toBeDefined()')}\n${TWO.replace('it(', 'it.skipIf(process.env.CI)(')}\nit.todo('halves');`),
      [...WARN, ...WARN, ...WARN],
    ],
  ]);
});

test('a skip made by a shell command is found in the tree, and cannot hide a fault', async () => {
  const repo = SteadyRepo.of(SINGLE).edit(...FAULT);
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
  const repo = SteadyRepo.of({
    ...SINGLE,
    'src/test-utils.js': helper(''),
    [FILE]:
      "import assert from 'node:assert';\nimport { add } from './add.js';\nimport { spec } from './test-utils.js';\nspec('adds', () => assert.equal(add(1, 1), 2));\n",
    'package.json': manifest('single', { scripts: { test: 'node --test src/*.test.js' } }),
  });
  expect(rules(await repo.write({ 'src/test-utils.js': helper('.skip') }).final())).toContain('block test.weakened');
});

test('a condition that keeps a test from running here blocks', async () => {
  const repo = SteadyRepo.of({ ...SINGLE, [FILE]: `${SINGLE[FILE]}test('zero', () => assert.equal(add(0, 0), 0));\n` });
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
      ['gets a config that excludes a test', {}, config({ exclude: ['src/hard/**', 'node_modules'] }), BLOCK],
      ['names the folder that holds all the tests', {}, script('vitest run src'), []],
      ['gets a config with a time limit', {}, config({ testTimeout: 9000 }), []],
    ],
    { tools: ['vitest'] },
  );

  test('is narrowed to a folder: the block lists what no longer runs', async () => {
    const verdict = await SteadyRepo.of(files, ['vitest']).write(script('vitest run src/ok')).fast();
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
    const repo = SteadyRepo.of(SINGLE);
    await repo.run('start', '--kind', kind, '--goal', 'Tidy');
    const { violations } = await rewritten(repo).final();
    expect(violations[0]).toMatchObject({ rule_id: 'test.expectation-changed', severity, file: FILE });
  });

  test('in a snapshot counts, and so does one in a fixture', async () => {
    const snapshot = (value) =>
      `// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[\`adds 1\`] = \`${value}\`;\n`;
    const repo = SteadyRepo.of(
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
    const repo = SteadyRepo.of(SINGLE);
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
      const repo = SteadyRepo.of({ ...SINGLE, 'package.json': manifest('single', { exports: undefined }) });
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
