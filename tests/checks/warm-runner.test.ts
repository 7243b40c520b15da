import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { processesRunning } from '@oguard/os';
import { expect, test } from 'vitest';
import { inLongRun } from '../support/long.ts';
import { isRunning, Repo, rules, until } from '../support/repo.ts';
import { manifest, vitestFile } from '../support/sources.ts';

const PARTS = Array.from({ length: 10 }, (_, index) => index);
const part = (index, value) => `export function part${index}(): number {\n  return ${value};\n}\n`;

/** Test N passes while part N gives N. The last reads its part through a JSON file as well. */
function repoWith(tool = 'vitest', extra = {}) {
  const files = PARTS.flatMap((index) => [
    [`src/part${index}.ts`, part(index, index)],
    [
      `src/part${index}.test.ts`,
      vitestFile(
        "import * as lib from './index';",
        `test('part', () => expect(lib.part${index}() * lib.factor).toBe(${index}));`,
      ),
    ],
  ]);
  return Repo.of(
    {
      'package.json': manifest('lib', { private: true, exports: undefined, scripts: { test: 'vitest' } }),
      'src/index.ts': `${PARTS.map((index) => `export * from './part${index}';\n`).join('')}export { factor } from './factor.json';\n`,
      'src/factor.json': { factor: 1 },
      ...Object.fromEntries(files),
      ...extra,
    },
    [tool],
  );
}

const starts = (repo) => repo.launches().filter((line) => line.includes('vitest-warm')).length;
const runners = (repo) =>
  processesRunning('vitest-warm.mjs', /^/).filter(
    (pid) => spawnSync('readlink', [`/proc/${pid}/cwd`], { encoding: 'utf8' }).stdout.trim() === repo.dir,
  );

test.for([...inLongRun('older:vitest', 'between:vitest', 'middle:vitest', 'newest:vitest'), 'vitest'])(
  'over a seeded run of edits, a warm %s agrees with a fresh one',
  async (tool) => {
    const repo = repoWith(tool);
    await repo.run('learn');
    const steps = fc.sample(fc.record({ index: fc.integer({ min: 1, max: 3 }), fault: fc.boolean() }), { seed: 7, numRuns: 8 });
    const [warm, fresh] = [[], []];
    for (const [step, { index, fault }] of steps.entries()) {
      // Every version has one size, and none comes twice.
      repo.git('checkout', '.');
      repo.write({ [`src/part${index}.ts`]: part(index, `${fault ? 9 : index} + 0 * ${step}`) });
      const verdict = await repo.fast();
      expect(verdict.checks.find(({ kind }) => kind === 'test').nx_hash).toBeUndefined();
      warm.push(verdict.violations.map(({ file }) => file));
      const { exit } = await repo.sh(`node_modules/.bin/vitest run src/part${index}.test.ts`);
      fresh.push(exit === 0 ? [] : [`src/part${index}.test.ts`]);
    }
    expect(warm).toEqual(fresh);
    expect(new Set(fresh.map(({ length }) => length))).toEqual(new Set([0, 1]));
    expect(starts(repo)).toBe(1);
  },
);

test('a warm runner starts anew for a config, a data file or a new file, and final mode runs afresh', async () => {
  const repo = repoWith();
  await repo.run('learn');
  expect(await repo.edit('src/part1.ts', 'return 1', 'return +1').fast()).toMatchObject({ status: 'pass' });
  const { checks } = await repo.final();
  expect(checks.filter(({ kind }) => kind === 'test')).toEqual(
    PARTS.map(() => expect.objectContaining({ cached: false, nx_hash: expect.any(String) })),
  );
  expect(rules(await repo.write({ 'src/factor.json': { factor: 2 } }).fast())).toContain('block test.failed');
  repo.git('checkout', '.');
  // It comes before the TypeScript file of the same name.
  expect(
    rules(
      await repo
        .write({ 'src/part2.js': 'export const part2 = () => 0;\n' })
        .edit('src/part2.ts', 'return 2', 'return +2')
        .fast(),
    ),
  ).toContain('block test.failed');
  expect(starts(repo)).toBe(3);
});

test('a first failure blocks while its file still runs, and a hang costs only that runner', async () => {
  const slow = vitestFile(
    "import { part1 } from './index';",
    "test('first', () => expect(part1()).toBe(1));\ntest('second', () => new Promise((resolve) => setTimeout(resolve, part1() === 1 ? 0 : 9e6)), 9e6);",
  );
  const repo = repoWith('vitest', { 'src/part1.test.ts': slow });
  await repo.run('learn');
  expect((await repo.edit('src/part1.ts', 'return 1', 'return 2').fast()).violations).toMatchObject([
    { rule_id: 'test.failed', severity: 'block', message: expect.stringContaining('first') },
  ]);
  expect(await repo.edit('src/part1.ts', 'return 2', 'return +1').fast()).toMatchObject({ status: 'pass', complete: true });
});

test('a runner that was killed is replaced, and none outlives the state', async () => {
  const repo = repoWith();
  await repo.run('learn');
  await repo.edit('src/part1.ts', 'return 1', 'return +1').fast();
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
  await repo.run('learn');
  const counts = [];
  for (const step of [1, 2, 3, 4, 5]) {
    repo.write({ 'src/part1.ts': part(1, `1 + 0 * ${step}`) });
    expect(await repo.fast({ env: { UNRELATED: String(step) } })).toMatchObject({ status: 'pass' });
    counts.push((await repo.run('status')).running.processes.filter(({ kind }) => kind === 'warm-runner').length);
  }
  expect([counts, starts(repo)]).toEqual([[1, 2, 3, 4, 4], 5]);
  const leaders = runners(repo).map((pid) => spawnSync('ps', ['-o', 'pgid=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
  expect(new Set(leaders).size).toBe(4);
  await repo.run('cancel');
  expect([runners(repo), repo.workers()]).toEqual([[], []]);
});
