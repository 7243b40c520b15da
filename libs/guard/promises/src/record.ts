// What is kept of one conversation's promises.
import type { TreeId, Who } from '@oguard/model';

export interface ConversationRef {
  host: string;
  /** The host's own id for it. */
  conversationId: string;
}

/** The conversation's key in the store's other tables and in the hooks' logs. */
export const keyOf = ({ host, conversationId }: ConversationRef): string => `${host}:${conversationId}`;

type Literal = string | number | boolean | null;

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

/** A promise that the guard has accepted, and what became of it. */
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

interface Diagnostic {
  code: string;
  /** The id of the obligation, or of the directive that did not become one. */
  subject: string;
  message: string;
  count: number;
  firstSeen: number;
  lastSeen: number;
  resolved?: { at: number; summary: string } | undefined;
}

/** How far a history file has been read, and a check of the bytes up to there. */
export interface Cursor {
  path: string;
  offset: number;
  check: string;
}

/** One conversation's promises. It holds summaries and digests, and no text of the conversation. */
export interface PromiseRecord extends ConversationRef {
  version: 1;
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

export const blankRecord = ({ host, conversationId }: ConversationRef, now: number): PromiseRecord => ({
  version: 1,
  host,
  conversationId,
  firstSeen: now,
  lastSeen: now,
  seenFromStart: false,
  who: {},
  overrides: {},
  calls: [],
  position: 0,
  obligations: [],
  diagnostics: [],
});
