import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InProcessRepo, SteadyRepo } from '../support/in-process.ts';
import { Repo, rules, until } from '../support/repo.ts';
import { SHELL_TESTED } from '../support/shell-tested.ts';
import { FAULT, HARMLESS, manifest, nodeTest, SINGLE } from '../support/sources.ts';

const addTest = (imports, tests) => ({ 'src/add.test.js': nodeTest(`import { add } from './add.js';\n${imports}`, tests) });
const FS = "import fs from 'node:fs';";
const forgetRows = (repo) =>
  readdirSync(join(repo.dir, '.oguard/state'))
    .filter((name) => name.startsWith('state.db'))
    .forEach((name) => rmSync(join(repo.dir, '.oguard/state', name)));

describe('the caches', () => {
  test('SQLite holds a row for each test file, and --no-cache runs past it', async () => {
    const repo = SteadyRepo.of(SINGLE)
      .edit(...HARMLESS)
      .edit('src/shout.js', 'toUpperCase', 'toLocaleUpperCase');
    expect(await repo.final()).toMatchObject({ status: 'pass', checks_run: 2 });
    expect(await repo.edit('src/add.js', 'b + a', 'b + a + 0').final()).toMatchObject({ checks_run: 1, checks_cached: 1 });
    expect(await repo.final('--no-cache')).toMatchObject({ status: 'pass', checks_run: 2, checks_cached: 0 });
  });

  test('Nx holds a passing run, and never a failing one', async () => {
    const repo = Repo.of(SINGLE);
    repo.env.NX_CACHE_FAILURES = 'true';
    const twice = async () => {
      const first = await repo.fast();
      await repo.run('cancel');
      forgetRows(repo);
      repo.launches();
      return [
        first.checks[0],
        (await repo.fast()).checks[0],
        repo.launches().some((line) => line.endsWith('my repo/src/add.test.js')),
      ];
    };
    repo.edit(...HARMLESS);
    const [fresh, ...again] = await twice();
    expect(fresh).toMatchObject({ cached: false, nx_cache_hit: false, nx_hash: expect.stringMatching(/^\d+$/) });
    expect(again).toMatchObject([{ status: 'passed', cached: true, nx_cache_hit: true, nx_hash: fresh.nx_hash }, false]);
    repo.edit('src/add.js', 'b + a', 'b - a');
    expect((await twice()).slice(1)).toMatchObject([{ status: 'failed', nx_cache_hit: false }, true]);
  });

  test('a failure is remembered for fast mode alone', async () => {
    const repo = SteadyRepo.of(SHELL_TESTED).edit(...FAULT);
    const first = await repo.fast();
    expect(await repo.fast()).toMatchObject({ status: 'block', checks_run: 0, checks_cached: 1, violations: first.violations });
    expect(await repo.final()).toMatchObject({
      status: 'block',
      checks_run: 1,
      checks_cached: 0,
      violations: [{ id: first.violations[0].id }],
    });
  });
});

describe('a tree that moves', () => {
  const waiting = addTest(FS, {
    waits:
      "fs.writeFileSync('../started', ''); while (process.cwd().endsWith('my repo') && !fs.existsSync('../go')) await new Promise((done) => setTimeout(done, 20)); assert.equal((await import('./add.js?again')).add(2, 3), 5)",
  });
  const during = async (repo, act) => {
    const verdict = repo.final();
    await until(() => repo.has('../started'));
    act();
    repo.write({ '../go': '' });
    return verdict;
  };

  test('a file edited mid-run voids the evidence, also for the content that was planned', async () => {
    const repo = SteadyRepo.of({ ...SINGLE, ...waiting }).edit(...FAULT);
    const verdict = await during(repo, () => repo.edit('src/add.js', 'a - b', 'b + a'));
    expect(verdict).toMatchObject({ complete: false, violations: [{ rule_id: 'check.unknown', file: 'src/add.js' }] });
    expect(rules(await repo.edit('src/add.js', 'b + a', 'a - b').final())).toEqual(['block test.failed']);
  });

  test('so does an edit that is undone before the run ends', async () => {
    const body =
      "if (!fs.existsSync('../done')) { const old = fs.readFileSync('src/add.js'); fs.writeFileSync('../done', ''); fs.writeFileSync('src/add.js', ''); fs.writeFileSync('src/add.js', old); } else assert.equal(add(2, 3), 5)";
    const repo = SteadyRepo.of({ ...SINGLE, ...addTest(FS, { adds: body }) }).edit(...FAULT);
    expect(rules(await repo.final())).toEqual(['block test.failed']);
  });

  test('a command that changes a tracked file is named, and proves nothing', async () => {
    const repo = SteadyRepo.of({
      ...SINGLE,
      'NOTES.md': '',
      ...addTest(FS, { writes: "fs.appendFileSync('NOTES.md', 'x')" }),
    }).edit(...HARMLESS);
    expect(await repo.fast()).toMatchObject({
      status: 'warn',
      complete: false,
      violations: [{ rule_id: 'check.unknown', file: 'NOTES.md' }],
    });
  });

  test('one that leaves an untracked file behind, or rewrites one unchanged, is no fault', async () => {
    const repo = SteadyRepo.of({
      ...SINGLE,
      'data.txt': 'x',
      ...addTest(FS, { writes: "fs.writeFileSync('junit.xml', String(Math.random())); fs.writeFileSync('data.txt', 'x')" }),
    }).edit(...HARMLESS);
    expect([(await repo.final()).status, (await repo.final()).status]).toEqual(['pass', 'pass']);
  });
});

