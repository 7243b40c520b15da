import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT, SHOP_REGRESSION_TEST } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { SHELL_TESTED } from '../support/shell-tested.ts';
import { FAULT, HARMLESS, manifest, SINGLE, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const changed = async (repo, ...args) => (await repo.run('plan', ...args)).changes.map(({ path }) => path);

test('a quiet start prints only what its caller does not know', async () => {
  const repo = Repo.of(SINGLE);
  const start = (...flags) => repo.run('start', '--quiet', ...flags);
  const first = await start('--kind', 'refactor', '--goal', 'Sum', '--acceptance', 'It sums');
  expect(first).toEqual({ exit: 0, stderr: '', session: expect.stringMatching(/^og_/) });
  expect(await start('--goal', 'Fix the sum')).toEqual({
    exit: 0,
    stderr: '',
    session: expect.any(String),
    kind: 'bugfix',
    replaced: first.session,
  });
});

test('start prints the contract, and status follows the evidence', async () => {
  const repo = SteadyRepo.of(SINGLE);
  const started = await repo.run(
    'start',
    '--kind',
    'Refactor',
    '--goal',
    'Sum',
    '--acceptance',
    'It sums',
    '--constraint',
    'No new API',
    '--scope',
    'src/**',
  );
  expect(started).toMatchObject({
    exit: 0,
    session: expect.stringMatching(/^og_[0-9A-Z]{26}$/),
    kind: 'refactor',
    acceptance: [{ id: 'ac-1', statement: 'It sums' }],
    scope: { expected: ['src/**'] },
    constraints: [{ text: 'No new API', state: 'unverified' }],
  });
  await repo.run('prove', 'ac-1', '--test', 'add.test.js::adds', { cwd: 'src' });
  expect(await repo.run('status')).toMatchObject({
    session: started.session,
    last_verdict: null,
    acceptance: [{ state: 'unknown', require: [{ test: 'src/add.test.js::adds' }] }],
  });
  await repo.final();
  expect(await repo.run('status')).toMatchObject({
    last_verdict: { status: 'pass', stale: false },
    acceptance: [{ state: 'proven' }],
  });
  expect(await repo.edit(...FAULT).run('status')).toMatchObject({
    last_verdict: { stale: true },
    acceptance: [{ state: 'unknown' }],
  });
  expect(repo.git('status', '--short')).toBe('M src/add.js');
});

test('prove replaces its own binding, and never what the contract file requires', async () => {
  const [owed, passing] = [{ test: 'src/add.test.js::carries' }, { test: 'src/add.test.js::adds' }];
  const repo = SteadyRepo.of(SINGLE).write({
    '../contract.yaml': {
      version: 1,
      session: { kind: 'refactor', goal: 'Tidy' },
      acceptance: [{ id: 'carry', statement: 'Overflow is kept', evidence: { require: [owed] } }],
    },
  });
  await repo.run('start', '--contract', '../contract.yaml');
  await repo.edit(...HARMLESS).run('prove', 'carry', '--check', 'test');
  expect((await repo.run('prove', 'carry', '--test', passing.test)).acceptance[0].require).toEqual([owed, passing]);
  expect(await repo.final()).toMatchObject({ status: 'block', violations: [{ rule_id: 'acceptance.unknown' }] });
});

test('a criterion ends in one of four states, and prove asserts none', async () => {
  const repo = SteadyRepo.of({
    ...WORKSPACE,
    [TESTS.gross]: null,
    '.oguard/policy.yaml': 'version: 1\nchecks:\n  good: { command: "true" }\n  bad: { command: exit 4 }\n',
  });
  const bindings = [
    [['--test', TESTS.title], 'proven'],
    [['--test', 'core.rounds'], 'proven'],
    [['--check', 'good'], 'proven'],
    [['--test', `${TESTS.tax}::taxes`], 'violated'],
    [['--check', 'good', '--check', 'bad'], 'violated'],
    [['--test', `${TESTS.title}::no such title`], 'unknown'],
    [['--test', 'src/missing.test.js'], 'unknown'],
    [['--check', 'undefined-check'], 'unknown'],
    [['--not-applicable', 'There is no such page'], 'not_applicable'],
  ];
  await repo.run('start', '--goal', 'States', ...bindings.flatMap((_, index) => ['--acceptance', `Criterion ${index}`]));
  for (const [index, [flags]] of bindings.entries())
    expect((await repo.run('prove', `ac-${index + 1}`, ...[flags].flat())).exit).toBe(0);
  const verdict = await repo.edit(TAX, '0.25', '0.2').final('--full');
  expect(verdict.acceptance.map(({ state }) => state)).toEqual(bindings.map(([, state]) => state));
  expect(verdict.drift.criteria_without_evidence).toBe(3);
});

test('the example contract is accepted as it stands', async () => {
  const repo = SteadyRepo.shop();
  // Type checks are not what this is about.
  repo.write({ '.oguard/policy.yaml': 'version: 1\nchecks:\n  typecheck: { command: tsc --noEmit, when: ci }\n' }).commit();
  const started = await repo.run('start', '--contract', join(ROOT, 'fixtures/coupon-contract.yaml'));
  expect(started).toMatchObject({
    exit: 0,
    kind: 'bugfix',
    acceptance: [{ id: 'expired-coupon' }, { id: 'valid-coupon' }],
    undefined_checks: ['contract-test'],
  });
  repo
    .edit('packages/checkout/src/checkout.ts', 'return coupon ?', 'return coupon && coupon.expires >= now ?')
    .append('packages/checkout/src/checkout.test.ts', SHOP_REGRESSION_TEST);
  const verdict = await repo.final();
  expect(verdict).toMatchObject({
    complete: false,
    reproduction: { state: 'proven' },
    acceptance: [{ state: 'proven' }, { state: 'proven' }],
  });
  expect(verdict.violations.map(({ message }) => message)).toEqual([expect.stringContaining('contract-test is not defined')]);
});

test('a second start closes the first, but takes --replace while that one has blocks', async () => {
  const repo = SteadyRepo.of(SHELL_TESTED);
  const first = await repo.run('start', '--goal', 'One');
  const second = await repo.run('start', '--goal', 'Two');
  expect(second.replaced).toBe(first.session);
  await repo.edit(...FAULT).fast();
  expect(await repo.run('start', '--goal', 'Three')).toMatchObject({ exit: 1, error: { code: 'open-blocks' } });
  expect((await repo.run('start', '--goal', 'Three', '--replace')).replaced).toBe(second.session);
  expect(await repo.run('finish', '--abandon')).toMatchObject({ exit: 0, state: 'abandoned' });
  expect(await repo.run('finish')).toMatchObject({ exit: 1, error: { code: 'no-session' } });
});

test('a session follows a branch made from its own, and is suspended on another', async () => {
  const repo = SteadyRepo.of(SINGLE);
  repo.git('branch', 'elsewhere');
  const { session } = await repo.run('start', '--goal', 'One');
  repo.git('checkout', '-b', 'topic');
  expect((await repo.run('status')).session).toBe(session);
  repo
    .edit(...HARMLESS)
    .commit()
    .git('checkout', 'elsewhere');
  expect(await repo.run('status')).toMatchObject({ session: null, suspended: [{ session, branch: 'main' }] });
});

describe('the baseline', () => {
  test('is HEAD at start, unless it is the worktree', async () => {
    const repo = SteadyRepo.of(SINGLE).edit(...FAULT);
    await repo.run('start', '--goal', 'One');
    expect(await changed(repo)).toEqual(['src/add.js']);
    await repo.run('start', '--goal', 'Two', '--baseline', 'worktree');
    expect(await changed(repo.edit('src/shout.js', 'toUpperCase', 'toLocaleUpperCase').commit())).toEqual(['src/shout.js']);
  });

  test.each(['merge', 'rebase'])(
    "leaves out what a %s brings from upstream, but not the session's own pushed commit",
    async (how) => {
      const repo = SteadyRepo.of(SINGLE);
      const upstream = new SteadyRepo();
      upstream.git('clone', repo.dir, '.');
      const pull = () => repo.git('pull', `--rebase=${how === 'rebase'}`, '--no-edit', upstream.dir, 'main');
      repo.write({ 'before.js': '' }).commit();
      await repo.run('start', '--goal', 'One');
      repo.edit(...HARMLESS).commit();
      upstream.write({ 'theirs.js': '1' }).commit();
      pull();
      expect(await changed(repo)).toEqual(['src/add.js']);
      upstream.git('pull', repo.dir, 'main');
      upstream.write({ 'theirs.js': '2' }).commit();
      pull();
      expect(await changed(repo)).toEqual(['src/add.js']);
    },
  );

  test('leaves out what was committed to main in this worktree, but not to a branch made during the task', async () => {
    const repo = SteadyRepo.of(SINGLE);
    const commitOn = (branch, file, ...flags) => {
      repo.git('checkout', ...flags, branch);
      repo.write({ [file]: '' }).commit();
      repo.git('checkout', 'task');
    };
    repo.git('branch', 'task');
    commitOn('main', 'before.js');
    await repo.run('start', '--goal', 'One');
    repo.edit(...HARMLESS).commit();
    commitOn('main', 'during.js');
    repo.git('rebase', 'main');
    expect(await changed(repo)).toEqual(['src/add.js']);
    commitOn('side', 'own.js', '-b');
    repo.git('merge', 'side');
    expect(await changed(repo)).toEqual(['own.js', 'src/add.js']);
  });

  test('is the merge base with --base or NX_BASE, before all else', async () => {
    const repo = SteadyRepo.of(SINGLE);
    repo.git('checkout', '-b', 'topic');
    repo
      .edit(...HARMLESS)
      .commit()
      .git('checkout', 'main');
    repo.append('src/shout.js', 'export const a = 1;\n').commit().git('checkout', 'topic');
    await repo.run('start', '--goal', 'One');
    expect([
      await changed(repo),
      await changed(repo, '--base', 'main'),
      await changed(repo, { env: { NX_BASE: 'main' } }),
    ]).toEqual([[], ['src/add.js'], ['src/add.js']]);
  });

  test('may not fall through to HEAD on a clean tree in CI', async () => {
    const repo = SteadyRepo.of(SINGLE);
    expect(await repo.final({ env: { CI: 'true' } })).toMatchObject({ exit: 1, error: { code: 'no-baseline' } });
    expect(await repo.final()).toMatchObject({ status: 'pass', kind: 'discovery' });
  });

  test('works in a shallow clone, and says how to fetch one that is missing', async () => {
    const origin = SteadyRepo.of(SHELL_TESTED);
    const first = origin.git('rev-parse', 'HEAD');
    origin.git('branch', 'release');
    origin
      .commit()
      .commit()
      .edit(...FAULT)
      .commit();
    const repo = new SteadyRepo();
    repo.git('clone', '--depth=2', `file://${origin.dir}`, '.');
    expect(rules(await repo.final('--base', 'HEAD~1'))).toEqual(['block test.failed']);
    for (const base of ['origin/release', first, 'HEAD~3']) {
      const clone = new SteadyRepo();
      clone.git('clone', '--depth=2', `file://${origin.dir}`, '.');
      const { error, exit } = await clone.final('--base', base);
      expect([exit, error.code]).toEqual([1, 'unknown-revision']);
      expect((await clone.sh(/git fetch.*/.exec(error.next_action)[0])).exit).toBe(0);
      expect(await changed(clone, '--base', base)).toEqual(['src/add.js']);
    }
  });
});

test('--staged judges the index alone', async () => {
  const repo = SteadyRepo.of(SHELL_TESTED).edit(...FAULT);
  repo.git('add', '-A');
  repo.edit('src/add.js', 'a - b', 'b + a');
  expect([(await repo.final('--staged')).status, (await repo.final('--staged-or-working-tree')).status]).toEqual([
    'block',
    'pass',
  ]);
});

describe('what waits for a person', () => {
  test('setting a criterion aside after the work began, which the agent cannot approve', async () => {
    const repo = SteadyRepo.of(SHELL_TESTED);
    await repo.run('start', '--goal', 'One', '--acceptance', 'It flies');
    await repo.edit(...HARMLESS).run('prove', 'ac-1', '--not-applicable', 'Too hard');
    const verdict = await repo.final();
    expect(verdict).toMatchObject({
      next: 'ask_human',
      acceptance: [{ state: 'not_applicable' }],
      violations: [{ rule_id: 'policy.loosened' }],
    });
    const { id } = verdict.violations[0];
    expect(await repo.run('approve', id)).toMatchObject({ exit: 1, error: { code: 'needs-person' } });
    await repo.atTerminal('reject', id);
    expect(await repo.final()).toMatchObject({ status: 'block', next: 'correct' });
    await repo.atTerminal('approve', id);
    expect((await repo.final()).status).toBe('pass');
  });

  test("overriding a discovered command, while the baseline's policy holds", async () => {
    const repo = SteadyRepo.of(SHELL_TESTED)
      .edit(...FAULT)
      .write({ '.oguard/policy.yaml': 'version: 1\nchecks:\n  test: { command: "true" }\n' });
    expect(rules(await repo.final())).toEqual(['block test.failed', 'block policy.loosened']);
  });

  test('a change in a sensitive area, while one outside the scope is for the agent to mend', async () => {
    const repo = SteadyRepo.of(WORKSPACE);
    await repo.run('start', '--goal', 'One', '--scope', 'packages/core', '--sensitive', '**/round.js');
    repo.edit(TAX, 'net * 0.25', 'net / 4').append(TESTS.gross, 'globalThis.a = 1;\n').write({ 'README.md': 'Hi' });
    expect((await repo.final()).status).toBe('pass');
    repo.edit('packages/web/src/index.js', "'shop'", '`shop`').edit('packages/core/src/round.js', '(value)', '(value = 0)');
    const verdict = await repo.fast();
    expect(rules(verdict)).toEqual(['block scope.sensitive', 'warn scope.expanded']);
    expect(verdict.drift).toMatchObject({ scope_expansion: 1, unrelated_files: 1 });
  });
});

test('named checks follow when, requires and their invariant', async () => {
  const checks = {
    late: 'command: "true", when: final',
    remote: 'command: "true", when: ci',
    db: 'command: "true", requires: "false"',
    sum: 'command: grep -q "a + b" src/add.js',
  };
  const policy = `version: 1\nchecks:\n${Object.entries(checks)
    .map(([name, body]) => `  ${name}: { ${body} }\n`)
    .join('')}`;
  const contract = `version: 1\nsession: { goal: Hold }\ninvariants:\n${Object.keys(checks)
    .map((name) => `  - { id: holds-${name}, check: ${name} }\n`)
    .join('')}`;
  const repo = SteadyRepo.of({ ...SINGLE, '.oguard/policy.yaml': policy, 'task.yaml': contract }).edit(...HARMLESS);
  expect((await repo.run('plan', '--contract', 'task.yaml')).skipped.map(({ id }) => id)).toEqual([
    'test:single',
    'late',
    'remote',
  ]);
  const verdict = await repo.final('--contract', 'task.yaml');
  expect([rules(verdict), verdict.deferred_to_ci]).toEqual([['block holds-sum', 'block check.unknown'], ['remote']]);
});

test('a new dependency is a warning, which --fail-on block lets through', async () => {
  const repo = SteadyRepo.of(SINGLE).write({
    'package.json': manifest('single', { dependencies: { lib: '1' } }),
    'node_modules/lib/package.json': {},
  });
  expect(await repo.final()).toMatchObject({
    exit: 3,
    complete: true,
    drift: { new_dependencies: 1 },
    violations: [{ rule_id: 'dependency.added' }],
  });
  expect(await repo.final('--fail-on', 'block')).toMatchObject({ exit: 0, status: 'warn' });
});
