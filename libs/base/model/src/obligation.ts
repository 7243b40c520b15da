import type { TreeId } from './repository.ts';

export type Literal = string | number | boolean | null;

export type Predicate =
  | { predicate: 'exit_code'; equals: number }
  | { predicate: 'tool_succeeded'; equals?: boolean }
  | { predicate: 'output_contains' | 'output_lacks'; text: string }
  | { predicate: 'tests_passed_at_least'; count: number }
  | { predicate: 'json_field_equals'; pointer: string; equals: Literal };

/** A check that an agent promises, with how its result is to be judged. */
export interface Directive {
  version: 1;
  kind: 'test' | 'build' | 'typecheck' | 'lint' | 'browser' | 'inspection' | 'other';
  claim: string;
  /** For `edit` and `read`, `command` may name the file. */
  evidence: { tool: string; command?: string };
  accept: Predicate[];
  expected?: string;
  blocking: 'completion' | 'none';
  confidence?: 'high' | 'medium' | 'low';
}

export interface Obligation {
  /** From the directive alone, so that hearing it twice makes one, and every host gives the same. */
  id: string;
  /** A `heuristic` one was guessed from prose, and never blocks. */
  source: 'directive' | 'heuristic';
  directive: Directive;
  /** Words that any run of the promised command has in its text. */
  words?: string[];
  promisedAt: number;
  /** It was heard at the very moment that it was made, and not read afterwards. */
  timely?: boolean;
  /** Its place among the calls that the history shows. */
  position: number;
  cleared?: { at: number; call?: string | undefined; tree: TreeId; outputDigest?: string };
  deferred?: { at: number; reason: string };
}

export interface Diagnostic {
  code: string;
  /** The id of the obligation, or of the directive that did not become one. */
  subject: string;
  message: string;
  count: number;
  firstSeen: number;
  lastSeen: number;
  resolved?: { at: number; summary: string } | undefined;
}

/** What no marker has told is absent. */
export type Who = Partial<Record<'provider' | 'surface' | 'model' | 'effort', string | undefined>>;

/** How far a history file has been read, and a check of the bytes up to there. */
export interface Cursor {
  path: string;
  offset: number;
  check: string;
}

/** One conversation's entry in its host's ledger. It holds summaries and digests, and no text of the conversation. */
export interface LedgerEntry {
  version: 1;
  host: string;
  session: string;
  firstSeen: number;
  lastSeen: number;
  endedAt?: number | undefined;
  seenFromStart: boolean;
  who: Who;
  overrides: Who;
  cursor?: Cursor | undefined;
  /** The latest calls that the history shows, with their places. */
  calls: [id: string, position: number][];
  position: number;
  obligations: Obligation[];
  diagnostics: Diagnostic[];
}

export type ObligationMode = 'off' | 'report' | 'enforce';

export interface Receipt {
  status: 'clear' | 'conditional' | 'blocked';
  mode: ObligationMode;
  coverage: 'full' | 'reduced' | 'none';
  limitations: string[];
  blockers: { claim: string; reason: string; next_action: string; id: string }[];
  deferred: number;
  digest: string;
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
  find(root: string): { path: string; session: string }[];
  read(record: Record<string, unknown>): HistoryRecord;
}
