// What runs in a worktree, for `status` to show and for `cancel` to end.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesRunning, sendSignal, stateDirOf } from '@oguard/os';
import { allPresent, dismiss, Store, type Present } from '@oguard/store';
import { GuardError, listed } from '@oguard/util';
import { isAwaited, isJustQueued } from './interest.ts';

const POLL_MS = 25;
/** A worker that has not left by then is killed. Its commands' keepers end them. */
const WORKER_PATIENCE_MS = 10_000;
/** A check that is still planning sees that it was cancelled only when the plan is ready. */
const PATIENCE_MS = 60_000;

export interface Background {
  /** The commands that run or are queued. `awaited` is false for those that went on after their check had answered. */
  jobs: { id: string; state: 'queued' | 'running'; about: string; awaited: boolean }[];
  /** A warm runner has the process id of its worker. */
  processes: { kind: Present['kind']; name?: string; pid: Present['pid']; since: string; memory_mb?: number }[];
}

export function backgroundOf(stateDir: string, store: Store | undefined): Background {
  const present = allPresent(stateDir);
  const served = new Set(present.filter(({ kind }) => kind === 'worker').map(({ name }) => name));
  return {
    jobs: (store?.jobs.live() ?? [])
      // What a dead worker left does not run. A worker may be about to start for a job that is new.
      .filter((row) => served.has(row.environment) || isJustQueued(row))
      .map((row) => ({
        id: row.job.command.id,
        state: row.state,
        about: row.interest.other ?? 'worktree',
        awaited: !row.interest.ahead && isAwaited(row, present),
      })),
    processes: present
      .toSorted((a, b) => a.startedAt - b.startedAt)
      .map(({ kind, name, pid, startedAt, megabytes }) => ({
        kind,
        ...(kind === 'worker' ? {} : { name }),
        pid,
        since: new Date(startedAt).toISOString(),
        ...(megabytes === undefined ? {} : { memory_mb: megabytes }),
      })),
  };
}

/**
 * Ends a worktree's checks, queued and running commands, workers and warm runners, and resolves once they are gone.
 * It gives what was running. It makes no state where there is none, and works on state that cannot be read.
 */
export async function cancelBackgroundWork(root: string): Promise<Background> {
  const stateDir = stateDirOf(root);
  const store = openIfReadable(stateDir);
  try {
    const found = backgroundOf(stateDir, store);
    for (const started = Date.now(); ; await sleep(POLL_MS)) {
      const waited = Date.now() - started;
      const present = allPresent(stateDir);
      for (const each of present) dismiss(stateDir, each);
      store?.jobs.removeLive();
      // This also finds a worker that is just starting, or that an earlier release started.
      const workers = processesRunning(`worker.cjs ${root}`, /^ \w{12}$/);
      for (const pid of workers) sendSignal(pid, waited > WORKER_PATIENCE_MS ? 'SIGKILL' : 'SIGTERM');
      // Work ahead of a stop can be dismissed only once it has loaded.
      const starting = processesRunning(`ahead.cjs ${root}`, /^ \S+ \w+ [0-9a-f]{40,64}$/);
      if (present.length + workers.length + starting.length === 0) return found;
      if (waited > PATIENCE_MS) throw stillRunning([...present.map(({ pid }) => pid), ...workers, ...starting]);
    }
  } finally {
    store?.close();
  }
}

function openIfReadable(stateDir: string): Store | undefined {
  try {
    return existsSync(join(stateDir, 'state.db')) ? new Store(stateDir, { setsAside: false }) : undefined;
  } catch {
    return undefined;
  }
}

const stillRunning = (pids: Present['pid'][]): GuardError =>
  new GuardError(
    'still-running',
    `These processes of the guard did not stop when asked: ${listed([...new Set(pids)].map((pid) => String(pid ?? 'one in another sandbox')))}.`,
    'Resume them if they are suspended, or end them, then run this again.',
  );
