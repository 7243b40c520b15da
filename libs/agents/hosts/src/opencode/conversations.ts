// What the plugin has to remember between callbacks, since OpenCode's events carry little.
import { getOrInsert } from '@oguard/util';

interface ConversationNotes {
  /** Resolves once the hook has seen the conversation begin or resume. */
  begun?: Promise<void>;
  /** Resolves once the hook has heard the agent's latest text. */
  heard?: Promise<unknown>;
  who?: { model: string | undefined; variant: string };
  /** For the system prompt: what holds throughout, and what holds until the next prompt. */
  lastingContext?: string | undefined;
  promptContext?: string | undefined;
  /** A prompt that leaves these out loses the agent, the model and its effort. */
  settings: object;
  /** The agent's last message, and the one of its messages that last called a tool. */
  text: string;
  callsTools?: string;
  toolCalls: number;
  /** Its next idle moment is no stop: the user broke in, or the stop has been judged. */
  settled: boolean;
}

export class Conversations {
  private readonly conversations = new Map<string, ConversationNotes>();
  private readonly parents = new Map<string, string>();

  /** A subagent's session is part of its parent's conversation. */
  adopt(child: string, parent: string): void {
    this.parents.set(child, this.rootOf(parent));
  }

  rootOf(id: string): string {
    return this.parents.get(id) ?? id;
  }

  isChild(id: string): boolean {
    return this.parents.has(id);
  }

  of(id: string): ConversationNotes {
    return getOrInsert(this.conversations, id, () => ({ settings: {}, text: '', toolCalls: 0, settled: false }));
  }

  get begun(): string[] {
    return [...this.conversations].filter(([, { begun }]) => begun !== undefined).map(([id]) => id);
  }
}
