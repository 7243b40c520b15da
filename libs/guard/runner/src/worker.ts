import { setTimeout as sleep } from 'node:timers/promises';
import { runsTheCode } from '@oguard/common';
import { Trees } from '@oguard/git';
import type { Job, JobOutcome, TreeId } from '@oguard/model';
import { TaskHost } from '@oguard/nx';
import { cores, hasState, workDirOf } from '@oguard/os';
import { allPresent, Lock, type JobRow, type Presence, type Store } from '@oguard/store';
import { Spares } from './copies/spares.ts';
import { hasMoved, unreadJobs } from './interest.ts';
import { RUNNING } from './locks.ts';
import { Performer } from './performer.ts';
import { jobsToPostpone, nextJob } from './scheduler.ts';
import { WarmRunners } from './warm-runners.ts';

const POLL_MS = 10;
/** Long enough for a caller to ask for the next stage while Nx and the copies are still there. */
const IDLE_MS = 2000;
/** After a failure the caller asks for a second run and the baseline's, which should get the free core. */
const FOLLOW_UP_MS = 250;

/** While a runner that is warm already fills every core, with the tests that are likeliest to fail, other work waits. */
const HEAD_START_MS = 1200;

/** A job is dropped when two looks in a row find it unread, so a check that follows a killed one at once takes it over. */
const LOOK_MS = 3000;
/** Each environment has a worker. Only the latest of them stay for their spare packages. */
const MOST_IDLE_WORKERS = 4;

interface Running {
  row: JobRow;
  cancel: AbortController;
  /** At some time, a job that runs the repository's code ran beside it. */
  crowded: boolean;
}

/** Runs the jobs of one environment until none is left. */
export class Worker {
  private readonly running = new Map<number, Running>();
  private readonly host: TaskHost;
  private readonly warm: WarmRunners;
  private readonly spares: Spares;
  private holdUntil = 0;
  /** Of the store, when the queue was last read. This process's own writes do not move it. */
  private revision = -1;
  private stopping = false;
  private lookedAt = 0;
  private unread: number[] = [];

  constructor(
    private readonly root: string,
    private readonly store: Store,
    private readonly environment: string,
    private readonly presence: Presence,
  ) {
    this.host = new TaskHost(root, workDirOf(root));
    this.warm = new WarmRunners(root, presence, this.host);
    this.spares = new Spares(root);
  }

  stop(): void {
    this.stopping = true;
  }

  hasWork(): boolean {
    return this.isWanted() && this.store.jobs.hasLive(this.environment);
  }

  /** Between edits it stays for its warm runners and spare packages, and leaves the queue to other workers. */
  async serve(): Promise<void> {
    do {
      if (this.hasWork()) await this.takeTurn();
      else await this.idle();
    } while (this.isWanted() && [this.warm.tidy(), this.spares.tidy()].includes(true));
    await Promise.all([this.host.stop(), this.warm.close()]);
    this.spares.close();
  }

  private async idle(): Promise<void> {
    if (this.isTimeToLook()) {
      const workers = allPresent(this.store.dir).filter(({ kind }) => kind === 'worker');
      if (workers.slice(0, -MOST_IDLE_WORKERS).some(({ id }) => id === this.presence.id)) this.spares.close();
    }
    await sleep(POLL_MS);
  }

  private isTimeToLook(): boolean {
    const isTime = Math.abs(Date.now() - this.lookedAt) >= LOOK_MS;
    if (isTime) this.lookedAt = Date.now();
    return isTime;
  }

  /** Cancels the jobs, of any environment, whose results nobody will read. */
  private dropUnread(): void {
    const { dir, jobs } = this.store;
    const isOutdated = (tree: TreeId): boolean => {
      try {
        return hasMoved(new Trees(this.root), tree);
      } catch {
        // Git may be in the middle of something. The job's own run says what is wrong, if it lasts.
        return false;
      }
    };
    const unread = unreadJobs(jobs.live(), allPresent(dir), isOutdated).map(({ id }) => id);
    for (const id of unread.filter((each) => this.unread.includes(each))) jobs.remove(id);
    this.unread = unread;
    this.revision = -1;
  }

