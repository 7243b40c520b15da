// With no objective, a stop is held for what the agent broke, and for nothing else.
import { describe, expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { RUNS_NOTHING } from '../support/cases.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { FAULT, HARMLESS, nodeTest, SINGLE } from '../support/sources.ts';
import { talkIn } from '../support/talk.ts';

const holding = (text) => expect.stringContaining(text);
const NO_HOMEWORK = 'watchers: { test-gap: "off" }\n';
const app = () => SteadyRepo.of({ ...SINGLE, '.oguard/policy.yaml': `version: 1\n${NO_HOMEWORK}` });
const TIDY = ['src/shout.js', 'text.to', 'String(text).to'];

/** A `TODO` is a block that is found with no command run. */
const todos = () =>
  SteadyRepo.of({
    ...SINGLE,
    '.oguard/policy.yaml': `${RUNS_NOTHING}forbid:\n  - { id: no-todo, pattern: TODO }\nwatchers: { test-gap: "off", unvalidated-completion: "off" }\n`,
  });
const TODO = ['src/add.js', 'export', '// TODO\nexport'];

test('an agent that breaks a test is held until it mends it, and its new test is credited', async () => {
  const agent = await talkIn(app(), 'opencode');
  agent.repo.edit(...FAULT);
  expect(await agent.stop()).toEqual({ hold: expect.stringMatching(/test\.failed src\/add\.test\.js[^]*cannot be done/) });
  agent.repo.edit(FAULT[0], FAULT[2], 'Number(a) + Number(b)').write({
    'src/text.test.js': nodeTest("import { add } from './add.js';", { 'adds text': "assert.equal(add('2', '3'), 5)" }),
  });
  expect(await agent.stop()).toEqual({
    user: 'oguard: Nothing broke, and src/text.test.js::adds text fails on the baseline and passes now. Passed: 2 test runs.',
  });
  await agent.prompt('What does it do?');
  agent.repo.launches();
  expect([await agent.stop('It adds. Done.'), agent.repo.launches()]).toEqual([{}, []]);
});

test('what the user broke is reported and never held, even where the agent then works', async () => {
  const agent = await begin(app());
  await agent.stop('Hello.');
  agent.repo.edit(...FAULT);
  await agent.prompt();
  agent.repo.edit(...TIDY);
  expect(await agent.stop()).toEqual({ user: expect.stringMatching(/not the agent's:\n- block test\.failed src\/add\.test/) });
  await agent.prompt();
  const { model } = await agent.edit('src/add.js', 'return', 'a = Number(a);\n  return');
  expect(model).toContain('Your edit did not cause this');
  expect(await agent.stop()).toEqual({ user: expect.stringMatching(/Not verified[^]*adds/) });
});

test("what the agent left broken at a question still holds it after the user's own edits", async () => {
  const agent = await begin(todos(), 'codex');
  agent.repo.edit(...TODO);
  expect(await agent.stop('Should the limit be 10 or 100?')).toEqual({ user: expect.stringMatching(/your answer[^]*no-todo/) });
  agent.repo.append('src/shout.js', '// TODO\n');
  await agent.prompt('10');
  const { hold } = await agent.stop();
  expect([hold, hold]).toEqual([holding('src/add.js'), expect.not.stringContaining('src/shout.js')]);
  expect((await agent.stop('This cannot be done, as the parser is missing.')).user).toMatch(/no pass:\n.*src\/add\.js[^]*shout/);

  await agent.prompt();
  agent.repo.write({ 'README.md': 'Words.\n' });
  expect(await agent.stop()).toEqual({ user: expect.stringMatching(/earlier turn:\n.*src\/add\.js/) });
  expect(JSON.parse(agent.repo.read('.oguard/state/verdict.json')).status).toBe('block');
  await agent.prompt();
  agent.repo.edit(...HARMLESS);
  expect(await agent.stop()).toEqual({ hold: holding('no-todo') });
});

describe('git commands in a turn', () => {
  /** The branch `other` has a fault of somebody else's. */
  async function withOtherBranch() {
    const repo = todos();
    repo.git('checkout', '-qb', 'other');
    repo.append('src/shout.js', '// TODO\n').commit().git('checkout', '-q', 'main');
    return begin(repo);
  }
  const heldFiles = async (agent) => (await agent.stop()).hold?.match(/src\/\w+\.js(?=:)/g);

  test('a switch is no change, and a commit after it is', async () => {
    const agent = await withOtherBranch();
    agent.repo.git('checkout', '-q', 'other');
    expect(await agent.stop('Switched.')).toEqual({});
    await agent.prompt();
    agent.repo.git('checkout', '-q', 'main');
    agent.repo.edit(...TODO).commit();
    expect(await heldFiles(agent)).toEqual(['src/add.js']);
  });

  test.for(['rebase', 'merge'])('a %s hides no commit of the agent, and blames it for no other', async (command) => {
    const agent = await withOtherBranch();
    agent.repo.edit(...TODO).commit();
    agent.repo.git('-c', 'user.name=a', '-c', 'user.email=a@example.com', command, '-q', 'other');
    expect(await heldFiles(agent)).toEqual(['src/add.js']);
  });

  test("stashing the user's new test weakens nothing", async () => {
    const repo = todos().append('src/add.test.js', "test('adds zero', () => assert.equal(add(0, 0), 0));\n");
    const agent = await begin(repo);
    repo.git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'stash', '-q');
    expect(await agent.stop()).toEqual({});
  });
});

test('no objective is a way round it: not one that is abandoned, nor one that starts from the broken files', async () => {
  const agent = await begin(todos(), 'claude', '--kind', 'refactor');
  agent.repo.edit(...TODO);
  await agent.repo.run('finish', '--abandon');
  expect(await agent.stop('I gave up.')).toEqual({ hold: holding('no-todo') });
  await agent.repo.run('start', '--goal', 'Another', '--kind', 'maintenance', '--baseline', 'worktree');
  expect(await agent.repo.run('finish')).toMatchObject({ state: 'finished' });
  expect(await agent.stop()).toEqual({ hold: holding('no-todo') });
});

test('the exception that a hold names can be asked for with no session, and the approval lets the agent go', async () => {
  const agent = await begin(todos());
  agent.repo.edit(...TODO);
  expect((await agent.stop()).hold).toMatch(/cli\.cjs'? except no-todo/);
  const { id } = await agent.repo.run('except', 'no-todo', '--scope', 'src/add.js', '--reason', 'It is for later');
  expect(await agent.stop()).toEqual({ user: holding(`oguard approve ${id}`) });
  await agent.prompt(`oguard approve ${id}`);
  expect(await agent.stop()).toEqual({ user: expect.not.stringContaining('no-todo') });
});

test('a deleted test holds once, and then waits for the user', async () => {
  const agent = await begin(todos());
  agent.repo.write({ 'src/add.test.js': null });
  expect([await agent.stop(), await agent.stop()]).toEqual([
    { hold: holding('test.weakened') },
    { user: holding('oguard approve') },
  ]);
});

test('an uncommitted test may be taken back with its code, and not alone', async () => {
  const feature = {
    'src/half.js': 'export const half = (n) => n / 2;\n',
    'src/half.test.js': nodeTest("import { half } from './half.js';", { halves: 'assert.equal(half(4), 2)' }),
  };
  const agent = await begin(todos().write(feature));
  agent.repo.write({ 'src/half.test.js': null }).edit('src/half.js', '/ 2', '/ 3');
  expect(await agent.stop()).toEqual({ hold: holding('test.weakened') });
  await agent.prompt('Remove all that');
  agent.repo.write({ 'src/half.js': null });
  expect(await agent.stop()).not.toHaveProperty('hold');
});

test('a weakening holds, though the objective under which it was made is abandoned', async () => {
  const agent = await begin(todos(), 'claude', '--kind', 'refactor');
  agent.repo.edit('src/add.test.js', 'test("', 'test.skip("');
  await agent.repo.run('finish', '--abandon');
  expect(await agent.stop()).toEqual({ hold: holding('test.weakened') });
});

test('a task is not called proven once the agent has broken the code after its own `finish`', async () => {
  const agent = await begin(todos(), 'claude', '--kind', 'maintenance');
  await agent.repo.edit(...TIDY).run('finish');
  agent.repo.edit(...TODO);
  expect(await agent.stop('Which name do you want?')).toEqual({ user: expect.stringMatching(/^.*later edits[^]*no-todo/) });
});

test('of two agents that edit one worktree, each answers for its own files', async () => {
  const first = await begin(todos());
  const second = await begin(first.repo, 'codex');
  await first.edit(...TODO);
  expect(await second.edit(...TIDY)).toEqual({});
  expect([(await second.stop()).hold, (await first.stop()).hold]).toEqual([undefined, holding('no-todo')]);
});
