// An objective from its declaration to its end, with real tools.
import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { HARMLESS, manifest, nodeTest, SINGLE } from '../support/sources.ts';

const holding = (text) => expect.stringContaining(text);
const app = (files = {}) =>
  SteadyRepo.of({ ...SINGLE, '.oguard/policy.yaml': 'version: 1\nwatchers: { test-gap: "off" }\n', ...files });
const REGRESSION = {
  'src/text.test.js': nodeTest("import { add } from './add.js';", { 'adds text': "assert.equal(add('2', '3'), 5)" }),
};

test('a bugfix that starts with its test takes one command, few words and no hold, and ends in one line', async () => {
  const agent = await begin(app(), 'claude', '--kind', 'bugfix');
  agent.repo.write(REGRESSION);
  expect(await agent.used('Write')).toEqual({ model: 'oguard: "adds text" reproduces the bug.' });
  expect(await agent.edit('src/add.js', 'a + b', 'Number(a) + Number(b)')).toEqual({ model: 'oguard: "adds text" passes now.' });
  expect(await agent.stop()).toEqual({
    user: 'oguard: The bugfix is proven: src/text.test.js::adds text fails on the baseline and passes now. Passed: 2 test runs.',
  });
  expect([(await agent.repo.run('status')).session, await agent.stop(), await agent.prompt()]).toEqual([null, {}, {}]);
});

test('a cancelled feature holds nothing, and the next task replaces it with one command', async () => {
  const agent = await begin(app(), 'codex', '--kind', 'feature');
  agent.repo.write({ 'src/limit.js': 'export const limit = 10;\n' });
  expect(await agent.stop('I added the limit. Should it be 10 or 100?')).toEqual({});
  expect((await agent.repo.run('status')).last_verdict.status).toBe('block');

  expect(await agent.prompt('Forget that, and remove it')).toEqual({ model: holding('"The task" is open') });
  agent.repo.write({ 'src/limit.js': null, 'README.md': 'Words.\n' });
  expect(await agent.stop()).toEqual({ user: holding('"The task" is unfinished') });
  await agent.prompt();
  expect(await agent.repo.run('start', '--kind', 'refactor', '--goal', 'Tidy')).toMatchObject({ exit: 0 });
  agent.repo.edit(...HARMLESS);
  expect(await agent.stop()).toEqual({ user: 'oguard: The refactor is proven. Passed: 1 test run.' });
});

test("an objective is resumed by a check, and the warnings of the agent's own `finish` reach the user", async () => {
  const agent = await begin(app(), 'claude', '--kind', 'feature');
  await agent.stop('Which name do you want?');
  await agent.prompt();
  agent.repo.edit('src/add.js', '  return a + b', '  // eslint-disable-next-line\n  return Number(a) + Number(b)');
  await agent.repo.fast();
  expect(await agent.stop()).toEqual({ hold: holding('feature.nothing-new') });
  await agent.repo.write(REGRESSION).run('finish');
  expect(await agent.stop()).toEqual({ user: expect.stringMatching(/^oguard: The feature is proven[^]*suppression\.added/) });
});

test('a runner that was never installed holds nothing, and the user hears of it once', async () => {
  const repo = app({ 'package.json': manifest('single', { scripts: { test: 'jest' }, devDependencies: { jest: '30' } }) });
  const agent = await begin(repo, 'codex', '--kind', 'bugfix');
  repo.edit(...HARMLESS);
  expect(await agent.stop()).toEqual({ user: expect.stringMatching(/Not verified[^]*check\.unknown.*jest/) });
  await agent.prompt();
  repo.edit('src/shout.js', 'text.to', 'String(text).to');
  const { user, hold } = await agent.stop();
  expect([hold, user, user]).toEqual([undefined, holding('Not verified'), expect.not.stringContaining('check.unknown')]);
});
