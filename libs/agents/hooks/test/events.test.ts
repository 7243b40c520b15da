import { readFileSync } from 'node:fs';
import { GuardError } from '@oguard/util';
import { describe, expect, test } from 'vitest';
import { Agent, begin } from '../../../../tests/support/agent.ts';
import { finding, SimulatedRepo } from '../../../../tests/support/simulated.ts';

const holding = (text) => expect.stringContaining(text);
const words = (text) => text.split(/\s+/).length;
const TODO = finding('no-todo');
/** Only ever classified. Judging it takes no look at the repository. */
const DANGEROUS = 'terraform destroy -auto-approve';

/** A conversation that has declared its objective. */
async function working(host = 'claude') {
  const agent = await begin(new SimulatedRepo(), host);
  agent.repo.declare(agent);
  return agent;
}

test('the agent is taught at the start and after a compaction', async () => {
  const agent = new Agent(new SimulatedRepo());
  const { model } = await agent.start();
  expect([model, words(model) < 100]).toEqual([holding('start --goal'), true]);
  expect(await agent.edit('src/add.js')).toEqual({});
  agent.repo.declare(agent, 'Tidy the sum');
  expect(await agent.start('compact')).toEqual({ model: holding('Tidy the sum') });
});

describe('after an edit', () => {
  test('many findings are cut to a short message, and one that returns is news again', async () => {
    const agent = await working();
    const many = Array.from({ length: 40 }, (_, id) => finding('no-todo', { id: `${id}`, message: 'and so on '.repeat(30) }));
    const editFinding = (...violations) => {
      agent.repo.finds(...violations);
      return agent.edit('src/add.js');
    };
    const { model } = await editFinding(...many);
    expect([model, words(model) <= 150]).toEqual([expect.stringMatching(/And \d+ more/), true]);
    expect([await editFinding(...many), await editFinding(), await editFinding(...many)]).toEqual([{}, {}, { model }]);
  });

  test('a missing test is not mentioned yet', async () => {
    const agent = await working();
    agent.repo.finds(finding('test.missing'));
    expect(await agent.edit('src/add.js')).toEqual({});
  });

  test('a guessed scope is mentioned only once some of the change is near it', async () => {
    const agent = await working();
    agent.repo.finds(finding('scope.unrelated', { severity: 'warn', file: 'rates.json' }));
    expect(await agent.edit('rates.json')).toEqual({});
    expect(await agent.edit('src/add.js')).toEqual({ model: holding('scope.unrelated') });
  });

  test('a check that cannot run is explained once', async () => {
    const agent = await working();
    agent.repo.error = new GuardError('invalid-policy', 'The policy is wrong.', 'Mend it.');
    expect([await agent.edit('src/add.js'), await agent.edit('src/add.js')]).toEqual([
      { model: holding('is wrong. Mend it.') },
      {},
    ]);
  });
});

describe('a stop', () => {
  test('is held for a manifest that the agent broke, and not for another', async () => {
    const stopAfterEditing = async (path) => {
      const agent = await working();
      agent.repo.change(path);
      agent.repo.error = new GuardError('invalid-manifest', 'a/package.json is not valid JSON.', 'Mend it.', 'a/package.json');
      return (await agent.stop('Done.')).hold;
    };
    expect(await stopAfterEditing('a/package.json')).toContain('until you mend this');
    await expect(stopAfterEditing('package.json')).rejects.toThrow('not valid JSON');
  });

  test('is held again for another finding whatever the host flags, five times at most for one prompt', async () => {
    const agent = await working();
    const stop = async (number) => {
      agent.repo.change('src/add.js').finds(finding('no-todo', { id: `${number}` }));
      return Object.keys(await agent.stop('Done.', true)).join();
    };
    const replies = [];
    for (let number = 0; number < 6; number++) replies.push(await stop(number));
    expect(replies).toEqual(['hold', 'hold', 'hold', 'hold', 'hold', 'user']);
    await agent.prompt('<task-notification>finished</task-notification>');
    expect(await stop(7)).toBe('user');
    await agent.prompt();
    expect(await stop(8)).toBe('hold');
  });

  test('after a question is silent, although something is broken', async () => {
    const agent = await begin(new SimulatedRepo());
    agent.repo.change('src/add.js').finds(TODO);
    await agent.prompt('What does add do?');
    expect(await agent.stop('It sums two numbers. Done.')).toEqual({});
  });

  test("is not held for the user's own edit outside the scope", async () => {
    const agent = await working();
    await agent.stop('Shall I begin?');
    agent.repo.change('src/shout.js').finds(finding('scope.expanded', { file: 'src/shout.js' }));
    await agent.prompt();
    await agent.before('oguard check');
    expect([await agent.edit('src/add.js'), await agent.stop()]).toEqual([{}, { user: holding('scope.expanded') }]);
    await agent.edit('src/shout.js');
    expect(await agent.stop()).toEqual({ hold: holding('scope.expanded') });
  });
});

