import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InProcessRepo } from '../support/in-process.ts';
import { inLongRun } from '../support/long.ts';
import { rules } from '../support/repo.ts';
import { inRings } from '../support/rings.ts';

const SOURCE = `function add(a, b) { return a + b; }
const TWO = 2;
function double(n) { return n * TWO; }
function connect() { return 'open'; }
function build() { return [1, 2]; }
let cache;
function table() { return (cache ??= build()); }
function later() { return 'late'; }
function spare() { return 'spare'; }
`;
const NAMES = 'add, double, connect, table, later, spare';

const TESTS = `const ran = (name) => appendFileSync(process.env.RAN, name + ' ');
test('same', () => { ran('add'); expect(add(2, 3)).toBe(5); });
test('same', () => { ran('double'); expect(double(2)).toBe(4); });
describe('with a hook', () => {
  beforeAll(() => void connect());
  test.each([1, 2])('row', (n) => { ran('row' + n); if (n === 2) expect(add(n, 0)).toBe(2); });
});
test('fills', () => { ran('fills'); table(); });
test('reads', () => { ran('reads'); expect(table()).toEqual([1, 2]); });
`;

function repoWith(tool, tests = TESTS, others = 0) {
  const isJest = tool.includes('jest');
  const head = isJest
    ? `const { appendFileSync } = require('fs');\nconst { ${NAMES} } = require('./lib');\n`
    : `import { appendFileSync } from 'node:fs';\nimport { ${NAMES} } from './lib.js';\n`;
  const repo = InProcessRepo.of(
    {
      'package.json': { name: 'lib', private: true, scripts: { test: isJest ? 'jest' : 'vitest --globals' } },
      'src/lib.js': `${SOURCE}${isJest ? 'module.exports =' : 'export'} { ${NAMES} };\n`,
      'src/lib.test.js': head + tests,
      ...(others > 0 && { 'src/spare.test.js': `${head}test('spare', () => void spare());\n` }),
      ...Object.fromEntries(Array.from({ length: others }, (_, n) => [`src/other${n}.test.js`, "test('other', () => {});\n"])),
    },
    [tool],
  );
  repo.env.RAN = join(repo.outside, 'ran');
  return repo;
}

/** The tests that ran since the last call. */
function ran({ env }) {
  const names = existsSync(env.RAN) ? readFileSync(env.RAN, 'utf8').trim() : '';
  rmSync(env.RAN, { force: true });
  return names;
}

/** Records the files that import the source, by a change that runs on import. */
async function recorded(repo) {
  expect(
    await repo.edit('src/lib.js', 'let cache;', 'let cache;\nconsole.assert(true);').commit().run('check', '--base', 'HEAD~1'),
  ).toMatchObject({
    exit: 0,
  });
  ran(repo);
  return repo;
}

function editAlone(repo, before, after) {
  repo.git('checkout', '.');
  return repo.edit('src/lib.js', before, after);
}

const reasonFor = async (repo, before, after) => (await editAlone(repo, before, after).run('plan')).checks[0].reason;

inRings.for(['older:vitest', 'newest:vitest', 'newer:jest', ...inLongRun('between:vitest', 'middle:vitest', 'older:jest')])(
  '%s runs only the tests that reach an edit, whatever their titles',
  async (tool) => {
    const repo = await recorded(repoWith(tool));
    const verdict = await editAlone(repo, 'a + b', 'b + a').fast();
    expect(verdict).toMatchObject({ status: 'pass', complete: true, checks: [{ status: 'passed', tests: { run: 2, of: 6 } }] });
    expect(ran(repo)).toBe('add row2');
    expect(await reasonFor(repo, '[1, 2]', '[1, 1 + 1]')).toContain('2 of its 6 tests');
    expect(await reasonFor(repo, 'TWO = 2', 'TWO = 1 + 1')).toContain('1 of its 6 tests');
    expect(await reasonFor(repo, "'open'", "'up'")).toBe('its imports reach src/lib.js');
  },
);

test.for(['vitest', ...inLongRun('newer:jest')])(
  'a warm %s does so too, confirms a failure in the whole file, and leaves final mode the whole file',
  async (tool) => {
    const repo = await recorded(repoWith(tool, TESTS.replace(/describe[^]*?\n}\);\n/, ''), 9));
    expect(await editAlone(repo, 'n * TWO', 'n + n').fast()).toMatchObject({ status: 'pass' });
    expect(ran(repo)).toBe('double');
    expect(await repo.edit('src/lib.js', "'spare'", "'other'").fast()).toMatchObject({ status: 'pass', checks_run: 1 });
    expect(ran(repo)).toBe('');
    await repo.final();
    expect(ran(repo)).toBe('add double fills reads');

    // Only the test that takes the memoised value can notice.
    const verdict = await repo.commit().edit('src/lib.js', '[1, 2]', '[1, 3]').fast();
    expect(rules(verdict)).toEqual(['block test.failed']);
    expect(ran(repo)).toMatch(/^fills reads add double fills reads/);
  },
);

test('a test that needs one which was left out does not block, and one that does not run is unknown', async () => {
  const tests = `const ran = (name) => appendFileSync(process.env.RAN, name + ' ');
test('prepares', () => { ran('prepares'); Reflect.set(Math, 'isReady', true); });
test('depends', () => { ran('depends'); expect([Math.isReady, add(1, 1)]).toEqual([true, 2]); });
test('may skip', ({ skip }) => { if (double(1) !== 2) skip(); });
test('leaks', () => { setTimeout(later, 300); });
test('waits', () => new Promise((resolve) => setTimeout(resolve, 400)));
`;
  const repo = await recorded(repoWith('vitest', tests));
  expect(await reasonFor(repo, "'late'", "'later'")).toContain('2 of its 5 tests');

  expect((await editAlone(repo, 'n * TWO', 'n * 3').fast()).checks).toMatchObject([{ status: 'unknown' }]);
  expect(await editAlone(repo, 'a + b', 'b + a').fast()).toMatchObject({ status: 'pass', violations: [] });
  expect(ran(repo)).toBe('depends prepares depends');
});