  private async takeTurn(): Promise<void> {
    let lock: Lock | undefined;
    while (this.hasWork() && !(lock = Lock.take(this.store.dir, RUNNING))) {
      // The worker whose turn it is may be waiting for the place of one of these.
      this.warm.tidy();
      await sleep(50);
    }
    if (!lock) return;
    this.presence.markUsed();
    const performer = new Performer(this.root, this.store, this.host, this.warm, this.spares);
    try {
      this.store.jobs.requeueRunning();
      await this.loop(performer);
    } finally {
      performer.close();
      lock.release();
    }
  }

  isWanted(): boolean {
    return !this.stopping && hasState(this.root) && !this.presence.isDismissed;
  }

  private async loop(performer: Performer): Promise<void> {
    let rows: JobRow[] = [];
    this.revision = -1;
    this.lookedAt = Date.now();
    for (let busyAt = Date.now(); ; await sleep(POLL_MS)) {
      const wanted = this.isWanted();
      if (wanted && this.isTimeToLook()) this.dropUnread();
      this.warm.tidy();
      if (!wanted) rows = [];
      else if (this.revision !== this.store.jobs.revision()) {
        this.revision = this.store.jobs.revision();
        rows = this.store.jobs.live();
      }
      for (const [id, { cancel }] of this.running) if (!rows.some((row) => row.id === id)) cancel.abort();

      const own = (): JobRow[] => rows.filter((row) => row.state === 'queued' && row.environment === this.environment);
      for (const { id } of jobsToPostpone(
        own(),
        rows.filter((row) => this.running.has(row.id)),
      ))
        this.running.get(id)!.cancel.abort();
      for (
        let row;
        (row = nextJob(
          own().filter(({ job }) => job.priority < 0 || Date.now() >= this.holdUntil || this.isBrief(job)),
          [...this.running.values()].map((each) => each.row),
          cores(),
        ));
      ) {
        row.state = 'running';
        if (this.store.jobs.claim(row.id, this.environment)) void this.start(performer, row);
      }
      if (this.running.size > 0 || own().length > 0) busyAt = Date.now();
      else if (!wanted || Date.now() - busyAt > IDLE_MS || rows.some((row) => row.state === 'queued')) return;
      else performer.rest();
    }
  }

  /** A compiler that is running already needs a core only for a moment. */
  private isBrief(job: Job): boolean {
    return job.command.kind === 'typecheck' && this.warm.isReadyFor(job);
  }

  private async start(performer: Performer, row: JobRow): Promise<void> {
    const cancel = new AbortController();
    const own: Running = { row, cancel, crowded: false };
    for (const other of this.running.values()) {
      own.crowded ||= runsTheCode(other.row.job.command);
      other.crowded ||= runsTheCode(row.job.command);
    }
    this.running.set(row.id, own);
    const isWarmTest = row.job.warm !== undefined && row.job.command.kind === 'test';
    const fillsCores = isWarmTest && row.job.units.length >= cores() && this.warm.isReadyFor(row.job);
    if (fillsCores && this.running.size === 1) this.holdUntil = Date.now() + HEAD_START_MS;
    if (row.job.alone) await this.warm.rested();
    const outcome = await performer.perform(row.job, cancel.signal);
    if (cancel.signal.aborted) this.withdraw(row, outcome);
    else this.store.jobs.finish(row.id, 'evidence' in outcome ? { ...outcome, crowded: own.crowded } : outcome);
    if (row.job.alone || ('evidence' in outcome && outcome.evidence.exitCode)) this.holdUntil = Date.now() + FOLLOW_UP_MS;
    else if (isWarmTest) this.holdUntil = 0;
    this.running.delete(row.id);
  }

  /** A job that was only postponed still has its row, and goes back into the queue. */
  private withdraw(row: JobRow, outcome: JobOutcome): void {
    if (!hasState(this.root)) return;
    if ('evidence' in outcome && outcome.evidence.journal) this.store.jobs.addDone(row, { ...outcome, withdrawn: true });
    this.store.jobs.requeue(row.id);
    this.revision = -1;
  }
}
