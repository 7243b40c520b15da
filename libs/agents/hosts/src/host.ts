import type { History, HookEvent, Reply, Sandbox } from '@oguard/model';
import type { Installer } from './install/installer.ts';
import type { Fields } from './protocol/fields.ts';

/** All that the guard knows of one agent program. No field is optional, so that the compiler names a forgotten one. */
export interface Host {
  /** What `status` and the page call it. */
  label: string;
  /** The program's full name. Undefined if the protocol serves any program, whose events then say who sent them. */
  product: string | undefined;
  /** The commands that start it. An agent could use one to send a prompt in the user's place. */
  programs: string[];
  /** The variable that gives the conversation's id to the agent's commands. */
  conversationVariable: string | undefined;
  /** The tool with which the agent puts a question to the user. */
  questionTool: string | undefined;
  /** A hook can have it ask the user before a tool runs. */
  canAsk: boolean;
  /** The agent can type into a running program, and no hook hears of it. */
  typesUnseen: boolean;

  /** Returns undefined for a payload that is of no concern, and throws for one that is not understood. */
  parse(this: void, payload: Fields): HookEvent | undefined;
  /** Returns undefined to print nothing, and a list to print a line for each. */
  render(this: void, reply: Reply, payload: Fields): object | object[] | undefined;
  /** The folder in which the conversation began. It is also asked for a payload that is not understood. */
  projectOf(this: void, payload: Fields): string | undefined;
  /** Returns undefined if the agent's commands are not confined. `root` is the worktree that is served. */
  sandboxOf(this: void, event: HookEvent, root: string): Promise<Sandbox | undefined> | Sandbox | undefined;
  /** How to read its transcripts. */
  history: History | undefined;
  /** Set if it also runs the hooks in Claude Code's settings: how its payloads are told apart, and where its own hooks are. */
  runsClaudeHooks: { sent(this: void, payload: Fields): boolean; hookFiles(this: void, payload: Fields): string[] } | undefined;

  /** Use a dynamic import, since every hook call loads this descriptor. Undefined if users wire the hook up themselves. */
  loadInstaller: (() => Promise<Installer>) | undefined;
}
