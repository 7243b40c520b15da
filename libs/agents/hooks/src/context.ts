import { activeSession, type HookSettings } from '@oguard/contract';
import { applyEvent, baselineOfWork, logFault, type ConversationEvent, type Step } from '@oguard/conversation';
import { head, Trees, worktreeSign } from '@oguard/git';
import type { Host } from '@oguard/hosts';
import { maskingIn } from '@oguard/masking';
import type {
  Baseline,
  Conversation,
  HookEvent,
  Mode,
  ObligationMode,
  Reply,
  SeenTree,
  Session,
  Verdict,
  Work,
} from '@oguard/model';
import { ensureStateDir, guardProgram } from '@oguard/os';
import type { ConversationRef, PromiseContext } from '@oguard/promises';
import { Store } from '@oguard/store';
import { activeConversations, isAtWork } from './current-conversation.ts';
import { BUSY_MS, worktreeOf } from './served.ts';

/**
 * One event in one worktree. The handlers reach git, the policy and the engine through it, so a unit test can stand in for
 * those. Nothing is opened until it is needed.
 */
export class HookContext implements PromiseContext {
  /** Undefined where the hook serves no repository, and only gates work. */
  readonly worktree: string | undefined;
  ref: ConversationRef;
  /** The conversation's key in the store. */
  key: string;
  /** What is to be answered even if something fails later. */
  settled: Reply = {};
  private owesAnswer = false;
  private opened: { store?: Store; trees?: Trees; tree?: SeenTree; mask?: (text: string) => string } = {};

  constructor(
    readonly event: HookEvent,
    hostName: string,
    readonly host: Host,
    readonly viaNx: boolean,
  ) {
    this.ref = { host: hostName, conversationId: event.conversationId.slice(0, 200) };
    this.key = `${hostName}:${this.ref.conversationId}`;
    this.worktree = worktreeOf(event, this.key);
  }

  get root(): string {
    if (this.worktree === undefined) throw new Error('This folder is not in a git repository');
    return this.worktree;
  }

  /** The event's tool call, as the hooks' log names it. */
  get call(): string | undefined {
    return 'tool' in this.event && this.event.call ? `${this.key} ${this.event.call.slice(0, 100)}` : undefined;
  }

  /** Shell text that starts the guard. */
  get program(): string {
    return guardProgram(this.root);
  }

  get store(): Store {
    return (this.opened.store ??= new Store(ensureStateDir(this.root), { busyMs: BUSY_MS }));
  }

  /** As it is stored now. */
  get conversation(): Conversation {
    return this.store.conversations.get(this.key);
  }

  /** The other conversations that have not ended, and were seen here lately. */
  get others(): Conversation[] {
    return activeConversations(this.store).filter(({ key }) => key !== this.key);
  }

  /** A conversation that had neither a start nor a prompt is a subagent's. Its event counts for the agent that is at work. */
  joinParent(): void {
    const { round, opening } = this.conversation;
    if (round.at !== undefined || opening !== undefined) return;
    const prefix = `${this.ref.host}:`;
    const parent = this.others.find((other) => other.key.startsWith(prefix) && isAtWork(other));
    if (!parent) return;
    this.key = parent.key;
    this.ref = { ...this.ref, conversationId: parent.key.slice(prefix.length) };
    // A subagent may be another model.
    this.event.who = {};
  }

  /** Gives an event to the conversation's state machine. */
  apply(event: ConversationEvent): Step {
    const step = applyEvent(this.store, this.key, event, { pid: process.pid, atStop: this.event.type === 'stop' });
    if (step.owesAnswer) this.owesAnswer = true;
    return step;
  }

  /** Call it once the host has the whole answer. */
  noteAnswered(): void {
    if (this.owesAnswer) this.apply({ type: 'hook.answered' });
  }

  get trees(): Trees {
    return (this.opened.trees ??= new Trees(this.root));
  }

  /** The working tree. With `trustSign`, it is taken to be the one last seen if `git status` shows the same. */
  tree(trustSign = false): SeenTree {
    if (!this.opened.tree) {
      const sign = this.sign();
      const last = trustSign ? this.conversation.tree : undefined;
      this.opened.tree = last?.sign === sign ? last : { sign, id: this.trees.worktree() };
    }
    return this.opened.tree;
  }

  protected sign(): string {
    return worktreeSign(this.root);
  }

  head(): Baseline {
    return head(this.root);
  }

  /** The open session, whichever conversation it belongs to. */
  session(): Session | undefined {
    return activeSession(this.root, this.store);
  }

  /** What the conversation's present work is compared with. */
  taskStart(): Baseline {
    return baselineOfWork(this.trees, this.conversation.opening) ?? this.head();
  }

  async settings(): Promise<HookSettings> {
    return (await import('./settings.ts')).hookSettings(this.root);
  }

  async obligationMode(): Promise<ObligationMode> {
    return (await this.settings()).mode;
  }

  get mask(): (text: string) => string {
    return (this.opened.mask ??= maskingIn(this.root));
  }

  /** `budget` is how many seconds to wait for commands. */
  async check(mode: Mode, work: Work, budget: number): Promise<Verdict> {
    return (await import('./verdict.ts')).verdictFor(this, mode, work, budget);
  }

  log(error: unknown): void {
    logFault(this.worktree, { host: this.ref.host, event: this.event.type, conversation: this.key }, error);
  }
}