describe('flaky and inherited failures', () => {
  test('a failure that passes when run again is a warning, and no proof', async () => {
    const repo = InProcessRepo.of({
      ...SINGLE,
      ...addTest(FS, {
        wobbles:
          "const first = !fs.existsSync('../ran'); if (process.cwd().endsWith('my repo')) fs.writeFileSync('../ran', ''); assert.ok(!first)",
      }),
    });
    await repo.run('start', '--goal', 'Sums', '--acceptance', 'Wobbles');
    const verdict = await repo.edit(...HARMLESS).final();
    expect(rules(verdict)).toEqual(['block acceptance.unknown', 'warn test.flaky']);
    expect(rules(await repo.final())).toEqual(rules(verdict));
    expect((await repo.final('--no-cache')).status).toBe('pass');
  });

  test('with a pass on record at the baseline, fast mode blocks at once and confirms later', async () => {
    const slow = addTest(FS, {
      adds: "if (add(2, 3) !== 5) { const again = fs.existsSync('../ran'); fs.writeFileSync('../ran', ''); while (again && !fs.existsSync('../go')) await new Promise((done) => setTimeout(done, 20)); assert.ok(again); }",
    });
    const repo = Repo.of({ ...SINGLE, ...slow }).edit(...HARMLESS);
    expect((await repo.fast()).status).toBe('pass');
    repo.commit().edit('src/add.js', 'b + a', 'b - a');
    expect(await repo.fast()).toMatchObject({ status: 'block', complete: false, pending: ['test:src/add.test.js'] });
    repo.write({ '../go': '' });
    await until(async () => (await repo.fast()).complete);
    expect(rules(await repo.fast())).toEqual(['warn test.flaky']);
  });

  test("what the baseline fails with the same message is inherited, also after a rename, and with a borrowed package's path", async () => {
    const tests = { adds: 'assert.equal(add(2, 0), 2)', 'was broken': 'assert.equal(add(2, 2), 5)', 'names a path': 'broken()' };
    const repo = SteadyRepo.of({
      ...SINGLE,
      ...addTest("import broken from 'broken';", tests),
      'node_modules/broken/index.js': 'module.exports = () => { throw new Error(__filename); };',
    }).edit(...HARMLESS);
    repo.git('mv', 'src/add.test.js', 'src/sum.test.js');
    const file = 'src/sum.test.js';
    expect(await repo.final()).toMatchObject({
      violations: Array(2).fill({ rule_id: 'test.inherited', severity: 'warn', file }),
      inherited: ['was broken', 'names a path'].map((title) => ({
        rule_id: 'test.failed',
        file,
        message: `Test failed: ${title}`,
      })),
    });
  });

  test('the baseline borrows no packages after the lockfile changed, and the doubt is stated', async () => {
    const lock = (version) => ({
      lockfileVersion: 3,
      packages: { '': { dependencies: { 'oguard-no-such-package': '*' } }, 'node_modules/oguard-no-such-package': { version } },
    });
    const repo = SteadyRepo.of({
      ...SINGLE,
      ...addTest("import one from 'oguard-no-such-package';", { counts: 'assert.equal(one, 1)' }),
      'package.json': manifest('single', { dependencies: { 'oguard-no-such-package': '*' } }),
      'package-lock.json': lock('1.0.0'),
      'node_modules/oguard-no-such-package/index.js': 'module.exports = 2;\n',
    });
    const verdict = await repo.write({ 'package-lock.json': lock('2.0.0') }).final();
    expect(verdict).toMatchObject({
      inherited: [],
      violations: [
        {
          rule_id: 'test.failed',
          severity: 'block',
          evidence: expect.stringContaining('the baseline could not be run: the lockfile changed'),
        },
      ],
    });
  });
});

test("a secret in a command's output reaches neither the verdict nor the log", async () => {
  const repo = Repo.of({ ...SINGLE, ...addTest('', { leaks: 'assert.equal(add(2, 3), 5, process.env.API_TOKEN)' }) }).edit(
    ...FAULT,
  );
  const verdict = await repo.fast({ env: { API_TOKEN: 'value-1234-of-token' } });
  expect(verdict.violations[0].evidence).toContain('***');
  expect(repo.read(verdict.checks[0].log)).toContain('***');
  expect((await repo.sh('grep -r value-1234 .oguard')).exit).toBe(1);
});
