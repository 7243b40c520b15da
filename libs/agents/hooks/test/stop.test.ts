import { describe, expect, test } from 'vitest';
import { finding, SimulatedRepo } from '../../../../tests/support/simulated.ts';
import { HOSTS, talkIn } from '../../../../tests/support/talk.ts';

const holding = (text) => expect.stringContaining(text);
const BROKEN = finding('test.failed');
const UNPROVEN = finding('feature.nothing-new');

async function afterChange(host, ...violations) {
  const agent = await talkIn(new SimulatedRepo(), host);
  agent.repo.change('src/add.js').finds(...violations);
  return agent;
}

const openSessions = ({ repo }) => repo.store.sessions.open().length;

describe.for(HOSTS)('on %s', (host) => {
  test('with no session, a stop is held twice for what the agent broke, and then the user is told', async () => {
    const agent = await afterChange(host, BROKEN);
    const held = { hold: expect.stringMatching(/test\.failed[^]*Next: Mend it[^]*cannot be done/) };
    expect([await agent.stop(), await agent.stop(), await agent.stop()]).toEqual([held, held, { user: holding('no pass') }]);
  });

  test('saying that it cannot be done tells the user, and closes nothing', async () => {
    const agent = await afterChange(host, BROKEN, UNPROVEN);
    agent.repo.declare(agent);
    expect(await agent.stop('Done. I could not get the test to pass.')).toHaveProperty('hold');
    expect(await agent.stop('This cannot be done: the service is gone.')).toEqual({
      user: expect.stringMatching(/cannot be done[^]*no pass[^]*test\.failed[^]*feature\.nothing-new/),
    });
    expect(openSessions(agent)).toBe(1);
  });

  test('an objective that the agent gives up is not proven, though nothing broke', async () => {
    const agent = await talkIn(new SimulatedRepo(), host);
    agent.repo.declare(agent).more = { checks: [{ kind: 'test', status: 'passed' }] };
    const told = { user: expect.stringMatching(/^oguard: The refactor "The task" is not proven(?![^]*is proven)/) };
    expect(await agent.stop('This cannot be done.')).toEqual(told);
    agent.repo.change('src/add.js');
    expect([await agent.stop('This cannot be done.'), openSessions(agent)]).toEqual([told, 1]);
  });

  test('a question is a pause, and a claim that a question follows is not', async () => {
    const agent = await afterChange(host, BROKEN, UNPROVEN);
    agent.repo.declare(agent);
    const { user, hold } = await agent.stop('I added the check. Should the limit be 10 or 100?');
    expect([hold, user, user]).toEqual([undefined, holding('test.failed'), expect.not.stringContaining('feature')]);
    expect(await agent.stop('Done. Which task is next?')).toHaveProperty('hold');
  });

  test('at a question, a test that was written first is not called broken', async () => {
    const agent = await afterChange(host, { ...BROKEN, progress: true });
    agent.repo.declare(agent);
    expect(await agent.stop('Is that the shape you want?')).toEqual({
      user: expect.stringMatching(/^oguard: New tests wait.*$/),
    });
  });

  test('a question closes no objective', async () => {
    const agent = await afterChange(host);
    agent.repo.declare(agent);
    expect([await agent.stop('Which name do you want?'), openSessions(agent)]).toEqual([{}, 1]);
  });

  test('what was broken at a question is judged at the next claim, though nothing changed since', async () => {
    const agent = await afterChange(host, BROKEN);
    await agent.stop('Which limit?');
    await agent.prompt('Why do you ask?');
    expect([await agent.stop('It decides the price.'), await agent.stop('Done.')]).toEqual([
      {},
      { hold: holding('test.failed') },
    ]);
  });

  test('what was broken at a wait is judged when the wait is over, whatever the agent then says', async () => {
    const agent = await afterChange(host, BROKEN);
    expect(await agent.stop('I am waiting for the build.')).toEqual({ user: holding('background work') });
    await agent.prompt('And now?');
    expect(await agent.stop('The build went through.')).toEqual({ hold: holding('test.failed') });
  });

  test('work that a prompt cut short is reported at the next stop, and judged at a claim', async () => {
    const agent = await talkIn(new SimulatedRepo().finds(BROKEN), host);
    await agent.edit('src/add.js');
    await agent.prompt('Wait, what are you doing?');
    expect(await agent.stop('Tidying the sum.')).toEqual({ user: expect.stringMatching(/interrupted[^]*test\.failed/) });
    await agent.prompt();
    expect([await agent.stop('It adds.'), await agent.stop('Done.')]).toEqual([{}, { hold: holding('test.failed') }]);
  });

  test('a later claim that changes nothing tells the user what is still broken', async () => {
    const agent = await afterChange(host, BROKEN);
    await agent.stop('This cannot be done.');
    await agent.prompt('Try again');
    expect(await agent.stop('Fixed.')).toEqual({ user: expect.stringMatching(/Still unresolved[^]*test\.failed/) });
  });

  test('what the user broke is told once, though the agent only talks', async () => {
    const agent = await talkIn(new SimulatedRepo(), host);
    await agent.stop('Hello.');
    const turn = async () => {
      agent.repo.change('src/add.js').finds(BROKEN);
      await agent.prompt();
      return agent.stop('It adds.');
    };
    expect([await turn(), await turn()]).toEqual([{ user: expect.stringMatching(/not the agent's[^]*test\.failed/) }, {}]);
  });

  test('an objective holds only in a turn that declared or resumed it, and the user hears once that it is unfinished', async () => {
    const agent = await afterChange(host, UNPROVEN);
    agent.repo.declare(agent, 'Add a limit');
    expect(await agent.stop()).toEqual({ hold: holding('objective is not met') });
    const turn = async () => {
      const atPrompt = await agent.prompt();
      // Cursor takes no context at a prompt.
      expect(host === 'cursor' ? await agent.used('Read') : atPrompt).toEqual({
        model: expect.stringMatching(/^oguard: .*"Add a limit".* check.*--replace.*$/),
      });
      agent.repo.change('style.css');
      return agent.stop();
    };
    expect([await turn(), await turn()]).toEqual([
      { user: holding('unfinished') },
      { user: expect.not.stringContaining('unfinished') },
    ]);
    await agent.prompt();
    await agent.before('npx oguard check');
    expect(await agent.stop()).toEqual({ hold: expect.stringMatching(/feature\.nothing-new[^]*finish --abandon/) });
  });

  test('a proven objective is closed, with one line for the user', async () => {
    const agent = await afterChange(host);
    agent.repo.declare(agent).more = { kind: 'bugfix', reproduction: { state: 'proven', evidence: 'It failed before' } };
    expect([await agent.stop(), openSessions(agent), await agent.stop()]).toEqual([
      { user: expect.stringMatching(/^oguard: The bugfix is proven: It failed before\..*$/) },
      0,
      {},
    ]);
  });

  test('why behaviour is unverified is told once', async () => {
    const agent = await afterChange(host);
    agent.repo.more = { not_checked: [{ id: 'behaviour', reason: 'There is no test runner.' }] };
    expect(await agent.stop()).toEqual({ user: holding('no test runner') });
    await agent.prompt();
    agent.repo.change('src/add.js');
    expect(await agent.stop()).toEqual({ user: 'oguard: No check ran for src/add.js. The change is not tested.' });
  });

  test('a test that was edited to fit the code earns no credit', async () => {
    const agent = await afterChange(host);
    agent.repo.more = {
      violations: [finding('test.expectation-changed', { severity: 'warn' })],
      checks: [{ kind: 'test', status: 'passed' }],
      reproduction: { state: 'proven', evidence: 'It failed before' },
    };
    expect(await agent.stop()).toEqual({ user: expect.stringMatching(/^oguard: Behaviour changed(?![^]*failed before)/) });
  });

  test('a cause that was there before holds nothing, and is told once', async () => {
    const agent = await afterChange(host, finding('check.unknown', { preexisting: true, message: 'mypy is not installed.' }));
    expect(await agent.stop()).toEqual({ user: holding('mypy is not installed') });
    await agent.prompt();
    agent.repo.change('src/add.js');
    expect(await agent.stop()).toEqual({ user: expect.stringMatching(/^oguard: Not verified\.(?![^]*mypy)/) });
  });

  test('a new test is progress when it fails and when it passes, each said once', async () => {
    const agent = await afterChange(host);
    agent.repo.declare(agent);
    const editWith = (state, ...violations) => {
      agent.repo.finds(...violations).more = { kind: 'bugfix', new_tests: [{ file: BROKEN.file, title: 'adds', state }] };
      return agent.edit('src/add.js');
    };
    const expected = { ...BROKEN, severity: 'warn', progress: true };
    expect(await editWith('failing', expected)).toEqual({ model: 'oguard: "adds" reproduces the bug.' });
    expect(await editWith('failing', expected)).toEqual({});
    expect([await editWith('passing'), await editWith('passing')]).toEqual([{ model: 'oguard: "adds" passes now.' }, {}]);
    expect(await editWith('failing', BROKEN)).toEqual({
      model: expect.stringMatching(/^oguard: New since.*\n- block test\.failed/),
    });
  });
});

test.for([
  ['a subagent', 'Done.', { type: 'subagent' }, 'user'],
  ['a build', 'I started the build.', { type: 'shell', command: 'npm run build' }, 'user'],
  ['a server that it waits for', 'Waiting for it to come up.', { type: 'shell', command: 'npm run dev' }, 'user'],
  ['a server', 'The button is blue.', { type: 'shell', command: 'npm run dev' }, 'hold'],
  ['a build, and a claim', 'Done.', { type: 'shell', command: 'npm run build' }, 'hold'],
  ['work that has ended', 'Waiting for the build.', { type: 'shell', status: 'completed' }, 'hold'],
])('a stop with %s in the background', async ([, text, task, channel]) => {
  const agent = await afterChange('claude', BROKEN);
  const background_tasks = [{ id: 'a', status: 'running', ...task }];
  expect(await agent.stop(text, false, { background_tasks })).toEqual({ [channel]: holding('test.failed') });
});

test("a timer's prompt keeps the objective that the user's prompt declared", async () => {
  const agent = await afterChange('claude', UNPROVEN);
  agent.repo.declare(agent);
  await agent.stop('I will check back.');
  expect(await agent.send('UserPromptSubmit', { prompt: 'Wake up', source: 'schedule_wakeup' })).toEqual({});
  expect(await agent.stop()).toHaveProperty('hold');
});

test("what the agent's background command broke is not the user's edit", async () => {
  const agent = await afterChange('claude');
  await agent.stop('The codemod runs.', false, { background_tasks: [{ id: 'a', type: 'shell', command: 'npm run codemod' }] });
  agent.repo.change('src/add.js').finds(BROKEN);
  await agent.prompt('<task-notification>finished</task-notification>');
  expect(await agent.stop('It went through.')).toEqual({ hold: holding('test.failed') });
});
