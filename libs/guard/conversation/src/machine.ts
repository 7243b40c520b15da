// The conversation's state machine: from a state and an event to the next state, and to what must be said.
//
//              any hook             a stop
//     unseen ───────────▶ working ─────────▶ idle ──┐
//                         │  ▲  ▲                   │ any other hook
//                 'ended' ▼  │  └───────────────────┘
//                        ended
//
// Each prompt of the user's begins a round, which bounds how often the agent is held or nudged. work.ts follows which changes are
// the agent's.
import type { Conversation, Message, Round } from '@oguard/model';
import { digest, unique } from '@oguard/util';
import type { ConversationEvent, EventOf } from './events.ts';
import { afterFinish, afterOthersEdit, afterOwnEdit, afterPrompt, someOf } from './work.ts';

export interface Occasion {
  now: number;
  /** The hook call that reports the event. Absent for a command or for background work, which show no activity of the agent. */
  hook?: { pid: number; atStop: boolean };
}

export interface Step {
  state: Conversation;
  /** The caller is to go ahead with what the event calls for: a check, a hold, a remark or a watcher's action. */
  isDue?: boolean;
  /** The findings, or the tests, that the agent has not been told of. */
  news?: string[];
  /** What was taken from the outbox. */
  messages?: Message[];
  /** The hook must report `hook.answered` once it has answered the host. */
  owesAnswer?: boolean;
}

/** A host may set no limit on holds, or lose count, so the guard counts them itself. */
const MOST_HOLDS = { sameFindings: 2, oneRound: 5 };

export function advance(before: Conversation, event: ConversationEvent, occasion: Occasion): Step {
  const step = transition(before, event, occasion);
  const { now, hook } = occasion;
  if (!hook) return step;
  const activity = { firstSeen: before.firstSeen ?? now, lastSeen: now, idle: hook.atStop, ended: event.type === 'ended' };
  return { ...step, state: { ...step.state, ...activity } };
}

function transition(state: Conversation, event: ConversationEvent, occasion: Occasion): Step {
  const { now, hook } = occasion;
  const set = (changes: Partial<Conversation>): Step => ({ state: { ...state, ...changes } });
  switch (event.type) {
    case 'started':
      // One that resumes keeps its last tree, so that the next prompt shows what the user changed meanwhile.
      return set({
        tree: state.tree ?? event.tree,
        opening: state.opening ?? (event.baseline && { baseline: event.baseline, at: now }),
      });
    case 'compacted':
      // The agent may have forgotten what it was told. The tree is not noted, as its last edit may be unchecked.
      return set({ told: [] });
    case 'prompted':
      return prompted(state, event, now);
    case 'seen':
    case 'ended':
      return { state };
    case 'declaring':
      return set({ declaringAt: now });
    case 'objective.resumed':
      return set({ resumedAt: now });
    case 'task.finished':
      return { state: withClosed(afterFinish(state, event, now), event.session.id) };
    case 'task.dropped':
      return { state: withClosed(state, event.session) };

    case 'tree.changed':
      return treeChanged(state, event, occasion);
    case 'others.edited':
      return { state: afterOthersEdit(state, event.files, now) };
    case 'tests.seen':
      return testsSeen(state, event);
    case 'check.done':
      return checkDone(state, event, occasion);
    case 'check.failed':
      return set({ awaiting: false });
    case 'verification.started':
      return { state: withRound(state, { verifyingTree: event.tree }) };
    case 'verification.done':
      return { state: withRound(state, { verifiedTree: event.tree }) };

    case 'round.joined':
      return roundJoined(state, event);
    case 'stop.checked':
      return stopChecked(state, event);
    case 'work.ended':
      return set({ workEnd: { baseline: event.baseline, at: now, leftFiles: someOf(event.leftFiles) } });
    case 'hold.wanted':
      return holdWanted(state, event);

    case 'remark.wanted':
      return state.said.includes(event.name) ? { state } : { ...set({ said: [...state.said, event.name] }), isDue: true };
    case 'watcher.raised':
      return watcherRaised(state, event, now);
    case 'closings.told':
      return { state: withRound(state, { closed: [] }) };
    case 'message.queued':
      return set({ outbox: [...state.outbox, event.message] });
    case 'outbox.emptied':
      return outboxEmptied(state, occasion);

    case 'hook.answered':
      return set({ answering: state.answering?.filter((pid) => pid !== hook?.pid) });
    case 'hooks.died':
      return hooksDied(state, event);
  }
}

const withRound = (state: Conversation, changes: Partial<Round>): Conversation => ({
  ...state,
  round: { ...state.round, ...changes },
});

const withClosed = (state: Conversation, session: string): Conversation =>
  withRound(state, { closed: someOf(state.round.closed, [session]) });

