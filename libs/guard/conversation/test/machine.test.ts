import { expect, test } from 'vitest';
import { advance } from '../src/machine.ts';

const UNSEEN = { key: 'claude:one', lastSeen: 0, round: { holds: {}, injected: [] }, told: [], said: [], raised: {}, outbox: [] };
const TOOL = { hook: { pid: 7, atStop: false } };
const STOP = { hook: { pid: 7, atStop: true } };
const NO_HOOK = { hook: undefined };

const tree = (id) => ({ id, sign: id });
const prompted = (more = {}) => ({ type: 'prompted', tree: tree('a'), usersEdits: [], ...more });
const checked = (findings, isPartial = false) => ({ type: 'check.done', findings, isPartial, isRunning: isPartial });

function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** A function that gives one event after another to a conversation. States are frozen, so a change in place throws. */
function conversation() {
  let state = UNSEEN;
  return (event, occasion = {}) => {
    const step = advance(frozen(state), event, { now: 1000, ...TOOL, ...occasion });
    state = step.state;
    return step;
  };
}

test('hooks make a conversation working, idle or ended, and nothing else shows activity', () => {
  const send = conversation();
  expect(send({ type: 'seen' }).state).toMatchObject({ firstSeen: 1000, lastSeen: 1000, idle: false, ended: false });
  expect(send({ type: 'seen' }, { ...STOP, now: 2000 }).state).toMatchObject({ firstSeen: 1000, lastSeen: 2000, idle: true });
  const { state } = send({ type: 'task.finished', session: { id: 'one' }, baseline: 'b' }, { ...NO_HOOK, now: 3000 });
  expect(state).toMatchObject({ lastSeen: 2000, idle: true, opening: { baseline: 'b', at: 3000 } });
  expect(send({ type: 'ended' }).state).toMatchObject({ idle: false, ended: true });
  expect(send({ type: 'seen' }).state.ended).toBe(false);
});

test('a second start keeps the first opening', () => {
  const send = conversation();
  const openings = [undefined, 'first', 'second'].map((baseline) => send({ type: 'started', tree: tree('a'), baseline }));
  expect(openings.map(({ state }) => state.opening?.baseline)).toEqual([undefined, 'first', 'first']);
});

test.for([
  ['a request', {}, TOOL, 2000],
  ['an answer to the guard', { answersGuard: true }, STOP, 1000],
  ["the host's message during a turn", { sentByHost: true }, TOOL, 1000],
  ["the host's message after a stop", { sentByHost: true }, STOP, 2000],
])('%s: the round', ([, prompt, lastEvent, began]) => {
  const send = conversation();
  send(prompted());
  send({ type: 'seen' }, lastEvent);
  expect(send(prompted(prompt), { now: 2000 }).state.round.at).toBe(began);
});

test("a new tree is checked once, and another's edit never", () => {
  const send = conversation();
  const isDue = (id, isOwn) => send({ type: 'tree.changed', tree: tree(id), isOwn, files: [] }).isDue ?? false;
  expect([isDue('b', true), isDue('b', true), isDue('c', false), isDue('c', true)]).toEqual([true, false, false, false]);
});

test('a finding is news until it is told, and again after it went away or a compaction', () => {
  const send = conversation();
  const news = (...given) => send(checked(...given)).news;
  expect([news(['a']), news(['a', 'b']), news([], true), news(['a']), news(['b'])]).toEqual([['a'], ['b'], [], [], ['b']]);
  send({ type: 'compacted' });
  expect(news(['b'])).toEqual(['b']);
});

test('one hook makes up for another that died before it answered', () => {
  const send = conversation();
  const died = () => send({ type: 'hooks.died', pids: [7] }, { hook: { pid: 8, atStop: false } }).isDue ?? false;
  expect(send(checked(['a'])).owesAnswer).toBe(true);
  expect([died(), died(), send(checked(['a'])).news]).toEqual([true, false, ['a']]);
  send({ type: 'hook.answered' });
  expect(died()).toBe(false);
  expect(send(checked(['b']), STOP).owesAnswer).toBeUndefined();
});

test('the same findings hold twice in any order, and again in a later round', () => {
  const send = conversation();
  const holds = (...findings) => send({ type: 'hold.wanted', findings }, STOP).isDue ?? false;
  expect([holds('a', 'b'), holds('b', 'a'), holds('a', 'b')]).toEqual([true, true, false]);
  send({ type: 'round.joined', at: 500 });
  expect([holds('a', 'b'), holds('a', 'b')]).toEqual([true, true]);
  send({ type: 'round.joined', at: 500 });
  expect(holds('a', 'b')).toBe(false);
});

test('a cooldown holds back one situation, for its time', () => {
  const send = conversation();
  const at = (seconds, situation) =>
    send({ type: 'watcher.raised', watcher: 'one', situation, cooldownMs: 60_000 }, { now: 1000 * seconds }).isDue ?? false;
  expect([at(0, 'a'), at(59, 'a'), at(59, 'b'), at(60, 'a')]).toEqual([true, false, true, true]);
});

test('a watcher makes the turn go on once in a round', () => {
  const send = conversation();
  const goesOn = (situation) =>
    send({ type: 'watcher.raised', watcher: 'one', situation, cooldownMs: 0, continuesTurn: true }, STOP).isDue ?? false;
  expect([goesOn('a'), goesOn('b')]).toEqual([true, false]);
  send(prompted());
  expect(goesOn('b')).toBe(true);
});

test('a stop takes only notices from the outbox', () => {
  const send = conversation();
  for (const message of [{ context: 'For the model' }, { notice: 'For the user' }]) send({ type: 'message.queued', message });
  const taken = [STOP, TOOL, TOOL].map((occasion) => send({ type: 'outbox.emptied' }, occasion).messages);
  expect(taken).toEqual([[{ notice: 'For the user' }], [{ context: 'For the model' }], []]);
});
