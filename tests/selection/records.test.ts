import { describe, expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { inLongRun, LONG } from '../support/long.ts';
import { rules } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';
import { manifest, QUICK_TSC, SMALL_TSCONFIG, vitestFile } from '../support/sources.ts';

const MATH = `export function add(a, b) { return a + b + CARRY; }
/** Héllo, 😀. */
export const double = (n) => n * 2;
export class Counter {
  count = 0;
  bump() {
    return ++this.count;
  }
  reset(hard) {
    const wipe = () => 'wiped';
    return hard ? wipe() : 'kept';
  }
}
export function unused() {
  return 'never';
}
export const LIMIT = 10;
const CARRY = 0;
`;
const CHECKS = {
  add: 'expect(lib.add(2, 3)).toBe(5)',
  double: 'expect(lib.double(2)).toBe(4)',
  bump: 'expect(new lib.Counter().bump()).toBe(1)',
  reset: "expect(new lib.Counter().reset(false)).toBe('kept')",
};
/** By names, each test can then run all of the module, so only a record tells them apart. */
const USES_ALL = '[lib].map((each) => (name) => each[name]());';
const ALL = Object.keys(CHECKS).toSorted();

function vitestRepo(tool = 'vitest', extra = {}) {
  const tests = Object.entries(CHECKS).map(([name, body]) => [
    `src/${name}.test.ts`,
    vitestFile("import * as lib from './index';", `${USES_ALL}\ntest('${name}', () => ${body});`),
  ]);
  return SteadyRepo.of(
    {
      'package.json': manifest('lib', { private: true, exports: undefined, scripts: { test: 'vitest' } }),
      'src/index.ts': "export * from './math';\n",
      'src/math.ts': MATH,
      ...Object.fromEntries(tests),
      ...extra,
    },
    [tool],
  );
}

function jestRepo(tool, jest = {}) {
  const tests = Object.entries(CHECKS).map(([name, body]) => [
    `src/${name}.test.js`,
    `const lib = require('./math');\n${USES_ALL}\ntest('${name}', () => ${body});\n`,
  ]);
  return SteadyRepo.of(
    {
      'package.json': { name: 'lib', scripts: { test: 'jest' }, jest },
      'src/math.js': `${MATH.replaceAll('export ', '')}module.exports = { add, double, Counter, unused };\n`,
      ...Object.fromEntries(tests),
    },
    [tool],
  );
}

const names = (files) => files.map((file) => /(\w+)\.test/.exec(file)[1]);

/** The tests that fast mode chooses for one edit alone. */
async function chosenFor(repo, before, after, mode = 'fast') {
  repo.git('checkout', '.');
  return names(await repo.edit(repo.has('src/math.ts') ? 'src/math.ts' : 'src/math.js', before, after).planned(mode));
}

inRings.for([
  ...inLongRun(
    ['Vitest 1', () => vitestRepo('older:vitest')],
    ['Vitest 2', () => vitestRepo('between:vitest')],
    ['Vitest 3', () => vitestRepo('middle:vitest')],
    ['Jest 29', () => jestRepo('older:jest')],
    ['Jest 29 with no transform', () => jestRepo('older:jest', { transform: {} })],
    ['Jest 30 with no transform', () => jestRepo('newer:jest', { transform: {} })],
  ),
  [
    'Vitest 4 with projects',
    () =>
      vitestRepo('vitest', {
        'vitest.config.js': "export default { test: { projects: [{ test: { name: 'a', pool: 'threads' } }] } };\n",
      }),
  ],
  ['Vitest 5', () => vitestRepo('newest:vitest')],
  ['Jest 30', () => jestRepo('newer:jest')],
])('%s is recorded, and fast mode chooses by the records', async ([, make]) => {
  const repo = make();
  expect(await repo.run('learn')).toMatchObject({ exit: 0, recorded: 4, failing: [], unrecorded: [] });
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(await chosenFor(repo, 'n * 2', 'n + n')).toEqual(['double']);
  expect(await chosenFor(repo, '++this.count', '(this.count += 1)')).toEqual(['bump']);
  expect(await chosenFor(repo, 'a + b', 'a - b')).toEqual(['add']);
});

describe('a record gives way to names and imports', () => {
  test('for a value that is read on import, a function in no record, final mode, and what has changed since', async () => {
    const repo = vitestRepo();
    expect(await repo.run('learn')).toMatchObject({ recorded: 4 });
    for (const edit of [
      ['LIMIT = 10', 'LIMIT = 11'],
      ['count = 0', 'count = 1'],
      ["'never'", "'not yet'"],
      ['a + b', 'b + a', 'final'],
    ])
      expect([edit, await chosenFor(repo, ...edit)]).toEqual([edit, ALL]);
    // A constant and a parameter belong to the functions that use them.
    expect(await chosenFor(repo, 'CARRY = 0', 'CARRY = 1')).toEqual(['add']);
    expect(await chosenFor(repo, '(n) =>', '(n, m) =>')).toEqual(['double']);
    // A closure that never ran can only be made by the function around it.
    expect(await chosenFor(repo, "'wiped'", "'gone'")).toEqual(['reset']);
    expect(await chosenFor(repo, '++this.count', '(this.count += 1)')).toEqual(['bump']);

    repo.git('checkout', '.');
    repo.edit('src/math.ts', 'n * 2', 'add(n, n)').edit('src/bump.test.ts', 'toBe(1)', 'toBe(lib.add(0, 1))').commit();
    expect(await chosenFor(repo, 'a + b', 'b + a')).toEqual(['add', 'bump', 'double']);
    expect(names(await repo.write({ '.env': 'MODE=other\n', '.git/info/exclude': '.env\n' }).planned())).toEqual(ALL);
    repo.write({ '.env': null }).git('reset', '--hard', 'HEAD~1');

    expect(
      await chosenFor(repo, '😀. */\nexport const double = (n) => n * 2', 'twice. */\nexport const double = (n) => 2 * n'),
    ).toEqual(['double']);
    expect(await repo.run('learn')).toMatchObject({ recorded: 1, up_to_date: 3 });
  });

  test('for a test that can run the code in another process, and for what runs while a module loads', async () => {
    const repo = vitestRepo('vitest', {
      'src/index.ts': "import { double } from './math';\nexport * from './math';\nexport const four = double(2);\n",
    });
    await repo.edit('src/bump.test.ts', 'import *', "import 'node:child_process';\nimport *").commit().run('learn');
    expect(await chosenFor(repo, 'a + b', 'b + a')).toEqual(['add', 'bump']);
    expect(await chosenFor(repo, 'n * 2', '2 * n')).toEqual(ALL);
  });

  test('for tests that share their modules', async () => {
    const repo = vitestRepo('vitest', { 'vitest.config.js': 'export default { test: { isolate: false } };\n' });
    expect(await repo.run('learn')).toMatchObject({ recorded: 0, unrecorded: [{ reason: expect.stringContaining('isolated') }] });
    expect(await chosenFor(repo, 'a + b', 'b + a')).toEqual(ALL);
  });
});

test('an ordinary check records too, and a later edit runs only its own tests, which block a fault', async () => {
  const repo = vitestRepo('vitest', { 'src/reset.test.ts': null });
  const first = await repo.edit('src/math.ts', 'a + b', 'b + a').fast();
  expect(first).toMatchObject({ status: 'pass', checks_run: 3 });
  const verdict = await repo.edit('src/math.ts', 'n * 2', '2 * n').fast();
  expect(verdict.checks.filter(({ kind }) => kind === 'test')).toMatchObject([
    { id: 'test:src/double.test.ts', cached: false },
    { id: 'test:src/add.test.ts', cached: true },
  ]);
  expect(await repo.final()).toMatchObject({ checks_run: 0, checks_reused: 2 });
  expect(rules(await repo.commit().edit('src/math.ts', 'b + a', 'b - a').fast())).toEqual(['block test.failed']);
});

test('in a large project, fast mode typechecks an edit inside a typed function in its file alone', async () => {
  const modules = Array.from({ length: 100 }, (_, index) => [
    `src/m${index}.ts`,
    `export function f${index}(): number {\n  return 1;\n}\n`,
  ]);
  const files = {
    'package.json': { name: 'big', private: true, scripts: { typecheck: 'tsc --noEmit' } },
    'tsconfig.json': SMALL_TSCONFIG,
    'src/user.ts': "import { f1 } from './m1';\nexport const n: number = f1();\n",
    ...Object.fromEntries(modules),
  };
  for (const tool of ['typescript', ...inLongRun('older:typescript'), 'newer:typescript']) {
    const repo = SteadyRepo.of(files, [tool]).edit('src/m1.ts', 'return 1', "return '1'");
    expect((await repo.run('plan')).checks).toMatchObject([{ kind: 'typecheck', files: ['src/m1.ts'] }]);
    expect((await repo.fast()).violations[0]).toMatchObject({ rule_id: 'typecheck.failed', file: 'src/m1.ts', line: 2 });
    repo.edit('src/m1.ts', ': number', ': string');
    expect((await repo.run('plan')).checks).toMatchObject([{ kind: 'typecheck', files: [] }]);
    // Each version's run of a whole project is in checks/runners.test.ts.
    if (tool !== QUICK_TSC && !LONG) continue;
    expect((await repo.fast()).violations[0]).toMatchObject({ rule_id: 'typecheck.failed', file: 'src/user.ts' });
  }
});
