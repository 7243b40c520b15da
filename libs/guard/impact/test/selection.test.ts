import { byText } from '@oguard/util';
import { describe, expect, test } from 'vitest';
import { nodeTest, TAX, TESTS, WORKSPACE } from '../../../../tests/support/sources.ts';
import { suitesToDescribe } from '../src/candidates.ts';
import { selectTests } from '../src/selection.ts';
import { summarise } from '../src/summary.ts';
import { analyse, suitesOf } from './analyse.ts';

const { gross, ping, round, tax, title } = TESTS;
const ALL = [gross, ping, round, tax, title];
const editTax = (before, after) => ({ [TAX]: WORKSPACE[TAX].replace(before, after) });
const LOWER_TAX = editTax('0.25', '0.2');

/** `before` is written over the workspace to make the baseline, and `after` over that. */
async function select(before, after) {
  const sides = await analyse({ ...WORKSPACE, ...before }, after);
  const { analysis, dir, subject } = sides;
  const inMode = async (mode) => {
    const suites = await suitesOf(sides, dir, subject, analysis.model, suitesToDescribe(analysis, [], mode));
    const { selected, doubts, unresolved, lasting } = selectTests(analysis, suites, mode, new Map(), () => undefined);
    return {
      files: selected.map(({ file }) => file!).toSorted(byText),
      reasonOf: (wanted) => selected.find(({ file }) => file === wanted)?.reason,
      impact: summarise(analysis, { doubts, unresolved, lasting }),
    };
  };
  const [fast, final] = [await inMode('fast'), await inMode('final')];
  return { fast, final, both: [fast.files, final.files] };
}

describe('source', () => {
  test('follows an import that no manifest declares', async () => {
    const { fast } = await select(
      { 'packages/web/src/index.js': "export { round as title } from '../../core/src/round.js';\n" },
      { 'packages/core/src/round.js': 'export const round = (value) => Math.floor(value);\n' },
    );
    expect(fast.files).toEqual([round, title]);
    expect(fast.impact.modules).toEqual(['core', 'api', 'web']);
  });

  test('in fast mode, an import through another project explains a declared dependency', async () => {
    const declaring = (dependencies) => ({
      'packages/web/package.json': { ...WORKSPACE['packages/web/package.json'], dependencies },
    });
    const throughApi = { ...declaring({ api: '1.0.0', core: '1.0.0' }), 'packages/web/src/price.js': "import 'api';\n" };
    expect((await select(throughApi, LOWER_TAX)).both).toEqual([
      [gross, tax],
      [gross, tax, title],
    ]);
    expect((await select(declaring({ core: '1.0.0' }), LOWER_TAX)).fast.files).toEqual([gross, tax, title]);
  });

  test('comments and layout select no test in fast mode, but a pragma does', async () => {
    const commented = (comment) => select({}, editTax('return net * 0.25;', `${comment}\n    return (net *\n 0.25)`));
    expect((await commented('// A quarter.')).both).toEqual([[], [gross, tax]]);
    expect((await commented('// @ts-expect-error')).fast.files).toEqual([gross, tax]);
  });
});

describe('files that no import places', () => {
  const reading = (path) => ({
    [round]: nodeTest("import { readFileSync } from 'node:fs';", {
      reads: `assert.match(readFileSync('${path}', 'utf8'), /orders/)`,
    }),
  });

  test('prose selects nothing, unless a test can read it', async () => {
    const prose = { 'README.md': '# Hi\n', 'packages/core/GUIDE.md': '# Hi\n' };
    expect((await select(reading('fixtures/order.sql'), prose)).both).toEqual([[], []]);
    const { both } = await select({ ...prose, ...reading('GUIDE.md') }, { 'packages/core/GUIDE.md': '# Hi\nMore\n' });
    expect(both).toEqual([[round], [round]]);
  });

  test('a fixture runs its project, and in final mode the dependants', async () => {
    const fixture = 'packages/core/fixtures/order.sql';
    const { fast, final } = await select(
      { ...reading('fixtures/order.sql'), [fixture]: 'select * from orders' },
      { [fixture]: 'select 1' },
    );
    expect(fast.files).toEqual([round, tax]);
    expect(final.files).toEqual([gross, ping, round, tax]);
    expect(fast.reasonOf(round)).toBe(`${fixture} changed, and no import shows which tests use it, so all of core runs`);
  });

  test('a mock is such a file, although it is code', async () => {
    const { fast } = await select({}, { 'packages/web/src/__mocks__/index.js': 'export const title = 1;\n' });
    expect(fast.files).toEqual([title]);
  });

  test('one that no project owns runs everything', async () => {
    expect((await select({}, { 'seed.sql': 'select 1' })).both).toEqual([ALL, ALL]);
  });

  test('an imported JSON file is placed', async () => {
    const { both } = await select(
      { 'packages/core/src/rate.json': '1', [round]: `${WORKSPACE[round]}import './rate.json' with { type: 'json' };\n` },
      { 'packages/core/src/rate.json': '2' },
    );
    expect(both).toEqual([[round], [round]]);
  });
});

describe('deleted and moved files', () => {
  test('a deleted file selects those that imported it', async () => {
    const { fast, final } = await select({}, { [TAX]: null });
    expect(fast.files).toEqual([gross, tax]);
    expect(final.files).toEqual([gross, tax]);
    expect(fast.reasonOf(tax)).toBe(`it imported ${TAX}, which was deleted`);
  });

  test('a deleted file whose place another takes selects its importers', async () => {
    const files = {
      'packages/web/src/index.js': "export * from './name';\n",
      'packages/web/src/name.js': 'export const title = 1;\n',
      'packages/web/src/name/index.js': 'export const title = 2;\n',
    };
    expect((await select(files, { 'packages/web/src/name.js': null })).fast.files).toEqual([title]);
  });

  test('a move between projects selects both and their dependants', async () => {
    const { fast } = await select({}, { [TAX]: null, 'packages/api/src/tax.js': WORKSPACE[TAX] });
    expect(fast.files).toEqual([gross, ping, round, tax]);
    expect(fast.impact.modules).toEqual(['api', 'core']);
  });
});

describe('what imports cannot show', () => {
  test.each([
    ["import 'node:fs';", 'the file system'],
    ["import 'child_process';", 'a child process'],
    ['await import(process.env.PLUGIN);', 'a computed import'],
  ])('a test with %s is opaque', async (line, how) => {
    const { fast, final } = await select({ [ping]: line, [title]: line }, LOWER_TAX);
    expect(fast.files).toEqual([gross, tax]);
    expect(final.files).toEqual([gross, ping, tax]);
    expect(final.reasonOf(ping)).toBe(`api is affected, and it is opaque: ${ping} uses ${how}`);
  });

  test("the root's opaque test runs for a change in any project", async () => {
    const files = {
      'package.json': { ...WORKSPACE['package.json'], scripts: { test: 'node --test smoke.js' } },
      'smoke.js': "require('child_process');",
    };
    expect((await select(files, LOWER_TAX)).final.files).toEqual([gross, tax, 'smoke.js']);
  });

  test('an import that cannot be resolved lowers confidence, is named, and widens the selection', async () => {
    const { fast } = await select({ [title]: "\nimport '~/mystery';\n" }, LOWER_TAX);
    expect(fast.files).toEqual([gross, tax, title]);
    expect(fast.impact).toMatchObject({
      confidence: 'medium',
      uncertainty: [expect.stringContaining(`${title}:2 imports '~/mystery'`)],
    });
  });
});
