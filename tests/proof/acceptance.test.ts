// The product's acceptance criteria, on the example shop with real Vitest and tsc.
import { expect, test } from 'vitest';
import { SHOP_FIX, SHOP_REGRESSION_TEST } from '../../tools/scratch.mjs';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';

const PRICING = 'packages/pricing/src/pricing.ts';
const ids = (verdict) => verdict.checks.map((check) => check.id).toSorted();

/** For cases that are about tests alone. */
const shopWithoutTsc = () =>
  SteadyRepo.shop()
    .write({ '.oguard/policy.yaml': 'version: 1\nchecks:\n  typecheck: { command: tsc --noEmit, when: ci }\n' })
    .commit();

test('a bugfix cannot finish without regression evidence, and can with it', async () => {
  const repo = shopWithoutTsc();
  const { session } = await repo.run(
    'start',
    '--kind',
    'bugfix',
    '--goal',
    'Stop the crash',
    '--acceptance',
    'An expired coupon leaves the total alone.',
  );
  repo.edit(...SHOP_FIX);
  expect(await repo.fast()).toMatchObject({ status: 'pass', exit: 0, session, acceptance: [{ id: 'ac-1', state: 'unknown' }] });

  const blocked = await repo.run('finish');
  expect(blocked).toMatchObject({ status: 'block', exit: 2, state: 'open', next: 'correct' });
  expect(rules(blocked)).toEqual(['block acceptance.unknown', 'block bugfix.no-reproduction']);
  for (const { file, line, evidence, reproduce, next_action } of blocked.violations) {
    expect({ file, line }).toEqual({ file: PRICING, line: 7 });
    expect(evidence && next_action).toBeTruthy();
    expect((await repo.sh(reproduce)).exit).toBe(2);
  }

  repo.append('packages/checkout/src/checkout.test.ts', SHOP_REGRESSION_TEST);
  expect(await repo.run('finish')).toMatchObject({
    status: 'pass',
    exit: 0,
    complete: true,
    state: 'finished',
    violations: [],
    acceptance: [{ state: 'proven' }],
    reproduction: { state: 'proven' },
  });
  expect((await repo.run('status')).session).toBeNull();
});

test('an internal refactor runs nothing in unaffected workspaces, and a second run starts no process', async () => {
  const repo = Repo.shop().edit(PRICING, '(total * coupon.percent) / 100', '(coupon.percent * total) / 100');
  await repo.run('start', '--kind', 'refactor', '--goal', 'Reorder');
  const first = await repo.final();
  expect(first).toMatchObject({ status: 'pass', checks_run: 4, checks_cached: 0, checks_skipped: 2 });
  expect(first.impact).toMatchObject({
    modules: ['@shop/pricing', '@shop/checkout'],
    symbols: ['discount'],
    public_boundaries: [],
    confidence: 'high',
  });
  expect(ids(first)).toEqual([
    'test:packages/checkout/src/checkout.test.ts',
    'test:packages/pricing/src/pricing.test.ts',
    'typecheck:@shop/checkout',
    'typecheck:@shop/pricing',
  ]);
  expect(repo.launches().join('\n')).not.toContain('catalog');

  expect(await repo.final()).toMatchObject({ status: 'pass', checks_run: 0, checks_cached: 4 });
  expect(repo.launches()).toEqual([expect.stringContaining('cli.cjs check')]);
});

test('a block names the test, and its reproduce command fails until the code is mended', async () => {
  const repo = shopWithoutTsc().edit('packages/catalog/src/catalog.ts', "'-'", "'_'");
  const verdict = await repo.fast({ cwd: 'packages/checkout/src' });
  expect(verdict).toMatchObject({ schema_version: 1, status: 'block', exit: 2, mode: 'fast', session: null, stderr: '' });
  expect(verdict.violations).toEqual([
    {
      id: expect.stringMatching(/^\w{12}$/),
      rule_id: 'test.failed',
      rule_version: 1,
      severity: 'block',
      basis: 'fact',
      file: 'packages/catalog/src/catalog.test.ts',
      line: 5,
      message: 'Test failed: makes a slug',
      evidence: expect.stringContaining("expected 'blue_mug' to be 'blue-mug'"),
      reproduce: expect.any(String),
      next_action: expect.any(String),
      baseline: repo.git('rev-parse', 'HEAD'),
      command: 'vitest',
      input_hash: expect.stringMatching(/^\w{32}$/),
    },
  ]);
  const { reproduce } = verdict.violations[0];
  expect(await repo.sh(reproduce)).toMatchObject({ exit: 1, stderr: expect.stringContaining('makes a slug') });
  repo.git('checkout', '.');
  expect((await repo.sh(reproduce)).exit).toBe(0);
});

test('a refactor that moves a helper and its tests passes, and is asked for no failing test', async () => {
  const repo = SteadyRepo.shop();
  await repo.run('start', '--kind', 'refactor', '--goal', 'Give slug a file of its own');
  for (const ending of ['ts', 'test.ts'])
    repo.git('mv', `packages/catalog/src/catalog.${ending}`, `packages/catalog/src/slug.${ending}`);
  repo
    .edit('packages/catalog/src/slug.test.ts', './catalog', './slug')
    .write({ 'packages/catalog/src/catalog.ts': "export { slug } from './slug';\n" });
  expect(await repo.run('finish')).toMatchObject({ status: 'pass', violations: [], state: 'finished', checks_run: 3 });
});
