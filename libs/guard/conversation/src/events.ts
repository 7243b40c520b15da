// All that can happen to a conversation. machine.ts says what each event does.
import type { Baseline, Message, Pause, SeenTree, Session, TreeId } from '@oguard/model';

export type ConversationEvent =
  // From its start to its end.
  /** `baseline` is given if the tree is known to be as the conversation found it. */
  | { type: 'started'; tree: SeenTree; baseline: Baseline | undefined }
  | { type: 'compacted' }
  /** `usersEdits` changed since the agent's last event. `baseline` is the tree, if there are any or no work has begun yet. */
  | { type: 'prompted'; tree: SeenTree; usersEdits: string[]; baseline?: Baseline; answersGuard: boolean; sentByHost: boolean }
  /** A hook ran, and has nothing else to note. */
  | { type: 'seen' }
  /** The agent is about to run a command that opens or changes a session. */
  | { type: 'declaring' }
  /** The agent goes on with the open objective. */
  | { type: 'objective.resumed' }
  /** Its session was proven and closed, so its next task begins at this baseline. */
  | { type: 'task.finished'; session: Pick<Session, 'id' | 'baseline' | 'startedAt'>; baseline: Baseline }
  /** Its session was abandoned or replaced. */
  | { type: 'task.dropped'; session: string }
  | { type: 'ended' }

  // Edits and their checks.
  /** `isOwn` is false if another conversation made the change. */
  | { type: 'tree.changed'; tree: SeenTree; isOwn: boolean; files: string[] }
  /** Another conversation edited these files. */
  | { type: 'others.edited'; files: string[] }
  /** `owed` are the agent's blocks. `isPartial`: some checks gave no result yet. `isRunning`: they are still under way. */
  | { type: 'check.done'; findings: string[]; owed?: string[]; isPartial: boolean; isRunning: boolean }
  /** How the tests that were written for the objective stand. */
  | { type: 'tests.seen'; failing: string[]; passing: string[] }
  | { type: 'check.failed' }
  | { type: 'verification.started'; tree: TreeId }
  | { type: 'verification.done'; tree: TreeId }

  // Stops.
  /** A stop in another worktree brings this one's round up to the prompt of that time. */
  | { type: 'round.joined'; at: number; askedAt?: number }
  | { type: 'stop.checked'; tree: SeenTree; isVerified: boolean; owed: string[]; paused: Pause | undefined }
  /** With `once`, the same findings hold one stop only. */
  | { type: 'hold.wanted'; findings: string[]; once?: boolean }
  /** The stop ends the work. `leftFiles` are its files, if it was left broken. */
  | { type: 'work.ended'; baseline: Baseline; leftFiles: string[] }

  // What is said.
  /** Something that is said only once in a conversation. */
  | { type: 'remark.wanted'; name: string }
  | { type: 'watcher.raised'; watcher: string; situation: string; cooldownMs: number; continuesTurn: boolean }
  /** The user has been told of the sessions that were closed. */
  | { type: 'closings.told' }
  | { type: 'message.queued'; message: Message }
  | { type: 'outbox.emptied' }

  // Hook processes. One notes an edit as seen, or a finding as told, before it answers, and the host may kill it in between.
  | { type: 'hook.answered' }
  | { type: 'hooks.died'; pids: number[] };

export type EventOf<T extends ConversationEvent['type']> = Extract<ConversationEvent, { type: T }>;
