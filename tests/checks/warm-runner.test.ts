import { readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { processesRunning } from '@oguard/os';
import { expect, test } from 'vitest';
import { inLongRun, LONG } from '../support/long.ts';
import { isRunning, Repo, rules, until } from '../support/repo.ts';
import { OUTER } from '../support/rings.ts';
import { manifest, vitestFile } from '../support/sources.ts';

const PARTS = Array.from({ length: 10 }, (_, index) => index);
const part = (index, value) => `export function part${index}(): number {\n  return ${value};\n}\n`;

/** Test N passes while part N gives N. Ten test files are the fewest that get a warm runner. */
function repoWith(tool = 'vitest', extra = {}) {
  const files = PARTS.flatMap((index) => [
    [`src/part${index}.ts`, part(index, index)],
    [
      `src/part${index}.test.ts`,
      vitestFile(`import { part${index} } from './part${index}';`, `test('part', () => expect(part${index}()).toBe(${index}));`),
    ],
  ]);
  return Repo.of(
    {
      'package.json': manifest('lib', { private: true, exports: undefined, scripts: { test: 'vitest' } }),
      ...Object.fromEntries(files),
      ...extra,
    },
    [tool],
  );
}

const starts = (repo) => repo.launches().filter((line) => line.includes('vitest-warm')).length;
const runners = (repo) => processesRunning('vitest-warm.mjs', /^/).filter((pid) => folderOf(pid) === repo.dir);
const groupOf = (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ')[2];

function folderOf(pid) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    // Another test's runner has just ended.
    return undefined;
  }
}

test.for([...inLongRun('older:vitest', 'between:vitest', 'middle:vitest', 'newest:vitest'), 'vitest'])(
  'over a seeded run of edits, a warm %s agrees with a fresh one',
  async (tool) => {
    const barrel = [1, 2, 3].map((index) => `export * from './part${index}';\n`).join('');
    const repo = repoWith(tool, { 'src/index.ts': barrel });
    // Three tests import all three parts, so only their records tell them apart.
    for (const index of [1, 2, 3]) repo.edit(`src/part${index}.test.ts`, `./part${index}`, './index');
    expect(await repo.fast()).toMatchObject({ status: 'pass', checks_run: 3 });
    repo.commit();
    const steps = fc.sample(fc.record({ index: fc.integer({ min: 1, max: 3 }), fault: fc.boolean() }), {
      seed: 7,
      numRuns: LONG ? 8 : 5,
    });
    expect(new Set(steps.map(({ fault }) => fault)).size).toBe(2);
    for (const [step, { index, fault }] of steps.entries()) {
      // Every version has one size, and none comes twice.
      repo.git('checkout', '.');
      repo.write({ [`src/part${index}.ts`]: part(index, `${fault ? 9 : index} + 0 * ${step}`) });
      const file = `src/part${index}.test.ts`;
      const verdict = await repo.fast();
      expect(verdict.checks.find(({ kind }) => kind === 'test').nx_hash).toBeUndefined();
      const failsAfresh = LONG ? (await repo.sh(`node_modules/.bin/vitest run ${file}`)).exit !== 0 : fault;
      expect([step, verdict.violations.map((violation) => violation.file)]).toEqual([step, failsAfresh ? [file] : []]);
    }
    expect(starts(repo)).toBe(1);
  },
);

test('a failure that was undone does not fail the next run of a warm Vitest 1', OUTER, async () => {
  const repo = repoWith('older:vitest');
  expect(rules(await repo.edit('src/part1.ts', 'return 1', 'return -1').fast())).toEqual(['block test.failed']);
  repo.git('checkout', '.');
  const verdict = await repo.edit('src/part2.ts', 'return 2', 'return +2').fast();
  expect(verdict).toMatchObject({ status: 'pass', checks: [expect.not.objectContaining({ nx_hash: expect.anything() })] });
});

