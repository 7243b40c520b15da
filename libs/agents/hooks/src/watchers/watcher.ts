import type { EventType, HookEvent, TestGap } from '@oguard/model';

/** Before a tool runs: ask the user first, or refuse. */
export class Gate {
  private constructor(
    readonly decision: 'ask' | 'deny',
    readonly reason: string,
  ) {}

  static ask(reason: string): Gate {
    return new Gate('ask', reason);
  }

  static deny(reason: string): Gate {
    return new Gate('deny', reason);
  }
}

/** Tell the model. At a stop that makes the turn go on, which one watcher may do once for a prompt. */
export class Inject {
  constructor(
    readonly text: string,
    readonly situation = '',
  ) {}
}

/** Have the watcher's `homework` done in the background. */
export class Prepare {
  constructor(readonly situation = '') {}
}

/** Tell the user. `action` is what `oguard act` then has the agent do. */
export class Notify {
  constructor(
    readonly text: string,
    readonly situation = '',
    readonly action?: { label: string; prompt: string },
  ) {}
}

export type Action = Gate | Inject | Prepare | Notify;

export interface Invocation {
  program: string;
  args: string[];
}

/** What a watcher may know. Each answer is worked out when it is asked for. */
export interface WatcherState {
  /** The simple commands in the event's shell text, without their wrappers. */
  commands(): Invocation[];
  /** What that shell text would destroy, if anything. */
  danger(): string | undefined;
  /** The files that changed since the user's last prompt. */
  changedInRound(): string[];
  /** The files that changed since the session or the conversation began. */
  changedInTask(): string[];
  /** The same for equal working trees. */
  tree(): string;
  /** The agent stops, and says that its work is done. */
  claimsDone(): boolean;
  /** Something verified the tree as it is now. */
  isVerified(): boolean;
  /** This watcher has had the model go on since the last prompt. */
  hasInjected(): boolean;
}

/** What homework may find out, at the cost of reading the repository. */
export interface Study {
  testGaps(): Promise<TestGap[]>;
}

export interface Watcher {
  /** Its name in `stats` and in the policy's `watchers`. */
  readonly id: string;
  readonly on: readonly EventType[];
  /** A gate runs before anything else, and needs no stored state. Only a gate can stop a tool. */
  readonly lane: 'gate' | 'observer';
  /** One kind of action is not repeated for one situation within this time. */
  readonly cooldownSeconds: number;
  evaluate(event: HookEvent, state: WatcherState): Action | undefined;
  /** For a watcher that returns `Prepare`. Undefined swallows the reminder. */
  homework?(study: Study): Promise<Notify | undefined>;
}
