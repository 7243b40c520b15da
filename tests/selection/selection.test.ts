// What needs git, Nx or a run. The other cases are in the unit tests of libs/guard/impact.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { manifest, nodeTest, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const { gross, ping, round, tax, title } = TESTS;
const ALL = [gross, ping, round, tax, title];
const bothModes = async (repo) => [await repo.planned('fast'), await repo.planned('final')];
const reasonOf = async (repo, file) => (await repo.run('plan')).checks.find((check) => check.files[0] === file).reason;

describe('source', () => {
  test('selects the tests whose imports reach it, nearest first, and gives a reason for the rest', async () => {
    const repo = SteadyRepo.of(WORKSPACE).edit(TAX, 'net * 0.25', 'net / 4');
    const plan = await repo.run('plan');
    expect(plan.checks).toMatchObject([
      { kind: 'test', project: 'core', files: [tax], reason: `its imports reach ${TAX}; it uses tax` },
      { kind: 'test', project: 'api', files: [gross], reason: `its imports reach ${TAX} (3 steps); it uses gross > tax` },
    ]);
    expect(plan.skipped.map(({ files, reason }) => [files, reason])).toEqual([
      [[round], 'its imports reach no changed file'],
      [[ping], 'its imports reach no changed file'],
      [[title], 'the project is not affected'],
    ]);
    expect(plan.changes).toEqual([{ path: TAX, status: 'modified', project: 'core', symbols: ['tax'] }]);
    expect(repo.launches().join()).not.toMatch(/\.test\.js|worker/);
  });

  test('counts committed, staged, unstaged, untracked, renamed and deleted files', async () => {
    const repo = SteadyRepo.of(WORKSPACE);
    await repo.run('start', '--goal', 'Everything');
    repo.edit(TAX, '0.25', '0.2').commit().edit('packages/web/src/index.js', 'shop', 'store').git('add', '-A');
    repo.git('mv', ping, 'packages/api/src/pong.test.js');
    repo
      .edit('packages/api/src/index.js', 'net + tax(net)', 'tax(net) + net')
      .write({ 'packages/web/src/é new.js': 'export const a = 1;\n', 'packages/core/src/round.js': null });
    expect((await repo.run('plan')).changes.map(({ status, path }) => `${status} ${path}`)).toEqual([
      'modified packages/api/src/index.js',
      'renamed packages/api/src/pong.test.js',
      'deleted packages/core/src/round.js',
      `modified ${TAX}`,
      'modified packages/web/src/index.js',
      'added packages/web/src/é new.js',
    ]);
  });

  test('is indexed again only where it changed', async () => {
    const repo = SteadyRepo.of(WORKSPACE);
    await repo.planned();
    const db = openDatabase(join(repo.dir, '.oguard/state/state.db'));
    const rows = () => db.prepare("SELECT name, rowid FROM memos WHERE shelf = 'modules'").all();
    const before = new Set(rows().map((row) => JSON.stringify(row)));
    await repo.edit(TAX, '0.25', '0.2').planned();
    expect(rows().filter((row) => !before.has(JSON.stringify(row)))).toMatchObject([{ name: TAX }]);
    db.close();
  });

  test('sees an edit that git was told to overlook', async () => {
    const repo = SteadyRepo.of(WORKSPACE);
    repo.git('update-index', '--assume-unchanged', TAX);
    expect(await repo.edit(TAX, '0.25', '0.35').planned()).toEqual([gross, tax]);
  });

  test('code that no test reaches is a warning, not a pass', async () => {
    const verdict = await SteadyRepo.of(WORKSPACE).write({ 'packages/web/src/new.js': 'export const a = 1;\n' }).final();
    expect(verdict).toMatchObject({
      exit: 3,
      checks_run: 0,
      violations: [
        { rule_id: 'change.unused', severity: 'warn' },
        { rule_id: 'test.missing', severity: 'warn', basis: 'inference', file: 'packages/web/src/new.js' },
      ],
    });
  });
});

describe('files that no import places', () => {
  const reader = nodeTest("import { readFileSync } from 'node:fs';", {
    reads: "assert.match(readFileSync('fixtures/order.sql', 'utf8'), /orders/)",
  });

  test('a fixture that breaks a test blocks', async () => {
    const repo = SteadyRepo.of({ ...WORKSPACE, [round]: reader, 'packages/core/fixtures/order.sql': 'select * from orders' });
    repo.write({ 'packages/core/fixtures/order.sql': 'select 1' });
    expect(rules(await repo.fast())).toEqual(['block test.failed']);
  });
});

