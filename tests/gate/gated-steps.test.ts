import { expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';

/** It stands for the tests, and passes while the sum is right. */
const TESTS = 'grep -qF + src/add.js';
const RESETTING = { 'db:reset': 'rm -f dev.db', test: `npm run db:reset && ${TESTS}` };

/** An app with one edit, and an ignored database in the test's own scratch repository. */
const app = (scripts, files = {}, tools = []) =>
  SteadyRepo.of(
    {
      '.gitignore': 'node_modules\ndist\n.nx\n*.db\n',
      'package.json': { name: 'app', type: 'module', scripts },
      'src/add.js': 'export const add = (a, b) => a + b;\n',
      'test/add.test.js': `import assert from 'node:assert';\nimport test from 'node:test';\nimport { add } from '../src/add.js';\ntest('adds', () => assert.equal(add(1, 2), 3));\n`,
      ...files,
    },
    tools,
  )
    .write({ 'dev.db': 'rows' })
    .edit('src/add.js', 'a + b', 'b + a');

const waiting = (verdict) => verdict.violations.filter((each) => each.rule_id === 'check.unknown' && each.needs_approval);

test('a destructive step waits for a person, once for its text', async () => {
  const repo = app(RESETTING);
  expect(waiting(await repo.fast())).toHaveLength(1);
  const held = await repo.final();
  expect([rules(held), held.next, repo.has('dev.db')]).toEqual([['block check.unknown'], 'ask_human', true]);
  const [{ id, message, next_action }] = held.violations;
  expect(message).toContain('dev.db (ignored)');
  expect(next_action).toContain(`oguard approve ${id}`);

  await repo.atTerminal('approve', id);
  expect([rules(await repo.final()), repo.has('dev.db')]).toEqual([[], false]);

  repo.commit().write({ 'dev.db': 'rows', 'other.db': 'rows' }).edit('package.json', 'rm -f dev.db', 'rm -f dev.db other.db');
  const [changed] = waiting(await repo.final());
  expect([changed.id === id, repo.has('other.db')]).toEqual([false, true]);
  expect([waiting(await repo.final('--approved', changed.id)), repo.has('other.db')]).toEqual([[], false]);
});

test('an edit hook does not run it either', async () => {
  const repo = app(RESETTING);
  expect((await new Agent(repo).used('Edit')).model).toContain('waits for a person');
  expect(repo.has('dev.db')).toBe(true);
});

test('the person is shown the line and all the harm of a long step, and what their answer did', async () => {
  const repo = app({ test: 'rm -f a b c d e f g h i j k l dev.db && node --test' });
  const agent = new Agent(repo);
  await agent.used('Edit');
  const { user } = await agent.stop('Stopping.');
  expect(user).toMatch(/package\.json:5 .*dev\.db \(ignored\)\. To allow it/);
  const id = /approve (\w+)/.exec(user)[1];
  expect((await agent.prompt(`oguard approve ${id}`)).user).toContain(`${id} is approved. It was shown as:`);
  expect((await agent.prompt(`oguard revoke ${id}`)).user).toContain('is taken back, so it is open again');
});

test('a step is judged again when there comes to be something to lose', async () => {
  const repo = app({ ...RESETTING, pretest: 'rm -rf dist' }).write({ 'dev.db': null, 'dist/old.js': '' });
  expect([rules(await repo.final()), repo.has('dist')]).toEqual([[], false]);
  repo.write({ 'dev.db': 'rows' }).edit('src/add.js', 'b + a', 'b + a + 0');
  expect([waiting(await repo.final()).length, repo.has('dev.db')]).toEqual([1, true]);
});

test('CI runs a step that the base branch has, and no other', async () => {
  const repo = app({ test: 'sh test.sh' }, { 'test.sh': `rm -f dev.db\n${TESTS}\n` });
  const ci = { env: { CI: 'true' } };
  expect([waiting(await repo.final(ci)).length, repo.has('dev.db')]).toEqual([1, true]);
  expect([rules(await repo.final('--base', 'main', ci)), repo.has('dev.db')]).toEqual([[], false]);
  repo.write({ 'other.db': 'rows' }).edit('test.sh', 'dev.db', 'other.db');
  expect([waiting(await repo.final('--base', 'main', ci)).length, repo.has('other.db')]).toEqual([1, true]);
});

test('a CI service needs no --base to run a step of the branch that the change goes into', async () => {
  const repo = app({ test: 'sh test.sh' }, { 'test.sh': `rm -f dev.db\n${TESTS}\n` });
  const ci = { env: { CI: 'true', GITHUB_ACTIONS: 'true', GITHUB_BASE_REF: 'main' } };
  repo.git('checkout', '-qb', 'topic');
  expect(rules(await repo.commit().final('--commit', 'HEAD', ci))).toEqual([]);
  repo.write({ 'other.db': 'rows' }).edit('test.sh', 'dev.db', 'other.db').commit().edit('src/add.js', 'b + a', 'a + b');
  expect([waiting(await repo.final(ci)).length, repo.has('other.db')]).toEqual([1, true]);
});

test('an agent cannot get a step that waits run by calling the guard as CI', async () => {
  const agent = new Agent(app(RESETTING));
  const asCi = 'CI=true npx oguard check --base main';
  expect((await agent.before(asCi)).deny).toBeUndefined();
  await agent.repo.fast();
  expect((await agent.before(asCi)).deny).toContain('waits for the user');
  expect((await agent.before('CI=true npx oguard check')).deny).toBeUndefined();
});

test('--approved for a step is stored when a person gives it, and can be taken back', async () => {
  const repo = app(RESETTING);
  const [{ id }] = waiting(await repo.fast());
  await repo.fast('--approved', id);
  expect(waiting(await repo.write({ 'dev.db': 'rows' }).fast())).toHaveLength(1);
  await repo.atTerminal('check', '--approved', id);
  expect(waiting(await repo.write({ 'dev.db': 'rows' }).fast())).toEqual([]);
  await repo.atTerminal('revoke', id);
  repo.write({ 'dev.db': 'rows' }).edit('src/add.js', 'b + a', 'b + a + 0');
  expect([waiting(await repo.fast()).length, repo.has('dev.db')]).toEqual([1, true]);
});

test('a destructive script that the change took out is not run on the baseline either', async () => {
  const repo = app({ test: 'sh test.sh' });
  repo.write({ 'test.sh': `rm -f '${repo.dir}/dev.db'\n${TESTS}\n` }).commit();
  repo.write({ 'test.sh': `${TESTS}\n` }).edit('src/add.js', 'b + a', 'b - a');
  expect(rules(await repo.final())).toContain('block test.failed');
  expect(repo.has('dev.db')).toBe(true);
});

test('a runtime input of an Nx target waits too', async () => {
  const nx = { targetDefaults: { test: { inputs: ['default', { runtime: 'rm -f dev.db' }] } } };
  const repo = app({ test: 'node --test' }, { 'nx.json': nx, 'project.json': { name: 'app' } }, ['nx']);
  expect([waiting(await repo.final()).length, repo.has('dev.db')]).toEqual([1, true]);
});

test('while a step waits for a person, the agent is asked before it runs that step through `npm test`', async () => {
  const repo = app({ ...RESETTING, build: 'node --check src/add.js' });
  const agent = new Agent(repo);
  const [{ id }] = waiting(await repo.fast());
  expect(JSON.stringify(await agent.before('npm test'))).toMatch(/ask.*dev\.db/);
  expect(JSON.stringify(await agent.before('npm run build'))).not.toContain('ask');
  await repo.atTerminal('approve', id);
  expect(JSON.stringify(await agent.before('npm test'))).not.toContain('ask');
});
