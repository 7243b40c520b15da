import { describe, expect, test } from 'vitest';
import { eachChange, RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { nodeTest, QUICK_TSC, SINGLE } from '../support/sources.ts';
import { CORE, PRICE, REQUIRED, SOURCE, typed, workspace } from '../support/typed-workspace.ts';

const QUIET = { '.oguard/policy.yaml': RUNS_NOTHING };
const about = ({ violations }) => violations.filter(({ rule_id }) => /^(api|schema)\./.test(rule_id));
const compares = (repo) => repo.launches().some((line) => line.includes('api-diff.cjs'));

test('a feature that breaks a public export waits for a person, with a witness that shows it', async () => {
  const repo = SteadyRepo.of({ ...workspace(), ...QUIET }, ['typescript']);
  await repo.run('start', '--kind', 'feature', '--goal', 'Take any rate');
  const verdict = await repo.edit(CORE, ...REQUIRED).fast();
  expect(verdict).toMatchObject({
    exit: 2,
    next: 'ask_human',
    impact: { risk: 'high', public_boundaries: ['price'] },
    drift: { public_boundary_changes: 1 },
  });
  expect(about(verdict)).toMatchObject([
    {
      rule_id: 'api.breaking',
      basis: 'fact',
      file: CORE,
      line: 1,
      evidence: expect.stringContaining('"core"'),
      consumers: ['packages/app/src/index.ts:1'],
    },
  ]);
  const [{ id, reproduce }] = verdict.violations;
  expect((await repo.sh(reproduce)).exit).toBe(1);

  await repo.atTerminal('approve', id);
  expect(await repo.fast()).toMatchObject({ next: 'continue', approved: [{ id }] });
  expect((await repo.edit(CORE, 'net: number', 'net: 1 | 2').fast()).next).toBe('ask_human');
  repo.git('checkout', '.');
  expect((await repo.sh(reproduce)).exit).toBe(0);
});

test('the compiler is loaded only for declarations that it has not compared, and lines stay right', async () => {
  const repo = SteadyRepo.of({ ...workspace(), ...QUIET }, ['typescript']);
  expect(await repo.edit(CORE, 'net * 1.25', '1.25 * net').fast()).toMatchObject({
    complete: true,
    impact: { public_boundaries: [] },
  });
  expect(compares(repo)).toBe(false);
  expect(about(await repo.edit(CORE, 'CURRENCY: string', 'CURRENCY: string | null').fast())).toMatchObject([
    { rule_id: 'api.breaking', line: 4 },
  ]);
  expect(compares(repo)).toBe(true);
  expect(about(await repo.edit(CORE, '  return', '  void 0;\n  return').fast())).toMatchObject([
    { rule_id: 'api.breaking', line: 5 },
  ]);
  expect(compares(repo)).toBe(false);
  expect((await repo.run('plan')).impact.public_boundaries).toEqual(['CURRENCY']);
});

describe('in a private package', () => {
  const withoutCurrency = { [CORE]: PRICE };

  test('a break only warns while its consumers typecheck', async () => {
    const repo = SteadyRepo.of(workspace({ private: true }), [QUICK_TSC]);
    expect(about(await repo.write(withoutCurrency).final())).toMatchObject([{ severity: 'warn', basis: 'fact' }]);
    const broken = await repo
      .write({ [CORE]: SOURCE })
      .edit(CORE, ...REQUIRED)
      .final();
    expect(rules(broken).slice(0, 2)).toEqual(['block typecheck.failed', 'block api.breaking']);
    expect(about(await repo.edit('packages/app/src/index.ts', '(4)', '(4, 1)').final())).toMatchObject([{ severity: 'warn' }]);
  });

  test('it blocks if the contract says so, or if the package was public before', async () => {
    const repo = SteadyRepo.of({
      ...workspace({ private: true }),
      ...QUIET,
      '.oguard/task.yaml': 'version: 1\nsession: { goal: Tidy }\npolicy: { public_boundary_change: require_approval }\n',
    });
    expect(about(await repo.write(withoutCurrency).fast('--contract', '.oguard/task.yaml'))).toMatchObject([
      { severity: 'block', needs_approval: true },
    ]);
    repo
      .write(workspace())
      .commit()
      .write({ ...workspace({ private: true }), ...withoutCurrency });
    expect(about(await repo.fast())).toMatchObject([{ severity: 'block' }]);
  });
});

// The cases of what is compared are in the unit tests of libs/guard/planner.
describe('what is compared', () => {
  const shared = (text) => ({ 'packages/shared/src/index.ts': `export const a: number = 1;\n${text}` });
  eachChange(
    { ...workspace(), ...QUIET, ...typed('shared', { private: true }), ...shared('export const b: number = 2;\n') },
    [
      [
        'a private package that a public one passes on',
        { [CORE]: "export * from '../../shared/src/index';\n" },
        shared(''),
        ['ask api.breaking', 'warn api.breaking'],
      ],
      ['a file that does not parse', {}, { [CORE]: 'export function (' }, ['warn check.unknown']],
    ],
    { flags: ['--budget', '200'], ignored: ['discovery.high-impact'] },
  );
});

test('a compatible change is noted in a refactor alone, and a criterion can rest on the comparison', async () => {
  const repo = SteadyRepo.of({ ...workspace(), ...QUIET });
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy', '--acceptance', 'Nobody breaks');
  await repo.run('prove', 'ac-1', '--check', 'api-diff');
  const verdict = await repo.append(CORE, 'export const ZERO: number = 0;\n').final();
  expect([verdict.acceptance, about(verdict)]).toMatchObject([
    [{ state: 'proven' }],
    [{ rule_id: 'api.changed', severity: 'warn' }],
  ]);
  expect(await repo.edit(CORE, ...REQUIRED).final()).toMatchObject({ acceptance: [{ state: 'violated' }] });
});

test('an approved removal is a whole feature, and covers the tests that go with it', async () => {
  const index = (...names) => ({ 'src/index.js': names.map((name) => `export { ${name} } from './${name}.js';\n`).join('') });
  const repo = SteadyRepo.of({
    ...SINGLE,
    ...index('add', 'shout'),
    'src/add.test.js': nodeTest("import { add } from './index.js';", { adds: 'assert.equal(add(2, 3), 5)' }),
  });
  await repo.run('start', '--kind', 'feature', '--goal', 'Retire it');
  const verdict = await repo.write({ ...index('add'), 'src/shout.test.js': null }).final();
  expect(verdict.impact).toMatchObject({ confidence: 'medium', uncertainty: [expect.stringContaining('by name alone')] });
  expect(rules(verdict)).toContain('block feature.nothing-new');
  await repo.atTerminal('approve', about(verdict)[0].id);
  expect(await repo.final()).toMatchObject({ status: 'pass' });
});

describe('a schema', () => {
  const API = `openapi: 3.1.0
info: { title: Shop, version: "1" }
paths:
  /orders:
    post:
      requestBody:
        content:
          application/json:
            schema: { $ref: ./order.json }
      responses:
        "201": { description: Made }
`;
  const order = (required) => ({
    'api/order.json': { type: 'object', required, properties: { id: { type: 'string' }, note: { type: 'string' } } },
  });
  const FILES = { ...SINGLE, ...QUIET, 'api/shop.yaml': API, ...order(['id']) };

  test('that asks more of a request waits for a person, at its pointer and line', async () => {
    const repo = SteadyRepo.of(FILES);
    const verdict = await repo.write(order(['id', 'note'])).fast();
    expect(verdict).toMatchObject({ next: 'ask_human', impact: { public_boundaries: ['POST /orders'] } });
    expect(verdict.violations).toMatchObject([
      { rule_id: 'schema.breaking', file: 'api/order.json', line: 5, evidence: expect.stringContaining('#/required/1') },
    ]);
    expect(await repo.sh(verdict.violations[0].reproduce)).toMatchObject({ exit: 1, stdout: expect.stringContaining('"note"') });
    expect((await repo.run('contract')).rules).toContainEqual(
      expect.objectContaining({ id: 'schema:api/shop.yaml', layer: 'inferred' }),
    );
  });

  test('a migration and an event format are named as boundaries', async () => {
    const repo = SteadyRepo.of(FILES).write({
      'db/migrations/002_orders.sql': 'ALTER TABLE orders ADD note text;\n',
      'events/paid.proto': 'message Paid {}\n',
    });
    expect((await repo.fast()).impact).toMatchObject({
      risk: 'high',
      public_boundaries: ['migration db/migrations/002_orders.sql', 'event schema events/paid.proto'],
    });
  });
});

test('a major upgrade of what a package passes on warns, though only the manifest changed', async () => {
  const written = (more) => JSON.stringify({ name: 'pkg', main: 'dist/index.js', dependencies: { dep: '^1.0.0' }, ...more });
  const repo = SteadyRepo.of({
    ...QUIET,
    '.gitignore': 'node_modules\n',
    'package.json': written({}),
    'src/index.ts': "export * from 'dep';\n",
  });
  repo.write({
    'node_modules/dep/index.d.ts': 'export const a: 1;\n',
    'package.json': written({ dependencies: { dep: '^2.0.0' } }),
  });
  expect(rules(await repo.final())).toContain('warn api.breaking');
});