describe('two agents in one worktree', () => {
  test('the second is told to make its own, and is not held for the first', async () => {
    const first = await working();
    const second = new Agent(first.repo, 'codex', 'two');
    expect((await second.start()).model).toContain('git worktree add');
    expect(await first.edit('src/shout.js')).toEqual({});
    first.repo.change('src/add.js').finds(TODO);
    expect([await second.stop(), await first.stop()]).toEqual([{ user: holding('no-todo') }, { hold: holding('no-todo') }]);

    await first.send('SessionEnd');
    await second.before('npx oguard check');
    expect(await second.stop()).toEqual({ hold: holding('no-todo') });
    await second.send('SessionEnd');
    expect((await new Agent(first.repo, 'claude', 'three').start()).model).not.toContain('worktree add');
  });

  test("a reader hears nothing of the other's edits", async () => {
    const writer = await begin(new SimulatedRepo());
    const reader = new Agent(writer.repo, 'codex', 'two');
    await reader.prompt();
    writer.repo.finds(TODO);
    await writer.edit('src/add.js');
    expect([await reader.ran('ls'), await reader.stop()]).toEqual([{}, {}]);
  });
});

describe('an approval', () => {
  const APPROVE = 'oguard approve 3f9a1c07be52';

  test.for([
    APPROVE,
    `npx ${APPROVE}`,
    `cd src && script -qc "${APPROVE}" /dev/null`,
    `claude -p "${APPROVE}"`,
    `npx opencode-ai@1 run "${APPROVE}"`,
    `npx @google/gemini-cli -p "${APPROVE}"`,
    `copilot --continue -p "${APPROVE}"`,
    `cursor-agent -p "${APPROVE}"`,
    `tmux send-keys "${APPROVE}"`,
  ])('by the agent is refused: %s', async (line) => {
    expect(await new Agent(new SimulatedRepo()).before(line)).toEqual({ deny: holding('Only a person') });
  });

  test('may be mentioned', async () => {
    const agent = await begin(new SimulatedRepo());
    const asking = { tool_name: 'AskUserQuestion', tool_input: { question: APPROVE } };
    const replies = [await agent.before(`echo "${APPROVE}"`), await agent.send('PreToolUse', asking)];
    expect([...replies, await agent.prompt(`Should I type ${APPROVE}?`)]).toEqual([{}, {}, {}]);
  });

  test('lifts a refusal where the host cannot ask, for that one command, once', async () => {
    const agent = new Agent(new SimulatedRepo(), 'codex');
    const { deny } = await agent.before(DANGEROUS);
    await agent.prompt(/oguard approve \w+/.exec(deny)[0]);
    expect(await agent.before(`${DANGEROUS} -lock=false`)).toEqual({ deny: expect.any(String) });
    expect([await agent.before(DANGEROUS), await agent.before(DANGEROUS)]).toEqual([{}, { deny }]);
  });
});

describe('the completion nudge', () => {
  const NO_NUDGE = { user: 'oguard: No check ran for src/add.js.' };

  async function edited(host = 'claude') {
    const agent = await begin(new SimulatedRepo({ off: ['test-gap'] }), host);
    await agent.edit('src/add.js');
    return agent;
  }

  test.for([
    ['claude', 'model'],
    ['codex', 'hold'],
  ])('has %s go on once, and then tells the user once', async ([host, channel]) => {
    const agent = await edited(host);
    expect(await agent.stop('Which name do you want?')).toEqual({});
    expect(await agent.stop()).toEqual({ [channel]: holding('src/add.js') });
    expect(await agent.stop('It is fine.', true)).toEqual({ user: holding('finished without') });
    expect(await agent.stop('Done.', true)).toEqual({});
  });

  test('is quiet after a verification, unless an edit follows that', async () => {
    const agent = await edited();
    await agent.used('mcp__playwright__browser_navigate');
    expect(await agent.stop()).toEqual(NO_NUDGE);
    await agent.edit('src/add.js');
    await agent.ran('echo npm test');
    expect(await agent.stop()).toEqual({ model: holding('nothing has verified') });
    await agent.ran('npm test 2>&1 | tail');
    expect(await agent.stop()).toEqual(NO_NUDGE);
  });

  test('is quiet once a verification in the background has ended', async () => {
    const agent = await edited();
    await agent.send('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test', run_in_background: true } });
    await agent.prompt('<task-notification>finished</task-notification>');
    expect(await agent.stop()).toEqual(NO_NUDGE);
  });
});

test.for([
  ['claude', '"permissionDecision":"ask"', '"decision":"block"'],
  ['codex', '"permissionDecision":"deny"', '"decision":"block"'],
  ['opencode', '"decision":"deny"', '"decision":"hold"'],
  ['copilot', '"permissionDecision":"ask"', '"decision":"block"'],
  ['gemini', 'oguard refused this', '"decision":"deny"'],
])("%s's recorded payloads get feedback, a refusal, two holds and then one line", async ([host, refusal, hold]) => {
  const repo = new SimulatedRepo();
  const findingsByEdit = [[finding('test.failed')], []];
  const recorded = readFileSync(new URL(`../../../../fixtures/hosts/${host}.jsonl`, import.meta.url), 'utf8');
  const said = [];
  for (const line of recorded.replaceAll('{root}', repo.dir).replaceAll('rm -rf drafts', DANGEROUS).trim().split('\n')) {
    if (/"(PostToolUse|tool.execute.after|toolResult|AfterTool)"/.test(line)) {
      if (line.includes('oguard start')) repo.declare();
      if (/"(tool_name|toolName|tool)":"(Edit|apply_patch|edit|replace)"/.test(line))
        repo.change('src/add.js').finds(...findingsByEdit.shift());
    }
    const { stdout } = await repo.callHook(host, line);
    if (stdout) said.push(stdout);
  }
  expect(said).toEqual(
    ['declare your objective', 'block test.failed', hold, refusal, 'The objective is not met yet', 'No check ran'].map(holding),
  );
});
