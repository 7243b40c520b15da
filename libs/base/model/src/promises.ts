// What hosts and verdicts share with guard/promises.

/** What no marker has told is absent. */
export type Who = Partial<Record<'provider' | 'surface' | 'model' | 'effort', string | undefined>>;

export type ObligationMode = 'off' | 'report' | 'enforce';

export interface Receipt {
  status: 'clear' | 'conditional' | 'blocked';
  mode: ObligationMode;
  coverage: 'full' | 'reduced' | 'none';
  limitations: string[];
  blockers: { claim: string; reason: string; next_action: string; id: string }[];
  deferred: number;
  digest: string;
  /** The agent made a promise, or tried to. */
  promised?: true;
}

/** What a host says that a tool did. With neither an exit code nor `succeeded`, the outcome is unknown. */
export interface ToolResult {
  exitCode?: number | undefined;
  succeeded?: boolean | undefined;
  output: string;
  /** Some of the output is missing. */
  partial?: boolean;
}

/** All that is taken from one record of a history file. */
export interface HistoryRecord {
  /** Text that the assistant showed to the user. */
  text?: string | undefined;
  calls?: string[];
  who?: Who;
}

/** The port for a host's history files. */
export interface History {
  /** The files of conversations that began in a worktree. */
  find(root: string): { path: string; conversationId: string }[];
  read(record: Record<string, unknown>): HistoryRecord;
}
