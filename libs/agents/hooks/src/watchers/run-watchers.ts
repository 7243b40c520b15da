// Gives watchers their state, and carries out what they return.
import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { superprojectsOf, worktreeAround } from '@oguard/git';
import type { Reply } from '@oguard/model';
import { assetsDir } from '@oguard/os';
import { noticeText } from '../act.ts';
import { commandOf, commandsOf } from '../commands.ts';
import type { HookContext } from '../context.ts';
import { changedInRound, changedSince, isVerified } from '../progress.ts';
import { joined } from '../replies.ts';
import { evaluateAll, raisedEvent, type Raised } from './framework.ts';
import { Gate, Inject, Notify, type Watcher, type WatcherState } from './watcher.ts';
import { endingAt } from '../stop/ending.ts';
import { claimsDone } from '../stop/last-message.ts';
import { WATCHERS } from './watchers.ts';

/** The policy is read only for a command whose judgement turns on a branch. */
async function dangerOf(hook: HookContext): Promise<() => string | undefined> {
  const command = commandOf(hook);
  if (command === undefined || hook.event.type !== 'tool.before') return () => undefined;
  const { judgeCommand } = await import('./gate.ts');
  // Losses are judged in the repository that the agent is in. Only the served one's policy is read.
  const inner = worktreeAround(hook.event.cwd);
  const isServed = inner !== undefined && [inner, ...superprojectsOf(inner)].includes(hook.worktree!);
  const root = isServed ? hook.worktree : inner;
  const place = {
    cwd: hook.event.cwd,
    home: homedir(),
    root,
    hasWaitingStep: () => isServed && hook.store.findings.hasUnapproved('check.unknown'),
    onFault: (error: unknown) => hook.log(error),
  };
  let asked = false;
  const noteAsked = (): string[] => {
    asked = true;
    return [];
  };
  let danger = judgeCommand(command, { ...place, protectedBranches: noteAsked });
  const branches = asked && isServed ? (await hook.settings()).protectedBranches : [];
  if (branches.length > 0) danger = judgeCommand(command, { ...place, protectedBranches: () => branches });
  return () => danger?.reason;
}

/** What the watchers of one lane that are switched on return. */
export async function evaluate(hook: HookContext, lane: Watcher['lane']): Promise<Raised[]> {
  const listening = WATCHERS.filter((watcher) => watcher.lane === lane && watcher.on.includes(hook.event.type));
  if (listening.length === 0) return [];
  const commands = await commandsOf(hook);
  const danger = lane === 'gate' ? await dangerOf(hook) : () => undefined;
  const stateFor = ({ id }: Watcher): WatcherState => ({
    commands: () => commands,
    danger,
    changedInRound: () => changedInRound(hook),
    changedInTask: () => changedSince(hook, hook.taskStart().tree),
    tree: () => hook.tree().id,
    claimsDone: () => claimsDone(endingAt(hook)),
    isVerified: () => isVerified(hook),
    hasInjected: () => hook.conversation.round.injected.includes(id),
  });
  const raised = evaluateAll(listening, hook.event, stateFor, ({ id }, error) =>
    hook.log(new Error(`The watcher ${id} failed: ${String(error)}`)),
  );
  if (raised.length === 0 || hook.worktree === undefined) return raised;
  const { off } = await hook.settings();
  // An agent that could switch a gate off by an edit would not be gated.
  return raised.filter(
    ({ watcher }) => !(off.now.includes(watcher.id) && (lane === 'observer' || off.committed.includes(watcher.id))),
  );
}

/** Runs the observers. `homework` collects the ends of the background work that they start. */
export async function observe(hook: HookContext, homework: Promise<unknown>[] = []): Promise<Reply> {
  return carryOut(hook, await evaluate(hook, 'observer'), homework);
}

export function carryOut(hook: HookContext, all: Raised[], homework: Promise<unknown>[] = []): Reply {
  const replies = all.map(({ watcher, action }): Reply => {
    if (action instanceof Gate) return {};
    if (!hook.apply(raisedEvent(watcher, action, hook.event.type === 'stop')).isDue) return {};
    if (action instanceof Inject) return { context: `oguard: ${action.text}` };
    if (action instanceof Notify) return { notice: noticeText(hook.store, hook.key, action) };
    homework.push(startHomework(hook, watcher));
    return {};
  });
  return joined(...replies);
}

function startHomework(hook: HookContext, { id }: Watcher): Promise<unknown> {
  const { commit, tree } = hook.taskStart();
  const args = [join(assetsDir(), 'homework.cjs'), hook.root, hook.key, id, commit, tree];
  const child = spawn(process.execPath, args, { cwd: assetsDir(), detached: true, stdio: 'ignore', windowsHide: true });
  return new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
}
