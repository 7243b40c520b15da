import { setTimeout as sleep } from 'node:timers/promises';
import { runsTheCode, type JobOutcome } from '@oguard/model';
import { TaskHost } from '@oguard/nx';
import { Lock, type JobRow, type Store } from '@oguard/store';
import { cores, hasState } from '@oguard/system';
import { Spares } from './copies/spares.ts';
import { RUNNING } from './locks.ts';
import { Performer } from './performer.ts';
import { jobsToPostpone, nextJob } from './scheduler.ts';
import { WarmRunners } from './warm-runners.ts';

const POLL_MS = 10;
/** Long enough for a caller to ask for the next stage while Nx and the copies are still there. */
const IDLE_MS = 2000;
/** After a failure the caller asks for a second run and the baseline's, which should get the free core. */
const FOLLOW_UP_MS = 250;

/** A warm runner fills every core, with the tests that are likeliest to fail. */
const HEAD_START_MS = 1200;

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

  constructor(
    private readonly root: string,
    private readonly store: Store,
    private readonly environment: string,
  ) {
    this.host = new TaskHost(root, store.dir);
    this.warm = new WarmRunners(root);
    this.spares = new Spares(root);
  }

  stop(): void {
    this.stopping = true;
  }

  hasWork(): boolean {
    return this.isWanted() && this.store.jobs.live().some((row) => row.environment === this.environment);
  }

  /** Between edits it stays for its warm runners and spare packages, and leaves the queue to other workers. */
  async serve(): Promise<void> {
    do {
      if (this.hasWork()) await this.takeTurn();
      else await sleep(POLL_MS);
    } while (this.isWanted() && [this.warm.tidy(), this.spares.tidy()].includes(true));
    this.host.stop();
    await this.warm.close();
    this.spares.close();
  }

  private async takeTurn(): Promise<void> {
    let lock: Lock | undefined;
    while (this.hasWork() && !(lock = Lock.take(this.store.dir, RUNNING))) await sleep(50);
    if (!lock) return;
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
    return !this.stopping && hasState(this.root);
  }

  private async loop(performer: Performer): Promise<void> {
    let rows: JobRow[] = [];
    this.revision = -1;
    for (let busyAt = Date.now(); ; await sleep(POLL_MS)) {
      const wanted = this.isWanted();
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
          own().filter(({ job }) => job.priority < 0 || Date.now() >= this.holdUntil),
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

  private async start(performer: Performer, row: JobRow): Promise<void> {
    const cancel = new AbortController();
    const own: Running = { row, cancel, crowded: false };
    for (const other of this.running.values()) {
      own.crowded ||= runsTheCode(other.row.job.command);
      other.crowded ||= runsTheCode(row.job.command);
    }
    this.running.set(row.id, own);
    if (row.job.warm && this.running.size === 1) this.holdUntil = Date.now() + HEAD_START_MS;
    if (row.job.alone) await this.warm.rested();
    const outcome = await performer.perform(row.job, cancel.signal);
    if (cancel.signal.aborted) this.withdraw(row, outcome);
    else this.store.jobs.finish(row.id, 'evidence' in outcome ? { ...outcome, crowded: own.crowded } : outcome);
    if (row.job.alone || ('evidence' in outcome && outcome.evidence.exitCode)) this.holdUntil = Date.now() + FOLLOW_UP_MS;
    else if (row.job.warm) this.holdUntil = 0;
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
