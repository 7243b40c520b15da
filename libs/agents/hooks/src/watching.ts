// Gives watchers their state, and carries out what they return.
import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { superprojectsOf, worktreeAround } from '@oguard/git';
import type { Reply } from '@oguard/model';
import { assetsDir } from '@oguard/os';
import { shellQuote } from '@oguard/util';
import { noticeText } from './act.ts';
import { joined, type HookContext } from './context.ts';
import { changedInRound, changedSince, isVerified, taskStart } from './progress.ts';
import { evaluateAll, raise, type Raised } from './watchers/framework.ts';
import { Gate, Inject, Notify, type Invocation, type Watcher, type WatcherState } from './watchers/watcher.ts';
import { WATCHERS } from './watchers/watchers.ts';

/** As POSIX shell text. */
export function commandOf({ event }: HookContext): string | undefined {
  const tool = 'tool' in event ? event.tool : undefined;
  if (tool === undefined || tool.kind === 'edit') return undefined;
  const isPowerShell = tool.kind === 'shell' && tool.dialect === 'powershell';
  return isPowerShell ? `pwsh -Command ${shellQuote(tool.command)}` : tool.command;
}

export async function commandsOf(hook: HookContext): Promise<Invocation[]> {
  const command = commandOf(hook);
  return command === undefined ? [] : (await import('@oguard/shell')).commandsIn(command);
}

/** The policy is read only for a command whose judgement turns on a branch. */
async function dangerOf(hook: HookContext): Promise<() => string | undefined> {
  const command = commandOf(hook);
  if (command === undefined || hook.event.type !== 'tool.before') return () => undefined;
  const { judgeCommand } = await import('@oguard/gate');
  // Losses are judged in the repository that the agent is in. Only the served one's policy is read.
  const inner = worktreeAround(hook.event.cwd);
  const isServed = inner !== undefined && [inner, ...superprojectsOf(inner)].includes(hook.worktree!);
  const root = isServed ? hook.worktree : inner;
  const place = { cwd: hook.event.cwd, home: homedir(), root, onFault: (error: unknown) => hook.log(error) };
  let asked = false;
  let danger = judgeCommand(command, { ...place, protectedBranches: () => ((asked = true), []) });
  const branches = asked && isServed ? (await settingsOf(hook)).protectedBranches : [];
  if (branches.length > 0) danger = judgeCommand(command, { ...place, protectedBranches: () => branches });
  return () => danger?.reason;
}

export const settingsOf = async ({ root }: HookContext): ReturnType<typeof import('@oguard/contract').hookSettings> =>
  (await import('./settings.ts')).hookSettings(root);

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
    changedInTask: () => changedSince(hook, taskStart(hook).tree),
    tree: () => hook.tree().id,
    isVerified: () => isVerified(hook),
    hasInjected: () => hook.conversation.round.injected.includes(id),
  });
  const raised = evaluateAll(listening, hook.event, stateFor, ({ id }, error) =>
    hook.log(new Error(`The watcher ${id} failed: ${String(error)}`)),
  );
  if (raised.length === 0 || hook.worktree === undefined) return raised;
  const { off } = await settingsOf(hook);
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
  const replies = all.map((raised): Reply => {
    const { watcher, action } = raised;
    if (action instanceof Gate) return {};
    const continues = action instanceof Inject && hook.event.type === 'stop';
    const isDue = hook.update(({ raised: times, round: { injected } }) => {
      if ((continues && injected.includes(watcher.id)) || !raise(times, raised, Date.now())) return false;
      if (continues) injected.push(watcher.id);
      return true;
    });
    if (!isDue) return {};
    if (action instanceof Inject) return { context: `oguard: ${action.text}` };
    if (action instanceof Notify) return { notice: noticeText(hook.store, hook.key, action) };
    homework.push(startHomework(hook, watcher));
    return {};
  });
  return joined(...replies);
}

function startHomework(hook: HookContext, { id }: Watcher): Promise<unknown> {
  const { commit, tree } = taskStart(hook);
  const args = [join(assetsDir(), 'homework.cjs'), hook.root, hook.key, id, commit, tree];
  const child = spawn(process.execPath, args, { cwd: assetsDir(), detached: true, stdio: 'ignore', windowsHide: true });
  return new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
}