describe('deleted and moved files', () => {
  test('a deleted file fails those that imported it', async () => {
    const repo = SteadyRepo.of(WORKSPACE).write({ [TAX]: null });
    expect((await repo.fast()).status).toBe('block');
  });

  test('one that untested code still imports is no pass', async () => {
    const repo = SteadyRepo.of({
      ...WORKSPACE,
      'packages/web/main.js': "\nimport './old.js';\n",
      'packages/web/old.js': '',
    }).write({
      'packages/web/old.js': null,
    });
    expect((await repo.final()).violations).toMatchObject([{ rule_id: 'check.unknown', file: 'packages/web/main.js', line: 2 }]);
  });

  test('imports are resolved again when a file is added', async () => {
    const repo = SteadyRepo.of({
      ...WORKSPACE,
      'packages/web/src/index.js': "export * from './name';\n",
      'packages/web/src/name/index.js': 'export const title = 2;\n',
    });
    expect(await repo.planned()).toEqual([]);
    expect(await repo.write({ 'packages/web/src/name.js': 'export const title = 1;\n' }).planned()).toEqual([title]);
  });
});

describe('what imports cannot show', () => {
  test('a project with an implicit dependency runs whole', async () => {
    const repo = SteadyRepo.of(
      { ...WORKSPACE, 'nx.json': {}, 'packages/web/package.json': manifest('web', { nx: { implicitDependencies: ['core'] } }) },
      ['nx'],
    );
    repo.edit(TAX, '0.25', '0.2');
    expect(await repo.planned()).toEqual([gross, tax, title]);
    expect(await reasonOf(repo, title)).toContain('an implicit dependency');
  });

  test('so does one whose Nx target has the file as an input', async () => {
    const web = manifest('web', { nx: { targets: { test: { inputs: ['default', 'rates'] } } } });
    const repo = SteadyRepo.of(
      { ...WORKSPACE, 'nx.json': { namedInputs: { rates: [`{workspaceRoot}/${TAX}`] } }, 'packages/web/package.json': web },
      ['nx'],
    );
    expect(await repo.edit(TAX, '0.25', '0.2').planned()).toEqual([gross, tax, title]);
  });
});

describe('a lockfile', () => {
  const lock = (versions) => ({
    name: 'mono',
    lockfileVersion: 3,
    packages: {
      '': { name: 'mono', workspaces: ['packages/*'], devDependencies: { tool: '^1.0.0' } },
      ...Object.fromEntries(
        ['api', 'core', 'web'].flatMap((name) => [
          [`node_modules/${name}`, { resolved: `packages/${name}`, link: true }],
          [`packages/${name}`, { version: '1.0.0' }],
        ]),
      ),
      'node_modules/money': { version: versions.money ?? '1.0.0', dependencies: { digits: '^1.0.0' } },
      'node_modules/digits': { version: versions.digits ?? '1.0.0' },
      'node_modules/tool': { version: versions.tool ?? '1.0.0', dev: true },
    },
  });
  const locked = () =>
    SteadyRepo.of({
      ...WORKSPACE,
      'package.json': { ...WORKSPACE['package.json'], devDependencies: { tool: '^1.0.0' } },
      'packages/core/package.json': manifest('core', { dependencies: { money: '^1.0.0' } }),
      'package-lock.json': lock({}),
    });

  test.each(['money', 'digits'])('a bump of %s selects the project that uses it and its dependants', async (name) => {
    const expected = [gross, ping, round, tax];
    expect(await bothModes(locked().write({ 'package-lock.json': lock({ [name]: '1.1.0' }) }))).toEqual([expected, expected]);
  });

  test("a bump of the root's own tool selects everything", async () => {
    expect(
      await locked()
        .write({ 'package-lock.json': lock({ tool: '1.1.0' }) })
        .planned(),
    ).toEqual(ALL);
  });

  test('one that cannot be read selects everything, and says so', async () => {
    const repo = locked().write({ 'package-lock.json': '<<<<<<< HEAD\n' });
    expect(await repo.planned()).toEqual(ALL);
    expect((await repo.run('plan')).impact.confidence).toBe('low');
  });
});
