import { expect, test } from 'vitest';
import { RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { SHELL_TESTED } from '../support/shell-tested.ts';
import { FAULT, HARMLESS, manifest, TAX, TESTS, WORKSPACE } from '../support/sources.ts';

const POLICY = '.oguard/policy.yaml';
const CI = { env: { CI: 'true' } };

test('the compiled contract lists the rules of every layer, with precedence and provenance', async () => {
  const repo = SteadyRepo.of({
    ...WORKSPACE,
    [POLICY]: 'version: 1\nforbid:\n  - { id: no-todo, pattern: TODO }\n',
    'packages/core/oguard.yaml': 'version: 1\nlimits: { changed_files: 3 }\nseverity: { test.failed: warn }\n',
    'packages/web/package.json': manifest('web', { nx: { tags: ['type:ui'] } }),
    CODEOWNERS: 'packages/core/ @billing\n',
  });
  const { session } = await repo.run(
    'start',
    '--kind',
    'feature',
    '--goal',
    'More',
    '--acceptance',
    'It works',
    '--scope',
    'packages/**',
  );
  const compiled = await repo.run('contract');
  expect(compiled.rules).toEqual(
    expect.arrayContaining(
      [
        { id: 'no-todo', layer: 'global', precedence: 1, provenance: `${POLICY}:3`, severity: 'block' },
        { id: 'changed_files', layer: 'module', precedence: 2, provenance: 'packages/core/oguard.yaml:2' },
        { id: 'test.failed', layer: 'module', ignored: 'a module can only tighten' },
        { id: 'ac-1', layer: 'task', precedence: 3, provenance: `session ${session}` },
        { id: 'exports:core', layer: 'inferred', precedence: 4, provenance: 'packages/core/package.json' },
        { id: 'tags:web', terms: { tags: ['type:ui'] } },
        { id: 'owners:packages/core/', provenance: 'CODEOWNERS:1' },
        { id: 'test.failed', layer: 'default', severity: 'block' },
      ].map((rule) => expect.objectContaining(rule)),
    ),
  );
});

test('CI gives the same verdict from the saved contract, which is inert once merged', async () => {
  const repo = SteadyRepo.of({ ...WORKSPACE, [TESTS.gross]: null, [TESTS.title]: null });
  repo.git('checkout', '-qb', 'topic');
  await repo.run(
    'start',
    '--kind',
    'bugfix',
    '--goal',
    'Mend the tax',
    '--acceptance',
    'Tax holds',
    '--acceptance',
    'Unproven',
    '--scope',
    'packages/core/**',
  );
  await repo.run('prove', 'ac-1', '--test', TESTS.tax);
  repo.edit(TAX, 'net * 0.25', '0.25 * net').append('packages/web/src/index.js', '// Stray.\n');
  const { id } = await repo.run('except', 'scope.expanded', '--scope', 'packages/web/**', '--reason', 'A comment');
  const { saved } = await repo.run('contract', '--save');
  const gist = ({ status, kind, session, acceptance, drift, violations }) => ({
    status,
    kind,
    session,
    acceptance,
    drift,
    ids: violations.map((each) => each.id),
  });
  const local = await repo.commit().final();
  expect(rules(local)).toEqual(['block acceptance.unknown', 'block bugfix.no-reproduction', 'block scope.expanded']);

  repo.write({ '.oguard/state': null });
  expect(gist(await repo.final('--base', 'main', CI))).toEqual(gist(local));
  expect(gist(await repo.final('--contract', saved, CI))).toEqual(gist(local));
  expect(rules(await repo.final('--base', 'main', '--approved', id, CI))).toEqual(rules(local).slice(0, 2));
  expect(await repo.append(TAX, '// Later.\n').final('--base', 'topic')).toMatchObject({ kind: 'discovery', status: 'pass' });
});

test("a module's invariant runs in its folder when its paths are in the radius", async () => {
  const invariant =
    'version: 1\nchecks:\n  rate: { command: grep -q 0.25 ../core/src/tax.js }\ninvariants:\n  - { id: rate-holds, check: rate, paths: [src/**] }\n';
  const repo = SteadyRepo.of({ ...WORKSPACE, [POLICY]: RUNS_NOTHING, 'packages/api/oguard.yaml': invariant });
  expect(await repo.append('packages/web/src/index.js', 'void 0;\n').planned('fast', 'command')).toEqual([]);
  expect(rules(await repo.edit(TAX, 'net * 0.25', '0.25 * net').fast())).toEqual([]);
  expect(rules(await repo.edit(TAX, '0.25', '1 / 4').fast())).toEqual(['block rate-holds']);
});

test('`baseline: false` keeps a check off the copy, and `serial` keeps others from running beside it', async () => {
  const alone = (name) =>
    `mkdir "$TMPDIR/busy" && pwd >> "$TMPDIR/ran" && sleep 0.3 && rmdir "$TMPDIR/busy" && test ${name} = one`;
  const checks = Object.fromEntries(
    ['one', 'two'].map((name) => [name, { command: alone(name), when: 'final', serial: true, baseline: false }]),
  );
  const repo = SteadyRepo.of({ ...SHELL_TESTED, [POLICY]: { version: 1, checks } }).edit(...HARMLESS);
  expect(rules(await repo.fast())).toEqual([]);
  expect((await repo.final()).violations).toMatchObject([
    { rule_id: 'two', evidence: expect.stringContaining('keeps it from running on the baseline') },
  ]);
  expect((await repo.sh('cat "$TMPDIR/ran"')).stdout).toBe(`${repo.dir}\n`.repeat(2));
});

test('check --commit judges a past commit against its parent, and leaves the tree alone', async () => {
  const repo = SteadyRepo.of(SHELL_TESTED)
    .edit(...FAULT)
    .commit()
    .edit(FAULT[0], FAULT[2], HARMLESS[2])
    .commit()
    .write({ 'src/shout.js': 'unfinished (' });
  const { violations } = await repo.final('--commit', 'HEAD~1');
  expect(violations).toMatchObject([{ rule_id: 'test.failed', file: 'src/add.js' }]);
  expect(await repo.final('--commit', 'HEAD')).toMatchObject({ status: 'pass', impact: { files: ['src/add.js'] } });
  expect(await repo.final('--commit', 'HEAD~2')).toMatchObject({ complete: true, next: 'continue' });
  expect(await repo.run('check', '--commit', 'nowhere')).toMatchObject({ exit: 1, status: 'error' });
  expect(repo.git('status', '--short')).toBe('M src/shout.js');
});
