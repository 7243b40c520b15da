import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Trees } from '@oguard/git';
import type { Job, Key, Mode, TreeId } from '@oguard/model';
import { assetsDir, backgroundEndsWithCommand, buildId, callerEnvironment } from '@oguard/os';
import { allPresent, Lock, type JobRow, type Store } from '@oguard/store';
import { digest, GuardError, unique } from '@oguard/util';
import { ranOutOfDisk } from './command/disk.ts';
import { hasMoved, isAwaited, isJustQueued, KEPT_MS } from './interest.ts';
import { presenceOf } from './locks.ts';
import { isPruningDue } from './pruning/due.ts';

const POLL_MS = 5;
const LIVENESS_MS = 400;
const MOST_FAILED_STARTS = 3;

export interface Caller {
  /** Of its presence. */
  id: string;
  mode: Mode;
  trustsWarm: boolean;
  /** What it judges, unless that is the working tree. */
  other: string | undefined;
  /** It works ahead of a stop, and nobody waits for it. */
  ahead: boolean | undefined;
}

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
    private readonly caller: Caller,
  ) {}

  /** Cancels work that was planned for other content: its evidence would be void, or of no use. */
  supersede(worktree: TreeId, wanted: ReadonlySet<Key>, trees: Trees): void {
    const rows = this.store.jobs.live();
    if (rows.length === 0) return;
    const earlier = unique(rows.flatMap(({ job }) => (job.copy || job.worktree === worktree ? [] : job.worktree)));
    const outdated = earlier.filter((tree) => hasMoved(trees, tree, worktree));
    const present = allPresent(this.store.dir);
    this.cancel((row) => {
      const { job, interest } = row;
      if (!job.copy && outdated.includes(job.worktree)) return true;
      if (job.units.some((unit) => wanted.has(unit.key))) return false;
      // Whoever asks about something else has moved on from that commit or index.
      if (interest.other !== undefined) return interest.other !== this.caller.other && !isAwaited(row, present);
      return job.copy !== undefined && job.worktree !== worktree;
    });
  }

  /** Waits for the jobs under way that cover some of the keys, and returns the other keys. Call it and `queue` in one transaction. */
  join(wanted: ReadonlySet<Key>): Key[] {
    const { id, mode, trustsWarm, other, ahead } = this.caller;
    const uncovered = new Set(wanted);
    for (const { job } of this.store.jobs.done()) for (const unit of job.units) uncovered.delete(unit.key);
    for (const row of this.store.jobs.live()) {
      const isWanted = row.job.units.some((unit) => wanted.has(unit.key));
      // Work ahead of a stop gives way, unless this is that stop and the work has begun.
      if (row.interest.ahead && !ahead && !(isWanted && mode === 'final' && row.state === 'running')) {
        this.store.jobs.remove(row.id);
        continue;
      }
      if (!isWanted || ((row.job.warm ?? row.job.lacksBuilds) && !trustsWarm)) continue;
      if (this.isAbandoned(row)) {
        this.store.jobs.remove(row.id);
        continue;
      }
      if (mode === 'final' && row.mode !== 'final') this.store.jobs.keepForFinal(row.id);
      const { waiting, keptUntil } = row.interest;
      if (!waiting.includes(id))
        this.store.jobs.setInterest(row.id, {
          waiting: [...waiting, id],
          keptUntil,
          other: row.interest.other && other,
          ahead: row.interest.ahead && ahead,
        });
      for (const unit of row.job.units) uncovered.delete(unit.key);
    }
    return [...uncovered];
  }

  queue(jobs: Job[]): void {
    const { id, mode, other, ahead } = this.caller;
    for (const job of jobs)
      this.store.jobs.add({ ...job, ahead }, this.environment, mode, { waiting: [id], keptUntil: 0, other, ahead });
  }

  /** Cancels what only a fast check wanted, except for the given keys. */
  cancelFast(spared: ReadonlySet<Key>): void {
    this.cancel(({ mode, job }) => mode === 'fast' && !job.units.some((unit) => spared.has(unit.key)));
  }

  /** Cancels what this caller alone waits for. */
  cancelOwn(): void {
    const others = allPresent(this.store.dir).filter(({ id }) => id !== this.caller.id);
    this.cancel((row) => isAwaited(row, [this.caller]) && !isAwaited(row, others));
  }

  /** Leaves what this caller still waits for to the next check. Without this, the worker takes the caller for killed. */
  leaveInBackground(): void {
    this.store.transaction(() => {
      for (const { id, interest } of this.store.jobs.live().filter((row) => isAwaited(row, [this.caller])))
        this.store.jobs.setInterest(id, {
          waiting: interest.waiting.filter((each) => each !== this.caller.id),
          keptUntil: Date.now() + (interest.other === undefined ? KEPT_MS.worktree : KEPT_MS.other),
          other: interest.other,
        });
    });
  }

  /** Whether jobs are left that the agent's sandbox will kill when this command ends. */
  hasDoomedWork(): boolean {
    return backgroundEndsWithCommand() && this.store.jobs.hasLive(this.environment);
  }

  /** A worker that the sandbox killed would leave its copies behind, so it is ended in good order first. */
  async endDoomedWork(): Promise<void> {
    if (!this.child || !backgroundEndsWithCommand()) return;
    const others = allPresent(this.store.dir).filter(({ id }) => id !== this.caller.id);
    this.cancel((row) => row.environment === this.environment && !isAwaited(row, others));
    this.child.kill('SIGTERM');
    await this.workerExit();
  }

  ensureWorker(): void {
    if (this.child || !this.store.jobs.hasLive(this.environment) || this.isPresent(this.environment)) return;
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
  async ensurePruning(): Promise<void> {
    if (!isPruningDue(this.store.dir) || this.isPresent(this.environment)) return;
    this.startWorker();
    if (backgroundEndsWithCommand()) await this.workerExit();
  }

  private async workerExit(): Promise<void> {
    if (!this.child) return;
    this.child.ref();
    await once(this.child, 'exit');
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

  private isAbandoned(row: JobRow): boolean {
    return row.environment !== this.environment && !isJustQueued(row) && !this.isPresent(row.environment);
  }

  private isPresent(environment: string): boolean {
    return Lock.isHeld(this.store.dir, presenceOf(environment));
  }

  private cancel(unwanted: (row: JobRow) => boolean): void {
    for (const row of this.store.jobs.live().filter(unwanted)) this.store.jobs.remove(row.id);
  }
}
