import { ACTIVE_MS } from '@oguard/contract';
import { Trees, worktreeSign } from '@oguard/git';
import type { Host } from '@oguard/hosts';
import type { Conversation, HookEvent, Reply, TreeId } from '@oguard/model';
import { ensureStateDir, guardProgram } from '@oguard/os';
import { Ledgers, logFault } from '@oguard/promises';
import { Store } from '@oguard/store';
import { BUSY_MS, worktreeOf } from './served.ts';

/** One event in one worktree. Nothing is opened until it is needed. */
export class HookContext {
  /** Undefined where the hook serves no repository, and only gates work. */
  readonly worktree: string | undefined;
  readonly key: string;
  /** What is to be answered even if something fails later. */
  settled: Reply = {};
  owesAnswer = false;
  private opened: { store?: Store; trees?: Trees; tree?: Conversation['tree'] } = {};

  constructor(
    readonly event: HookEvent,
    readonly hostName: string,
    readonly host: Host,
    readonly viaNx: boolean,
  ) {
    this.key = `${hostName}:${event.conversation.slice(0, 200)}`;
    this.worktree = worktreeOf(event, this.key);
  }

  get root(): string {
    if (this.worktree === undefined) throw new Error('This folder is not in a git repository');
    return this.worktree;
  }

  get store(): Store {
    return (this.opened.store ??= new Store(ensureStateDir(this.root), { busyMs: BUSY_MS }));
  }

  get trees(): Trees {
    return (this.opened.trees ??= new Trees(this.root));
  }

  get ledgers(): Ledgers {
    return new Ledgers(this.store);
  }

  /** The host's id for the conversation. */
  get session(): string {
    return this.key.slice(this.hostName.length + 1);
  }

  /** What the event's tool call is known by. */
  get call(): string | undefined {
    return 'tool' in this.event && this.event.call ? `${this.key} ${this.event.call.slice(0, 100)}` : undefined;
  }

  /** Shell text that starts the guard. */
  get program(): string {
    return guardProgram(this.root);
  }

  /** As it is stored now. */
  get conversation(): Conversation {
    return this.store.conversations.get(this.key);
  }

  update<T>(change: (conversation: Conversation) => T): T {
    return this.store.conversations.update(this.key, (conversation) =>
      change(
        Object.assign(conversation, {
          firstSeen: conversation.firstSeen ?? Date.now(),
          lastSeen: Date.now(),
          ended: false,
          idle: this.event.type === 'stop',
        }),
      ),
    );
  }

  /** True the first time that it is asked for a name in this conversation. */
  isFirst(name: string): boolean {
    return this.update(({ said }) => !said.includes(name) && said.push(name) > 0);
  }

  /** The working tree. With `trusting`, it is taken to be the one last seen if `git status` shows the same. */
  tree(trusting = false): { id: TreeId; sign: string } {
    if (!this.opened.tree) {
      const sign = worktreeSign(this.root);
      const last = trusting ? this.conversation.tree : undefined;
      this.opened.tree = last?.sign === sign ? last : { sign, id: this.trees.worktree() };
    }
    return this.opened.tree;
  }

  /** The other conversations that have not ended, and were seen here lately. */
  get others(): Conversation[] {
    return this.store.conversations.activeSince(Date.now() - ACTIVE_MS).filter(({ key }) => key !== this.key);
  }

  log(error: unknown): void {
    logFault(this.worktree, { host: this.hostName, event: this.event.type, conversation: this.key }, error);
  }
}

/** Several answers as one. A refusal outranks a question. */
export function joined(...replies: Reply[]): Reply {
  const all = (field: 'hold' | 'context' | 'notice'): string | undefined =>
    [...new Set(replies.flatMap((reply) => reply[field] ?? []))].join('\n') || undefined;
  const gates = replies.flatMap(({ gate }) => gate ?? []);
  const decision = gates.some((gate) => gate.decision === 'deny') ? 'deny' : 'ask';
  return {
    gate: gates.length > 0 ? { decision, reason: gates.map(({ reason }) => reason).join('\n') } : undefined,
    hold: all('hold'),
    context: all('context'),
    notice: all('notice'),
  };
}
