import type { Baseline, TreeId } from './repository.ts';

/** What has happened since the user's last prompt. */
export interface Round {
  /** When that prompt came. */
  at?: number;
  /** The working tree at that prompt, if it was seen. */
  tree?: TreeId;
  /** The working tree when the agent last verified anything. */
  verifiedTree?: TreeId;
  /** The working tree when it started a verification in the background. */
  verifyingTree?: TreeId;
  /** How often a stop was held, by a digest of the findings. */
  holds: Record<string, number>;
  /** The watchers that have had the model go on. */
  injected: string[];
}

/** What the hooks remember of one conversation in one worktree. It holds no text of the conversation. */
export interface Conversation {
  /** The host's name, a colon, and its id for the conversation. */
  key: string;
  firstSeen?: number;
  lastSeen: number;
  ended?: boolean;
  editedAt?: number;
  /** Its last event was a stop. */
  idle?: boolean;
  /** Files that changed between its turns, and that it has not edited since. */
  usersFiles?: string[];
  /** When it was last seen to be about to run a command that opens or changes a session. */
  declaringAt?: number;
  /** Where its present work began, if a hook saw that. */
  opening?: { baseline: Baseline; at: number };
  /** The working tree at its last event, and a quick sign by which to know it again. */
  tree?: { id: TreeId; sign: string };
  round: Round;
  /** The findings that the agent was told of, and that may still hold. */
  told: string[];
  /** Its last check left commands running. */
  awaiting?: boolean;
  /** The hook processes that have taken on an edit or a finding, and have not answered yet. */
  answering?: number[];
  /** Things that are said once, by name. */
  said: string[];
  /** When the cooldown ends, for each situation that a watcher raised. */
  raised: Record<string, number>;
  /** What waits for its next event. */
  outbox: { context?: string; notice?: string }[];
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
