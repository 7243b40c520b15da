import { whoOf } from '@oguard/hosts';
import { readRecord } from '@oguard/promises';
import { expect, test, vi } from 'vitest';
import { finding, SimulatedRepo } from '../../../../tests/support/simulated.ts';
import { fenced, HOSTS, talkIn } from '../../../../tests/support/talk.ts';

test('PRD-ACC-105: one scenario gives equal receipts and replies on every host', async () => {
  const storyOn = async (host) => {
    const talk = await talkIn(new SimulatedRepo({ mode: 'enforce' }), host);
    await talk.shell('npm test');
    await talk.say(fenced());
    // A masked exit status, and none at all.
    await talk.shell('npm test | tail -n 8');
    await talk.shell('npm test', { exit: null, output: '3 passed' });
    await talk.shell('npm test', { exit: 1 });
    const story = [await talk.stop(), await talk.receipt()];
    await talk.shell('npm test');
    return [...story, await talk.stop(), await talk.receipt()];
  };
  const onClaude = await storyOn('claude');
  expect(onClaude).toEqual([
    { hold: expect.stringContaining('The tests pass') },
    expect.objectContaining({ status: 'blocked', mode: 'enforce', coverage: 'full' }),
    {},
    expect.objectContaining({ status: 'clear', blockers: [], limitations: [], deferred: 0 }),
  ]);
  for (const host of HOSTS.slice(1)) expect([host, await storyOn(host)]).toEqual([host, onClaude]);
});

test("a replay, a background start and another conversation's result leave a promise open", async () => {
  const repo = new SimulatedRepo();
  const [talk, other] = [await talkIn(repo), await talkIn(repo, 'claude', 'two')];
  await talk.shell('npm test', { call: 'early' });
  talk.say(fenced());
  await talk.shell('npm test', { call: 'early' });
  await talk.shell('npm test', { run_in_background: true });
  await other.shell('npm test');
  expect([await talk.receipt(), await other.receipt()]).toMatchObject([{ status: 'blocked' }, { status: 'clear' }]);
});

test('by default the user is told and the agent is not held; off, nothing is kept', async () => {
  const [reporting, off] = await Promise.all(['report', 'off'].map((mode) => talkIn(new SimulatedRepo({ mode }))));
  expect(await reporting.stop(fenced())).toEqual({ user: expect.stringContaining('The tests pass') });
  expect(await off.stop(fenced())).toEqual({});
  expect(await off.receipt()).toMatchObject({ status: 'conditional', mode: 'off', obligations: [] });
});

test('a wrong directive is explained to the agent once, and holds nothing', async () => {
  const talk = await talkIn(new SimulatedRepo({ mode: 'enforce' }));
  talk.say(fenced({ blocking: 'always' }));
  expect([await talk.shell('ls'), await talk.shell('ls'), await talk.stop("I'll run the tests.")]).toEqual([
    { model: expect.stringContaining('completion, none') },
    {},
    {},
  ]);
});

test('an earlier promise holds no stop after a question, and holds one after an edit', async () => {
  const talk = await talkIn(new SimulatedRepo({ mode: 'enforce' }));
  const held = { hold: expect.stringContaining('The tests pass') };
  expect(await talk.stop(fenced())).toEqual(held);
  await talk.prompt('Why?');
  expect(await talk.stop()).toEqual({});
  talk.repo.declare(talk).change('src/add.js').finds(finding('no-todo'));
  expect(await talk.stop()).toEqual({ hold: expect.stringMatching(/no-todo[^]*The tests pass/) });
});

test('PRD-ACC-110: who was working comes from markers and overrides, and is never guessed', async () => {
  const repo = new SimulatedRepo();
  const who = async (talk) => {
    await talk.shell('ls');
    return whoOf(readRecord(repo.store, { host: talk.host, conversationId: talk.id }));
  };
  const desktop = await talkIn(repo, 'codex', 'desktop', { originator: 'Codex Desktop' });
  desktop.record(...['low', 'high'].map((effort) => ({ type: 'turn_context', payload: { model: 'gpt-x', effort } })));
  expect(await who(desktop)).toMatchObject({ name: 'Codex Desktop', model: 'gpt-x', effort: 'high' });
  expect(await who(await talkIn(repo, 'codex', 'tui'))).toMatchObject({ name: 'Codex CLI', model: 'unknown', effort: 'unknown' });
  expect(await who(await talkIn(repo, 'codex', 'foreign', { originator: 'claude-desktop' }))).toMatchObject({
    surface: 'unknown',
  });

  const opencode = await talkIn(repo, 'opencode');
  await opencode.say('Hello', { model: 'scripted', variant: 'max' });
  expect(await who(opencode)).toMatchObject({ provider: 'opencode', model: 'scripted', effort: 'max' });

  const claude = await talkIn(repo);
  claude.say('Hello', { entrypoint: 'claude-desktop', effort: 'medium' });
  expect(await who(claude)).toMatchObject({ name: 'Claude Desktop', model: 'claude-x', effort: 'medium' });
  vi.stubEnv('OGUARD_SURFACE', 'CLI');
  vi.stubEnv('OGUARD_MODEL', 'mine');
  expect(await who(claude)).toMatchObject({ name: 'Claude CLI', model: 'mine', effort: 'medium' });
});
