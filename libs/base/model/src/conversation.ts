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
  /** When the user last asked for something. It is earlier than `at` if the host began the round, as for a timer. */
  readonly askedAt?: number;
  /** The working tree at that prompt, if it was seen. */
  readonly tree?: TreeId;
  /** The user edited between the agent's last stop and that prompt. */
  readonly followsEdits?: boolean;
  /** The working tree when the agent last verified anything. */
  readonly verifiedTree?: TreeId;
  /** The working tree when it started a verification in the background. */
  readonly verifyingTree?: TreeId;
  /** How often a stop was held, by a digest of the findings. */
  readonly holds: Readonly<Record<string, number>>;
  /** The watchers that have had the model go on. */
  readonly injected: readonly string[];
  /** The sessions that were closed, and that the user has not been told of. */
  readonly closed?: readonly string[];
}

/** Where a piece of work began. */
export interface Opening {
  readonly baseline: Baseline;
  readonly at: number;
  /** The files that this conversation has edited since, and those that other conversations have. */
  readonly ownFiles?: readonly string[];
  readonly othersFiles?: readonly string[];
}

/** Changes from before the present work that still need a look: the user's edits, or what the agent left broken. */
export interface Earlier extends Opening {
  /** The topics of the blocks there that are the agent's. */
  readonly owed: readonly string[] | 'all';
  /** Set once the user has been told of those. They hold the agent again only if it edits one of these files. */
  readonly leftFiles?: readonly string[];
}

/** A stop at which the work was over, whether or not it went well. */
export interface WorkEnd extends Opening {
  /** The files of the work, if the agent left it broken. */
  readonly leftFiles: readonly string[];
}

/** The agent asked something, waits for its background work, or was cut short by the user's next prompt. */
export type Pause = 'asks' | 'waits' | 'interrupted';

/** Which work a hook asks about: the objective's, the agent's present work with no objective, or that and what came before. */
export type Work = 'objective' | 'present' | 'earlier';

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
  /** Files that the user or another agent changed, and that it has not edited since. */
  readonly usersFiles?: readonly string[];
  /** When such a change was last seen. */
  readonly usersEditAt?: number;
  /** When it was last seen to be about to run a command that opens or changes a session. */
  readonly declaringAt?: number;
  /** When it last went on with an open objective. */
  readonly resumedAt?: number;
  /** Where its present work began, if a hook saw that. */
  readonly opening?: Opening;
  readonly earlier?: Earlier;
  /** The topics of the blocks that it caused, as far as checks have shown. */
  readonly owed?: readonly string[];
  /** Set by a stop that ended the work. The next prompt begins new work from there. */
  readonly workEnd?: WorkEnd;
  /** Why its work is still to be judged, though a turn has ended. */
  readonly paused?: Pause;
  /** Its new tests that it was told fail as they should. */
  readonly failingTests?: readonly string[];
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