test('a warm runner starts anew for a data file or a new file, and final mode runs afresh', async () => {
  const repo = repoWith('vitest', {
    'src/factor.json': { factor: 1 },
    'src/part1.test.ts': vitestFile(
      "import { part1 } from './part1';\nimport { factor } from './factor.json';",
      "test('part', () => expect(part1()).toBe(factor));",
    ),
  });
  const PASSED_WARM = { status: 'pass', checks: [expect.not.objectContaining({ nx_hash: expect.anything() })], checks_run: 1 };
  expect(await repo.edit('src/part1.ts', 'return 1', 'return +1').fast()).toMatchObject(PASSED_WARM);
  expect((await repo.final()).checks).toMatchObject([{ cached: false, nx_hash: expect.any(String) }]);
  // Each of these passes only if the runner sees both of its edits.
  repo.write({ 'src/factor.json': { factor: 2 }, 'src/part1.ts': part(1, 2) });
  expect(await repo.fast()).toMatchObject(PASSED_WARM);
  // It comes before the TypeScript file of the same name.
  repo.write({ 'src/part1.js': 'export const part1 = () => 2;\n', 'src/part1.ts': part(1, 0) });
  expect(await repo.fast()).toMatchObject({ checks: [{ id: 'test:src/part1.test.ts', status: 'passed' }], checks_run: 1 });
  expect(starts(repo)).toBe(3);
});

test.for(['vitest', ...inLongRun('older:vitest', 'newest:vitest')])(
  'with no pass on record, a file that fails under a warm %s does not wait for one that hangs',
  OUTER,
  async (tool) => {
    const repo = repoWith(tool, {
      'src/far.ts': "export { part1 } from './part1';\n",
      'src/part2.test.ts': vitestFile(
        "import { part1 } from './far';",
        "test('waits', () => new Promise((resolve) => setTimeout(resolve, part1() === 1 ? 0 : 9e6)), 9e6);",
      ),
    });
    expect((await repo.edit('src/part1.ts', 'return 1', 'return 2').fast()).violations).toMatchObject([
      { rule_id: 'test.failed', severity: 'block', file: 'src/part1.test.ts' },
    ]);
  },
);

test('a first failure blocks while its file still runs, and a hang costs only that runner', async () => {
  const slow = vitestFile(
    "import { part1 } from './part1';",
    "test('first', () => expect(part1()).toBe(1));\ntest('second', () => new Promise((resolve) => setTimeout(resolve, part1() === 1 ? 0 : 9e6)), 9e6);",
  );
  const repo = repoWith('vitest', { 'src/part1.test.ts': slow });
  expect((await repo.edit('src/part1.ts', 'return 1', 'return 0 + 1').fast()).status).toBe('pass');
  expect((await repo.commit().edit('src/part1.ts', 'return 0 + 1', 'return 2').fast()).violations).toMatchObject([
    { rule_id: 'test.failed', severity: 'block', message: expect.stringContaining('first') },
  ]);
  expect(await repo.edit('src/part1.ts', 'return 2', 'return +1').fast()).toMatchObject({ status: 'pass', complete: true });
});

test('a runner that was killed is replaced, and none outlives the state', async () => {
  const repo = repoWith();
  await repo.edit('src/part1.ts', 'return 1', 'return +1').fast();
  repo.commit();
  for (const pid of runners(repo)) process.kill(pid, 'SIGKILL');
  expect(rules(await repo.edit('src/part1.ts', '+1', '-1').fast())).toEqual(['block test.failed']);
  await repo.edit('src/part1.ts', '-1', '- -1').fast();
  const pids = [...runners(repo), ...repo.workers()];
  expect(pids.length).toBeGreaterThan(1);
  rmSync(join(repo.dir, '.oguard'), { recursive: true, maxRetries: 5 });
  await until(() => !pids.some(isRunning));
});

test('checks with other variables share the four places for warm runners, and cancel ends them all', async () => {
  const repo = repoWith();
  const counts = [];
  for (const step of [1, 2, 3, 4, 5]) {
    repo.write({ 'src/part1.ts': part(1, `1 + 0 * ${step}`) });
    expect(await repo.fast({ env: { UNRELATED: String(step) } })).toMatchObject({ status: 'pass' });
    counts.push((await repo.run('status')).running.processes.filter(({ kind }) => kind === 'warm-runner').length);
  }
  expect([counts, starts(repo)]).toEqual([[1, 2, 3, 4, 4], 5]);
  expect(new Set(runners(repo).map(groupOf)).size).toBe(4);
  await repo.run('cancel');
  expect([runners(repo), repo.workers()]).toEqual([[], []]);
});
