// The runner's side of reloads. A run whose test process stays goes on through several trials, and each gets its own reply.
import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readJson } from '@oguard/os';
import type { TestReport } from '../checks/tests/report.ts';
import { FOLDER, isReloadOf, loadedPath, permitPath, type Reply, type Trial } from './protocol.ts';

const POLL_MS = 1;

type Run = (trial: Trial) => Promise<Reply | undefined>;

/** Lets the process of this trial stay. Call it only if that is the run's one process, since others would wait for it. */
export function permitStay({ id }: Trial): void {
  writeFileSync(permitPath(process.env[FOLDER]!, id), '');
}

/** `reportOfLoad` is for a runner whose test process cannot write its own report. */
export function withReloads(start: Run, reportOfLoad?: (trial: Trial) => TestReport): Run {
  let current: { file: string; ended: ReturnType<Run>; isOver: boolean } | undefined;
  return async (trial) => {
    const isKept = current?.isOver === false && isReloadOf(trial, current.file);
    if (!isKept) {
      await current?.ended;
      current = { file: trial.files[0]!, ended: start(trial).finally(() => (current!.isOver = true)), isOver: false };
    }
    const path = loadedPath(process.env[FOLDER]!, trial.id);
    while (trial.stays && !current!.isOver && !existsSync(path)) await sleep(POLL_MS);
    if (existsSync(path)) return { ...(reportOfLoad?.(trial) ?? (readJson(path) as TestReport)), isKept: true };
    const reply = await current!.ended;
    // What the whole run reports is not about this load alone.
    return isKept ? undefined : reply;
  };
}
