// All that can happen to a conversation. machine.ts says what each event does.
import type { Baseline, Message, SeenTree, TreeId } from '@oguard/model';

export type ConversationEvent =
  // From its start to its end.
  /** `baseline` is given if the tree is known to be as the conversation found it. */
  | { type: 'started'; tree: SeenTree; baseline: Baseline | undefined }
  | { type: 'compacted' }
  /** `usersEdits` are the files that changed while the agent was idle. */
  | { type: 'prompted'; tree: SeenTree; usersEdits: string[]; answersGuard: boolean; sentByHost: boolean }
  /** A hook ran, and has nothing else to note. */
  | { type: 'seen' }
  /** The agent is about to run a command that opens or changes a session. */
  | { type: 'declaring' }
  /** `oguard finish` closed its session, so its next task begins at this baseline. */
  | { type: 'task.finished'; baseline: Baseline }
  | { type: 'ended' }

  // Edits and their checks.
  /** `isOwn` is false if another conversation made the change. */
  | { type: 'tree.changed'; tree: SeenTree; isOwn: boolean; files: string[] }
  /** `isPartial`: some checks gave no result yet. `isRunning`: they are still under way. */
  | { type: 'check.done'; findings: string[]; isPartial: boolean; isRunning: boolean }
  | { type: 'check.failed' }
  | { type: 'verification.started'; tree: TreeId }
  | { type: 'verification.done'; tree: TreeId }

  // Stops.
  /** A stop in another worktree brings this one's round up to the prompt of that time. */
  | { type: 'round.joined'; at: number }
  | { type: 'stop.checked'; tree: SeenTree; isVerified: boolean }
  | { type: 'hold.wanted'; findings: string[] }

  // What is said.
  /** Something that is said only once in a conversation. */
  | { type: 'remark.wanted'; name: string }
  | { type: 'watcher.raised'; watcher: string; situation: string; cooldownMs: number; continuesTurn: boolean }
  | { type: 'message.queued'; message: Message }
  | { type: 'outbox.emptied' }

  // Hook processes. One notes an edit as seen, or a finding as told, before it answers, and the host may kill it in between.
  | { type: 'hook.answered' }
  | { type: 'hooks.died'; pids: number[] };
