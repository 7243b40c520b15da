import { describe, expect, test } from 'vitest';
import { RUNS_NOTHING } from '../support/cases.ts';
import { InProcessRepo } from '../support/in-process.ts';
import { Repo, rules } from '../support/repo.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const QUIET = { ...SINGLE, '.oguard/policy.yaml': `${RUNS_NOTHING}forbid:\n  - { id: no-todo, pattern: TODO }\n` };
const TERMS = ['--kind', 'refactor', '--goal', 'Tidy the sum', '--scope', 'src/add.js'];
const SKIP = ['src/add.test.js', 'test("', 'test.skip("'];

async function begun(...flags) {
  const repo = InProcessRepo.of(QUIET);
  await repo.run('start', ...TERMS, ...flags);
  return repo.edit(...HARMLESS);
}

describe('an amendment', () => {
  test('is free before the first edit', async () => {
    const repo = Repo.of(QUIET);
    await repo.run('start', ...TERMS, '--acceptance', 'It sums');
    expect(await repo.run('amend', '--kind', 'maintenance', '--scope', 'lib/**', '--drop', 'ac-1')).toMatchObject({
      id: expect.any(String),
      state: 'applied',
      kind: 'maintenance',
      acceptance: [],
      scope: { expected: ['src/add.js', 'lib/**'] },
    });
  });

  test('that widens the scope waits for a person, while its tightening half applies at once', async () => {
    const repo = (await begun()).append('src/shout.js', '// Mine too.\n');
    const asked = await repo.run('amend', '--scope', 'src/shout.js', '--sensitive', 'db/**', '--reason', 'It shares code');
    expect(asked).toMatchObject({ state: 'pending', scope: { expected: ['src/add.js'], sensitive: ['db/**'] } });
    expect(await repo.final()).toMatchObject({ status: 'block', next: 'ask_human' });
    expect(await repo.run('approve', asked.id)).toMatchObject({ exit: 1, error: { code: 'needs-person' } });
    await repo.atTerminal('approve', asked.id);
    // The policy leaves every check to CI.
    expect(await repo.final()).toMatchObject({ status: 'warn', violations: [{ message: 'No check looked at src/add.js.' }] });
    const status = await repo.run('status');
    expect(status).toMatchObject({
      original: { scope: { expected: ['src/add.js'] } },
      requests: [{ id: asked.id, state: 'approved' }],
    });
    expect(status.log.map(({ type }) => type)).toEqual(['started', 'amended', 'approved']);
  });

  test('can be taken back by the command that its finding gives, and once rejected is not saved for CI', async () => {
    const repo = await begun();
    const { id } = await repo.run('amend', '--scope', 'lib/**');
    expect((await repo.fast()).violations).toMatchObject([{ next_action: expect.stringContaining(`--withdraw ${id}`) }]);
    await repo.atTerminal('reject', id);
    await repo.run('contract', '--save');
    const inCi = await repo.write({ '.oguard/state': null }).commit().fast('--base', 'HEAD~1');
    expect(inCi).toMatchObject({ kind: 'refactor', violations: [] });
  });

  test('has no effect once it is rejected', async () => {
    const repo = await begun('--acceptance', 'It sums');
    const { id } = await repo.run('amend', '--kind', 'maintenance', '--drop', 'ac-1');
    expect(rules(await repo.fast())).toEqual(['block policy.loosened']);
    await repo.atTerminal('reject', id);
    expect(await repo.final()).toMatchObject({
      kind: 'refactor',
      next: 'correct',
      violations: [{ rule_id: 'acceptance.unknown' }],
    });
  });

  test('waits although the work was put aside first', async () => {
    const repo = await begun();
    await repo.fast();
    repo.git('stash');
    expect(await repo.run('amend', '--kind', 'maintenance')).toMatchObject({ state: 'pending' });
  });

  test('can be withdrawn', async () => {
    const repo = await begun();
    await repo.run('amend', '--withdraw', (await repo.run('amend', '--kind', 'feature')).id);
    expect(rules(await repo.fast())).toEqual([]);
  });
});

test('an exception holds once approved, for its rule and its scope alone', async () => {
  const repo = (await begun('--scope', 'src/shout.js')).append('src/add.js', '// TODO\n');
  expect(await repo.run('except', 'no-tood', '--scope', 'src/**', '--reason', 'Why')).toMatchObject({
    exit: 1,
    error: { next_action: 'Did you mean no-todo?' },
  });
  const { id } = await repo.run('except', 'no-todo', '--scope', 'src/add.js', '--reason', 'Tracked elsewhere');
  expect(await repo.fast()).toMatchObject({ status: 'block', next: 'ask_human' });
  await repo.atTerminal('approve', id);
  expect(await repo.fast()).toMatchObject({ status: 'pass', approved: [{ rule_id: 'no-todo', by: id }] });
  const { violations } = await repo.append('src/shout.js', '// TODO\n').append('src/add.js', '// @ts-ignore\n').fast();
  expect(violations).toMatchObject([{ rule_id: 'no-todo', file: 'src/shout.js' }, { rule_id: 'suppression.added' }]);
});

test('an approval covers the deletion that it was shown, and no later one', async () => {
  const repo = InProcessRepo.of(QUIET).write({ 'src/add.test.js': null });
  await repo.atTerminal('approve', (await repo.fast()).violations[0].id);
  expect(rules(await repo.fast())).toEqual([]);
  expect((await repo.write({ 'src/shout.test.js': null }).fast()).violations).toMatchObject([
    { file: 'src/shout.test.js', needs_approval: true },
  ]);
});

describe('starting again', () => {
  test.for([
    ['--replace', (repo) => repo.run('start', '--goal', 'Other', '--replace')],
    ['finish --abandon', (repo) => repo.run('finish', '--abandon')],
  ])('by %s does not shed a weakened test, even a committed one that was never checked', async ([, leave]) => {
    const repo = (await begun()).edit(...SKIP).commit();
    expect(await repo.run('start', '--goal', 'Other')).toMatchObject({ exit: 1, error: { code: 'open-blocks' } });
    expect(await leave(repo)).toMatchObject({ exit: 0, left_blocked: ['test.weakened'] });
    expect((await repo.fast()).violations).toMatchObject([
      { rule_id: 'test.weakened', severity: 'block', carried_from: expect.any(String) },
    ]);
    expect(rules(await repo.edit(SKIP[0], SKIP[2], SKIP[1]).fast())).toEqual([]);
  });

  test('with the same goal cannot take the work so far as its baseline', async () => {
    const repo = await begun();
    await repo.run('start', ...TERMS, '--baseline', 'worktree');
    expect((await repo.fast()).violations).toMatchObject([
      { rule_id: 'policy.loosened', evidence: expect.stringContaining('as the baseline') },
    ]);
  });

  test('on a branch that is cut by commit id is not needed, as the session follows', async () => {
    const repo = await begun();
    repo.git('checkout', '-qb', 'aside', repo.git('rev-parse', 'HEAD'));
    expect(await repo.run('status')).toMatchObject({ goal: 'Tidy the sum' });
  });

  test('with the same goal on looser terms waits for a person', async () => {
    const repo = await begun('--acceptance', 'It sums');
    await repo.run('start', '--goal', 'Tidy the sum', '--kind', 'maintenance', '--replace');
    expect((await repo.fast()).violations[0]).toMatchObject({
      rule_id: 'policy.loosened',
      needs_approval: true,
      evidence: expect.stringContaining('drop "It sums"'),
    });
    await repo.run('start', ...TERMS, '--acceptance', 'It sums', '--replace');
    expect(rules(await repo.fast())).toEqual([]);
  });
});
