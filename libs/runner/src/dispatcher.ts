import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GuardError, unique, type Job, type Key, type Mode, type TreeId } from '@oguard/model';
import { ranOutOfDisk } from '@oguard/run-check';
import { Lock, type JobRow, type Store } from '@oguard/store';
import { assetsDir, buildId, callerEnvironment, digest } from '@oguard/system';
import { presenceOf } from './locks.ts';
import { isPruningDue } from './pruning/due.ts';

const POLL_MS = 5;
const LIVENESS_MS = 400;
/** A caller starts its worker after it has queued a job. Until that may be up, the job is not taken for abandoned. */
const WORKER_START_MS = 10_000;
const MOST_FAILED_STARTS = 3;

/** A caller's side of the queue. Commands run in a worker, so that a slow one outlives a fast answer. */
export class Dispatcher {
  private readonly env = callerEnvironment();
  /** Commands get the environment of the caller that asked for them, and it is never written to disk. */
  private readonly environment = digest(
    buildId(),
    process.execPath,
    Object.entries(this.env).toSorted(([a], [b]) => (a < b ? -1 : 1)),
  ).slice(0, 12);
  private child: ChildProcess | undefined;
  private failedStarts = 0;

  constructor(
    private readonly root: string,
    private readonly store: Store,
    private readonly mode: Mode,
    private readonly trustsWarm: boolean,
  ) {}

  /** Cancels work that was planned for other content: its evidence would be void, or of no use. */
  supersede(worktree: TreeId, wanted: ReadonlySet<Key>, isOutdated: (tree: TreeId) => boolean): void {
    const earlier = unique(
      this.store.jobs.live().flatMap(({ job }) => (job.copy || job.worktree === worktree ? [] : job.worktree)),
    );
    const outdated = earlier.filter(isOutdated);
    this.cancel(({ job }) =>
      job.copy ? job.worktree !== worktree && !job.units.some((unit) => wanted.has(unit.key)) : outdated.includes(job.worktree),
    );
  }

  /** Queues a job for each wanted key that none under way covers. Call it in a transaction that has found them still missing. */
  submit(wanted: ReadonlySet<Key>, jobsFor: (keys: Set<Key>) => Job[]): void {
    const uncovered = new Set(wanted);
    for (const { job } of this.store.jobs.done()) for (const unit of job.units) uncovered.delete(unit.key);
    for (const row of this.store.jobs.live()) {
      if (!row.job.units.some((unit) => wanted.has(unit.key)) || (row.job.warm && !this.trustsWarm)) continue;
      if (this.isAbandoned(row)) {
        this.store.jobs.remove(row.id);
        continue;
      }
      if (this.mode === 'final' && row.mode !== 'final') this.store.jobs.keepForFinal(row.id);
      for (const unit of row.job.units) uncovered.delete(unit.key);
    }
    for (const job of uncovered.size > 0 ? jobsFor(uncovered) : []) this.store.jobs.add(job, this.environment, this.mode);
  }

  /** Cancels what only a fast check wanted, except for the given keys. */
  cancelFast(spared: ReadonlySet<Key>): void {
    this.cancel(({ mode, job }) => mode === 'fast' && !job.units.some((unit) => spared.has(unit.key)));
  }

  /** Cancels this caller's work. Another caller that still wants it asks again. */
  cancelOwn(): void {
    this.cancel(({ environment }) => environment === this.environment);
  }

  ensureWorker(): void {
    if (
      this.child ||
      !this.store.jobs.live().some((row) => row.environment === this.environment) ||
      this.isPresent(this.environment)
    )
      return;
    if (this.failedStarts >= MOST_FAILED_STARTS) {
      if (ranOutOfDisk(this.root, []))
        throw new GuardError(
          'disk-full',
          'The disk is full, so no result can be stored.',
          'Free some disk space, then run this again.',
        );
      throw new GuardError(
        'worker-failed',
        'The process that runs checks keeps ending early.',
        'Read .oguard/state/worker.log for the cause.',
      );
    }
    this.startWorker();
  }

  /** A worker prunes as it leaves. Where checks need none, one is started for that alone. */
  ensurePruning(): void {
    if (isPruningDue(this.store.dir) && !this.isPresent(this.environment)) this.startWorker();
  }

  private startWorker(): void {
    const log = openSync(join(this.store.dir, 'worker.log'), 'a');
    // Its folder is not the repository, so that it never keeps that from being removed.
    const child = spawn(process.execPath, [join(assetsDir(), 'worker.cjs'), this.root, this.environment], {
      cwd: assetsDir(),
      env: this.env,
      detached: true,
      stdio: ['ignore', log, log],
      windowsHide: true,
    });
    closeSync(log);
    const ended = (code: unknown): void => {
      this.child = undefined;
      if (code !== 0) this.failedStarts++;
    };
    this.child = child.on('exit', ended).on('error', ended);
    child.unref();
  }

  /** Resolves when another process has written to the store, when it is time to look for a dead worker, or at the deadline. */
  async waitForNews(revision: number, deadline: number): Promise<void> {
    const until = Math.min(deadline, Date.now() + LIVENESS_MS);
    while (Date.now() < until && this.store.jobs.revision() === revision) await sleep(POLL_MS);
  }

  private isAbandoned({ environment, state, job: { queuedAt = 0 } }: JobRow): boolean {
    const isNew = state === 'queued' && Math.abs(Date.now() - queuedAt) < WORKER_START_MS;
    return environment !== this.environment && !isNew && !this.isPresent(environment);
  }

  private isPresent(environment: string): boolean {
    return Lock.isHeld(this.store.dir, presenceOf(environment));
  }

  private cancel(unwanted: (row: JobRow) => boolean): void {
    for (const row of this.store.jobs.live().filter(unwanted)) this.store.jobs.remove(row.id);
  }
}
