// What the server and the process of one call say to each other.
import type { ErrorDocument } from '@oguard/model';
import type { Arguments, ToolName } from './inputs.ts';

export interface Call<Name extends ToolName = ToolName> {
  tool: Name;
  arguments: Arguments<Name>;
  /** The folder that the server was started for. */
  home: string;
  /** What the client calls itself. */
  client: string | undefined;
  /** The host's id for the conversation, which Codex sends with each call. */
  conversationId: string | undefined;
}

export interface Answer {
  document: object;
  text: string;
}

export type Outcome = { answer: Answer } | { failure: ErrorDocument };

/** Any number of the first kind, then one outcome. */
export type Message = { progress: string } | Outcome;
