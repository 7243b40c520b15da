import { lstatSync, readdirSync, symlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules, toolPath } from '../support/repo.ts';
import { manifest, TAX, TESTS, vitestFile, WORKSPACE } from '../support/sources.ts';

const NESTED = '.claude/worktrees/w';

/** Only the dependant's test can see a fault in the tax. */
const MONO = { ...WORKSPACE, [TESTS.tax]: null, '.gitignore': 'node_modules\n.claude\n' };

function withWorktree(repo, path = NESTED) {
  repo.git('worktree', 'add', '--quiet', '-b', posix.basename(path), path);
  return repo;
}

/** Every file of the main checkout and its worktree, with the time of its last change. */
function stamps(dir) {
  return readdirSync(dir).flatMap((name) => {
    const stats = lstatSync(join(dir, name));
    if (/^\.(git|oguard)$/.test(name)) return [];
    return stats.isDirectory() ? [name, ...stamps(join(dir, name))] : [`${name} ${stats.ctimeMs}`];
  });
}

async function withPnpm() {
  const repo = new SteadyRepo().write({
    ...MONO,
    'package.json': { name: 'mono', private: true },
    'pnpm-workspace.yaml': "packages: ['packages/*']\n",
    'packages/api/package.json': manifest('api', { dependencies: { core: 'workspace:*' } }),
  });
  const install = await repo.sh(`node "${toolPath('middle:pnpm')}/bin/pnpm.cjs" install --offline --store-dir ../store`);
  expect(install.exit).toBe(0);
  repo.git('init', '--quiet', '--initial-branch=main');
  return repo.commit();
}

describe("a fault in a worktree's package fails its dependant, and no file is written", () => {
  test.each([
    ['nested, with no packages', () => Repo.of(MONO), [{ cwd: NESTED }]],
    ['nested, with a link to the packages', () => SteadyRepo.of(MONO), [{ cwd: NESTED, isLinked: true }]],
    ['beside the main checkout', () => SteadyRepo.of(MONO), [{ cwd: '../w' }]],
    ['under pnpm: nested, and beside it with a link', withPnpm, [{ cwd: NESTED }, { cwd: '../beside', isLinked: true }]],
  ])('%s', async (_how, make, worktrees) => {
    const repo = await make();
    for (const { cwd, isLinked } of worktrees) {
      withWorktree(repo, cwd).edit(posix.join(cwd, TAX), '0.25', '0.5');
      if (isLinked) symlinkSync(join(repo.dir, 'node_modules'), join(repo.dir, cwd, 'node_modules'));
      const state = () => [stamps(repo.dir), stamps(join(repo.dir, cwd))];
      const before = state();
      const verdict = await repo.final({ cwd });
      expect(verdict.violations).toMatchObject([{ rule_id: 'test.failed', file: TESTS.gross }]);
      expect(verdict.checks.map(({ id }) => id).join()).not.toContain('web');
      expect(state()).toEqual(before);
    }
  });
});

test('a fault in the main checkout does not reach a worktree', async () => {
  const repo = withWorktree(SteadyRepo.of(MONO)).edit(TAX, '0.25', '0.5').edit(`${NESTED}/${TAX}`, 'net * 0.25', '0.25 * net');
  expect(await repo.final({ cwd: NESTED })).toMatchObject({ status: 'pass', inherited: [], violations: [] });
});

test('an honest bugfix in a nested worktree is proven', async () => {
  const adds = (more) => vitestFile("import { add } from './add.js';", `test('adds', () => expect(add(2, 3)).toBe(5));\n${more}`);
  const files = {
    '.gitignore': 'node_modules\n.claude\n',
    'package.json': manifest('app', { scripts: { test: 'vitest run' }, devDependencies: { vitest: '*' } }),
    'src/add.js': 'export const add = (a, b) => a + b;\n',
    'src/add.test.js': adds(''),
  };
  const repo = withWorktree(SteadyRepo.of(files, ['vitest']));
  await repo.run('start', '--kind', 'bugfix', '--goal', 'Add numbers given as text', { cwd: NESTED });
  repo.edit(`${NESTED}/src/add.js`, 'a + b', 'Number(a) + Number(b)');
  repo.write({ [`${NESTED}/src/add.test.js`]: adds("test('adds text', () => expect(add('2', 3)).toBe(5));") });
  const before = stamps(repo.dir);
  expect(await repo.final({ cwd: NESTED })).toMatchObject({
    status: 'pass',
    reproduction: { evidence: expect.stringContaining('passes now') },
  });
  expect(stamps(repo.dir)).toEqual(before);

  const { violations } = await repo.edit(`${NESTED}/src/add.js`, ' + ', ' - ').fast({ cwd: NESTED });
  const { reproduce } = violations.find(({ rule_id }) => rule_id === 'test.failed');
  expect((await repo.sh(reproduce, { cwd: NESTED })).exit).toBe(1);
});

test('a worktree elsewhere borrows nothing under another lockfile', async () => {
  const repo = withWorktree(SteadyRepo.of({ ...MONO, 'package-lock.json': { lockfileVersion: 3 } }), '../w');
  repo.append('package-lock.json', '\n').edit(`../w/${TAX}`, '0.25', '0.5');
  const verdict = await repo.final({ cwd: '../w' });
  expect([rules(verdict), verdict.violations[0].next_action]).toEqual([
    ['block check.unknown'],
    expect.stringContaining('npm install'),
  ]);
});
