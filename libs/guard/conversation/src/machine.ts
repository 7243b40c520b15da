// The conversation's state machine: from a state and an event to the next state, and to what must be said.
//
//              any hook             a stop
//     unseen ───────────▶ working ─────────▶ idle ──┐
//                         │  ▲  ▲                   │ any other hook
//                 'ended' ▼  │  └───────────────────┘
//                        ended
//
// Each prompt of the user's begins a round, which bounds how often the agent is held or nudged.
import type { Conversation, Message, Round } from '@oguard/model';
import { digest, unique } from '@oguard/util';
import type { ConversationEvent } from './events.ts';

export interface Occasion {
  now: number;
  /** The hook call that reports the event. Absent for a command or for background work, which show no activity of the agent. */
  hook?: { pid: number; atStop: boolean };
}

export interface Step {
  state: Conversation;
  /** The caller is to go ahead with what the event calls for: a check, a hold, a remark or a watcher's action. */
  isDue?: boolean;
  /** The findings that the agent has not been told of. */
  news?: string[];
  /** What was taken from the outbox. */
  messages?: Message[];
  /** The hook must report `hook.answered` once it has answered the host. */
  owesAnswer?: boolean;
}

type EventOf<T extends ConversationEvent['type']> = Extract<ConversationEvent, { type: T }>;

/** A host may set no limit on holds, or lose count, so the guard counts them itself. */
const MOST_HOLDS = { sameFindings: 2, oneRound: 5 };
const MOST_LISTED = 1000;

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
      return set({ tree: event.tree, opening: state.opening ?? (event.baseline && { baseline: event.baseline, at: now }) });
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
    case 'task.finished':
      return set({ opening: { baseline: event.baseline, at: now } });

    case 'tree.changed':
      return treeChanged(state, event, occasion);
    case 'check.done':
      return checkDone(state, event, occasion);
    case 'check.failed':
      return set({ awaiting: false });
    case 'verification.started':
      return { state: withRound(state, { verifyingTree: event.tree }) };
    case 'verification.done':
      return { state: withRound(state, { verifiedTree: event.tree }) };

    case 'round.joined':
      return { state: (state.round.at ?? 0) < event.at ? withRound(state, { at: event.at, holds: {}, injected: [] }) : state };
    case 'stop.checked':
      return set({ tree: event.tree, round: event.isVerified ? { ...state.round, verifiedTree: event.tree.id } : state.round });
    case 'hold.wanted':
      return holdWanted(state, event);

    case 'remark.wanted':
      return state.said.includes(event.name) ? { state } : { ...set({ said: [...state.said, event.name] }), isDue: true };
    case 'watcher.raised':
      return watcherRaised(state, event, now);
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

function prompted(state: Conversation, { tree, usersEdits, answersGuard, sentByHost }: EventOf<'prompted'>, now: number): Step {
  const interruptsTurn = sentByHost && !state.idle && state.round.at !== undefined;
  // An answer to the guard belongs to the round that asked for it.
  const round = answersGuard || interruptsTurn ? state.round : { at: now, tree: tree.id, holds: {}, injected: [] };
  const usersFiles = unique([...(state.usersFiles ?? []), ...usersEdits]).slice(0, MOST_LISTED);
  return { state: { ...state, tree, round, usersFiles } };
}

/** Of hooks that run side by side, only the first finds that the tree is new, and checks it. */
function treeChanged(state: Conversation, { tree, isOwn, files }: EventOf<'tree.changed'>, occasion: Occasion): Step {
  if (!isOwn || tree.id === state.tree?.id) return { state: { ...state, tree } };
  const usersFiles = (state.usersFiles ?? []).filter((path) => !files.includes(path));
  return { ...owingAnswer({ ...state, tree, usersFiles, editedAt: occasion.now }, occasion), isDue: true };
}

/** A finding that went away is news again if it comes back. A partial check does not show that one went away. */
function checkDone(state: Conversation, { findings, isPartial, isRunning }: EventOf<'check.done'>, occasion: Occasion): Step {
  const news = findings.filter((finding) => !state.told.includes(finding));
  const told = unique([...findings, ...(isPartial ? state.told : [])]).slice(0, MOST_LISTED);
  const next = { ...state, told, awaiting: isRunning };
  return news.length > 0 && !occasion.hook?.atStop ? { ...owingAnswer(next, occasion), news } : { state: next, news };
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

function holdWanted(state: Conversation, { findings }: EventOf<'hold.wanted'>): Step {
  const { holds } = state.round;
  const key = digest(findings.toSorted());
  const forTheseFindings = holds[key] ?? 0;
  const inThisRound = Object.values(holds).reduce((sum, count) => sum + count, 0);
  if (forTheseFindings >= MOST_HOLDS.sameFindings || inThisRound >= MOST_HOLDS.oneRound) return { state };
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
