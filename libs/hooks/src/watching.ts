// Gives watchers their state, and carries out what they return.
import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { shellQuote, type Reply } from '@oguard/model';
import { assetsDir, superprojectsOf, worktreeAround } from '@oguard/system';
import {
  evaluateAll,
  Gate,
  Inject,
  Notify,
  raise,
  WATCHERS,
  type Invocation,
  type Raised,
  type Watcher,
  type WatcherState,
} from '@oguard/watchers';
import { noticeText } from './act.ts';
import { changedInRound, changedSince, taskStart, isVerified } from './progress.ts';
import { joined, type Scene } from './scene.ts';

/** As POSIX shell text. */
export function commandOf({ event }: Scene): string | undefined {
  const tool = 'tool' in event ? event.tool : undefined;
  if (tool === undefined || tool.kind === 'edit') return undefined;
  const isPowerShell = tool.kind === 'shell' && tool.dialect === 'powershell';
  return isPowerShell ? `pwsh -Command ${shellQuote(tool.command)}` : tool.command;
}

export async function commandsOf(scene: Scene): Promise<Invocation[]> {
  const command = commandOf(scene);
  return command === undefined ? [] : (await import('@oguard/shell')).commandsIn(command);
}

/** The policy is read only for a command whose judgement turns on a branch. */
async function dangerOf(scene: Scene): Promise<() => string | undefined> {
  const command = commandOf(scene);
  if (command === undefined || scene.event.type !== 'tool.before') return () => undefined;
  const { judgeCommand } = await import('@oguard/shell');
  // Losses are judged in the repository that the agent is in. Only the served one's policy is read.
  const inner = worktreeAround(scene.event.cwd);
  const isServed = inner !== undefined && [inner, ...superprojectsOf(inner)].includes(scene.worktree!);
  const root = isServed ? scene.worktree : inner;
  const place = { cwd: scene.event.cwd, home: homedir(), root, onFault: (error: unknown) => scene.log(error) };
  let asked = false;
  let danger = judgeCommand(command, { ...place, protectedBranches: () => ((asked = true), []) });
  const branches = asked && isServed ? (await settingsOf(scene)).protectedBranches : [];
  if (branches.length > 0) danger = judgeCommand(command, { ...place, protectedBranches: () => branches });
  return () => danger?.reason;
}

export const settingsOf = async ({ root }: Scene): ReturnType<typeof import('@oguard/contract').hookSettings> =>
  (await import('./settings.ts')).hookSettings(root);

/** What the watchers of one lane that are switched on return. */
export async function evaluate(scene: Scene, lane: Watcher['lane']): Promise<Raised[]> {
  const listening = WATCHERS.filter((watcher) => watcher.lane === lane && watcher.on.includes(scene.event.type));
  if (listening.length === 0) return [];
  const commands = await commandsOf(scene);
  const danger = lane === 'gate' ? await dangerOf(scene) : () => undefined;
  const stateFor = ({ id }: Watcher): WatcherState => ({
    commands: () => commands,
    danger,
    changedInRound: () => changedInRound(scene),
    changedInTask: () => changedSince(scene, taskStart(scene).tree),
    tree: () => scene.tree().id,
    isVerified: () => isVerified(scene),
    hasInjected: () => scene.conversation.round.injected.includes(id),
  });
  const raised = evaluateAll(listening, scene.event, stateFor, ({ id }, error) =>
    scene.log(new Error(`The watcher ${id} failed: ${String(error)}`)),
  );
  if (raised.length === 0 || scene.worktree === undefined) return raised;
  const { off } = await settingsOf(scene);
  // An agent that could switch a gate off by an edit would not be gated.
  return raised.filter(
    ({ watcher }) => !(off.now.includes(watcher.id) && (lane === 'observer' || off.committed.includes(watcher.id))),
  );
}

/** Runs the observers. `homework` collects the ends of the background work that they start. */
export async function observe(scene: Scene, homework: Promise<unknown>[] = []): Promise<Reply> {
  return carryOut(scene, await evaluate(scene, 'observer'), homework);
}

export function carryOut(scene: Scene, all: Raised[], homework: Promise<unknown>[] = []): Reply {
  const replies = all.map((raised): Reply => {
    const { watcher, action } = raised;
    if (action instanceof Gate) return {};
    const continues = action instanceof Inject && scene.event.type === 'stop';
    const isDue = scene.update(({ raised: times, round: { injected } }) => {
      if ((continues && injected.includes(watcher.id)) || !raise(times, raised, Date.now())) return false;
      if (continues) injected.push(watcher.id);
      return true;
    });
    if (!isDue) return {};
    if (action instanceof Inject) return { context: `oguard: ${action.text}` };
    if (action instanceof Notify) return { notice: noticeText(scene.store, scene.key, action) };
    homework.push(startHomework(scene, watcher));
    return {};
  });
  return joined(...replies);
}

function startHomework(scene: Scene, { id }: Watcher): Promise<unknown> {
  const { commit, tree } = taskStart(scene);
  const args = [join(assetsDir(), 'homework.cjs'), scene.root, scene.key, id, commit, tree];
  const child = spawn(process.execPath, args, { cwd: assetsDir(), detached: true, stdio: 'ignore', windowsHide: true });
  return new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
}
