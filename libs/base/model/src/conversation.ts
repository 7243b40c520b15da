import type { Baseline, TreeId } from './trees.ts';

/** A working tree, and a quick sign from `git status` by which to know it again. */
export interface SeenTree {
  id: TreeId;
  sign: string;
}

/** `context` is for the model, and `notice` for the user. */
export interface Message {
  context?: string;
  notice?: string;
}

/** What has happened since the user's last prompt. */
export interface Round {
  /** When that prompt came. */
  readonly at?: number;
  /** The working tree at that prompt, if it was seen. */
  readonly tree?: TreeId;
  /** The working tree when the agent last verified anything. */
  readonly verifiedTree?: TreeId;
  /** The working tree when it started a verification in the background. */
  readonly verifyingTree?: TreeId;
  /** How often a stop was held, by a digest of the findings. */
  readonly holds: Readonly<Record<string, number>>;
  /** The watchers that have had the model go on. */
  readonly injected: readonly string[];
}

/**
 * What the hooks remember of one conversation in one worktree. It holds no text of the conversation, and changes only
 * through the state machine in guard/conversation.
 */
export interface Conversation {
  /** The host's name, a colon, and its id for the conversation. */
  readonly key: string;
  readonly firstSeen?: number;
  readonly lastSeen: number;
  readonly ended?: boolean;
  readonly editedAt?: number;
  /** Its last event was a stop. */
  readonly idle?: boolean;
  /** Files that changed between its turns, and that it has not edited since. */
  readonly usersFiles?: readonly string[];
  /** When it was last seen to be about to run a command that opens or changes a session. */
  readonly declaringAt?: number;
  /** Where its present work began, if a hook saw that. */
  readonly opening?: { baseline: Baseline; at: number };
  /** The working tree at its last event. */
  readonly tree?: SeenTree;
  readonly round: Round;
  /** The findings that the agent was told of, and that may still hold. */
  readonly told: readonly string[];
  /** Its last check left commands running. */
  readonly awaiting?: boolean;
  /** The hook processes that have taken on an edit or a finding, and have not answered yet. */
  readonly answering?: readonly number[];
  /** Things that are said once, by name. */
  readonly said: readonly string[];
  /** When the cooldown ends, for each situation that a watcher raised. */
  readonly raised: Readonly<Record<string, number>>;
  /** What waits for its next event. */
  readonly outbox: readonly Message[];
}

/** Changed code that no test reaches. */
export interface TestGap {
  file: string;
  symbols: string[];
  /** Nothing but the names of things differs. */
  renamed: boolean;
  /** Of the other source files around it: how many there are, and how many some test reaches. */
  neighbours: { all: number; tested: number };
}
