// What happens in an agent program, in the same words for every host.
import type { ToolResult, Who } from './promises.ts';

/** The language of a command, where that is not POSIX shell. */
type Dialect = 'powershell';

export type ToolUse =
  | { kind: 'shell'; name: string; command: string; background?: boolean; dialect?: Dialect | undefined }
  /** `path` is that of a file which it wrote, from the event's folder. */
  | { kind: 'edit'; name: string; path?: string | undefined }
  /** `background`: a command that was started in the background has ended. `command` is shell text that only the gate reads. */
  | { kind: 'read' | 'other' | 'background'; name: string; path?: string | undefined; command?: string | undefined };

/** A subagent, a shell command, or a timer that will wake the agent. */
export interface BackgroundTask {
  kind: 'agent' | 'command' | 'timer';
  command?: string | undefined;
}

interface Details {
  /** Only with `new` is the tree known to be as the conversation found it. */
  'session.start': { source: 'new' | 'resume' | 'compact' };
  /** What a person typed, unless it was `sentBy` a script that drives the agent, or by the host for a timer or another agent. */
  prompt: { text: string; sentBy?: 'script' | 'host' | undefined };
  /** Something that the agent showed to the user. A host whose stop lacks the last message gives the same `turn` to both. */
  text: { text: string; turn?: string };
  /** `call` is the host's id for the call, and `texts` are the strings among its arguments. */
  'tool.before': { tool: ToolUse; call?: string | undefined; texts?: string[] };
  /** `result` may have to read a file, so it is asked only when a promise turns on it. */
  'tool.after': {
    tool: ToolUse;
    call?: string | undefined;
    result?: () => ToolResult;
    /** The host gives a subagent an id of its own, and does not say that it is one. */
    mayBeSubagents?: boolean;
  };
  /** `text` is the agent's last message. `background` is its work that still runs, if the host tells. */
  stop: {
    text: string;
    /** In place of `text`, where the host writes that only after the stop. It waits, so ask only when the message matters. */
    lateText?: (() => string) | undefined;
    background?: BackgroundTask[] | undefined;
    turn?: string;
    /** The other folders that the user has open, in which the agent may have worked too. */
    otherProjects?: string[];
  };
  'session.end': object;
}

export type EventType = keyof Details;

interface Common {
  /** The host's own id for the conversation. */
  conversationId: string;
  /** The agent's folder, which follows its `cd`. */
  cwd: string;
  /** The folder in which the user began the conversation, if the host tells. */
  project?: string | undefined;
  who?: Who;
  transcript?: string | undefined;
  /** The host drops the context in this event's reply, so that must wait for a later one. */
  takesNoContext?: boolean;
}

export type HookEvent<T extends EventType = EventType> = { [K in T]: { type: K } & Common & Details[K] }[T];

/** All that the guard can answer. An empty one is silence. */
export interface Reply {
  /** Before a tool: ask the user, or refuse. */
  gate?: { decision: 'ask' | 'deny'; reason: string };
  /** At a stop: why the agent has to go on. */
  hold?: string;
  /** For the model. At a stop, this makes the turn go on too. */
  context?: string;
  /** For the user alone. */
  notice?: string;
}

/** What a host lets the agent's commands do. Anything may be read. */
export interface Sandbox {
  writable: string[];
  /** Files and folders inside those. */
  readOnly: string[];
  network: boolean;
}