function prompted(state: Conversation, event: EventOf<'prompted'>, now: number): Step {
  const { tree, answersGuard, sentByHost } = event;
  const interruptsTurn = sentByHost && !state.idle && state.round.at !== undefined;
  // An answer to the guard belongs to the round that asked for it.
  const goesOn = answersGuard || interruptsTurn;
  const askedAt = sentByHost ? state.round.askedAt : now;
  const followsEdits = event.usersEdits.length > 0 && (state.idle === true || state.workEnd !== undefined);
  const round = goesOn ? state.round : { at: now, askedAt, tree: tree.id, followsEdits, holds: {}, injected: [] };
  const paused = !goesOn && isAmidWork(state) ? 'interrupted' : state.paused;
  return { state: { ...afterPrompt(goesOn ? { ...state, workEnd: undefined } : state, event, now), tree, round, paused } };
}

/** It has edited in this round, and has not stopped. */
const isAmidWork = ({ idle, editedAt = 0, round, workEnd, paused }: Conversation): boolean =>
  !idle && !workEnd && paused !== 'waits' && round.at !== undefined && editedAt >= round.at;

function roundJoined(state: Conversation, { at, askedAt }: EventOf<'round.joined'>): Step {
  return { state: (state.round.at ?? 0) < at ? withRound(state, { at, askedAt, holds: {}, injected: [] }) : state };
}

function stopChecked(state: Conversation, { tree, isVerified, owed, paused }: EventOf<'stop.checked'>): Step {
  const next = { ...state, tree, owed: someOf(owed), paused, workEnd: undefined };
  return { state: isVerified ? withRound(next, { verifiedTree: tree.id }) : next };
}

/** Of hooks that run side by side, only the first finds that the tree is new, and checks it. */
function treeChanged(state: Conversation, { tree, isOwn, files }: EventOf<'tree.changed'>, occasion: Occasion): Step {
  if (!isOwn || tree.id === state.tree?.id) return { state: { ...state, tree } };
  return { ...owingAnswer({ ...afterOwnEdit(state, files), tree, editedAt: occasion.now }, occasion), isDue: true };
}

/** A finding that went away is news again if it comes back. A partial check does not show that one went away. */
function checkDone(state: Conversation, event: EventOf<'check.done'>, occasion: Occasion): Step {
  const { findings, owed = [], isPartial, isRunning } = event;
  const news = findings.filter((finding) => !state.told.includes(finding));
  const told = someOf(findings, isPartial ? state.told : []);
  const next = { ...state, told, owed: someOf(owed, state.owed), awaiting: isRunning };
  return news.length > 0 && !occasion.hook?.atStop ? { ...owingAnswer(next, occasion), news } : { state: next, news };
}

/** A test is news when it first fails, and again when it then passes. */
function testsSeen(state: Conversation, { failing, passing }: EventOf<'tests.seen'>): Step {
  const before = state.failingTests ?? [];
  const news = [...failing.filter((test) => !before.includes(test)), ...passing.filter((test) => before.includes(test))];
  const failingTests = someOf(failing, before).filter((test) => !passing.includes(test));
  return { state: { ...state, failingTests }, news };
}

function owingAnswer(state: Conversation, { hook }: Occasion): Step {
  if (!hook) return { state };
  return { state: { ...state, answering: unique([...(state.answering ?? []), hook.pid]) }, owesAnswer: true };
}

/** Only one later hook checks again, so that a check which always outlasts the host's limit does not slow every tool call. */
function hooksDied(state: Conversation, { pids }: EventOf<'hooks.died'>): Step {
  const before = state.answering ?? [];
  const answering = before.filter((pid) => !pids.includes(pid));
  return answering.length === before.length ? { state } : { state: { ...state, answering, told: [] }, isDue: true };
}

function holdWanted(state: Conversation, { findings, once }: EventOf<'hold.wanted'>): Step {
  const { holds } = state.round;
  const key = digest(findings.toSorted());
  const forTheseFindings = holds[key] ?? 0;
  const inThisRound = Object.values(holds).reduce((sum, count) => sum + count, 0);
  if (forTheseFindings >= (once ? 1 : MOST_HOLDS.sameFindings) || inThisRound >= MOST_HOLDS.oneRound) return { state };
  return { state: withRound(state, { holds: { ...holds, [key]: forTheseFindings + 1 } }), isDue: true };
}

/** A watcher makes the turn go on once in a round at most, and does not raise one situation again during its cooldown. */
function watcherRaised(state: Conversation, event: EventOf<'watcher.raised'>, now: number): Step {
  const { watcher, situation, cooldownMs, continuesTurn } = event;
  const { injected } = state.round;
  if (continuesTurn && injected.includes(watcher)) return { state };
  const cooling = Object.fromEntries(Object.entries(state.raised).filter(([, until]) => until > now));
  const key = `${watcher} ${situation}`;
  if (key in cooling) return { state: { ...state, raised: cooling } };
  const next = { ...state, raised: { ...cooling, [key]: now + cooldownMs } };
  return { state: continuesTurn ? withRound(next, { injected: [...injected, watcher] }) : next, isDue: true };
}

/** Words for the model would make a stopping turn go on, so they wait for a later event. */
function outboxEmptied(state: Conversation, { hook }: Occasion): Step {
  const waits = ({ context }: Message): boolean => hook?.atStop === true && context !== undefined;
  return { state: { ...state, outbox: state.outbox.filter(waits) }, messages: state.outbox.filter((each) => !waits(each)) };
}
