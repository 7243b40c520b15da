import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { TaskHost } from '@oguard/nx';
import { Lock, type JobRow, type Store } from '@oguard/store';
import { cores } from '@oguard/system';
import { RUNNING } from './locks.ts';
import { Performer } from './performer.ts';
import { nextJob } from './scheduler.ts';
import { WarmRunners } from './warm-runners.ts';

const POLL_MS = 10;
/** Long enough for a caller to ask for the next stage while Nx and the copies are still there. */
const IDLE_MS = 2000;
/** After a failure the caller asks for a second run and the baseline's, which should get the free core. */
const FOLLOW_UP_MS = 250;

/** A warm runner fills every core, with the tests that are likeliest to fail. */
const HEAD_START_MS = 1200;

/** Runs the jobs of one environment until none is left. */
export class Worker {
  private readonly running = new Map<number, { row: JobRow; cancel: AbortController }>();
  private readonly host: TaskHost;
  private readonly warm: WarmRunners;
  private holdUntil = 0;
  private stopping = false;

  constructor(
    private readonly root: string,
    private readonly store: Store,
    private readonly environment: string,
  ) {
    this.host = new TaskHost(root, store.dir);
    this.warm = new WarmRunners(root);
  }

  stop(): void {
    this.stopping = true;
  }

  hasWork(): boolean {
    return this.isWanted() && this.store.jobs.live().some((row) => row.environment === this.environment);
  }

  /** Between edits it stays for its warm runners, and leaves the queue to other workers. */
  async serve(): Promise<void> {
    do {
      if (this.hasWork()) await this.takeTurn();
      else await sleep(POLL_MS);
    } while (this.isWanted() && this.warm.tidy());
    this.host.stop();
    await this.warm.close();
  }

  private async takeTurn(): Promise<void> {
    let lock: Lock | undefined;
    while (this.hasWork() && !(lock = Lock.take(this.store.dir, RUNNING))) await sleep(50);
    if (!lock) return;
    const performer = new Performer(this.root, this.store, this.host, this.warm);
    try {
      this.store.jobs.requeueRunning();
      await this.loop(performer);
    } finally {
      performer.close();
      lock.release();
    }
  }

  isWanted(): boolean {
    return !this.stopping && existsSync(this.store.dir);
  }

  private async loop(performer: Performer): Promise<void> {
    let rows: JobRow[] = [];
    let revision = -1;
    for (let busyAt = Date.now(); ; await sleep(POLL_MS)) {
      const wanted = this.isWanted();
      if (!wanted) rows = [];
      else if (revision !== (revision = this.store.jobs.revision())) rows = this.store.jobs.live();
      for (const [id, { cancel }] of this.running) if (!rows.some((row) => row.id === id)) cancel.abort();

      const own = (): JobRow[] => rows.filter((row) => row.state === 'queued' && row.environment === this.environment);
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
    this.running.set(row.id, { row, cancel });
    if (row.job.warm && this.running.size === 1) this.holdUntil = Date.now() + HEAD_START_MS;
    const outcome = await performer.perform(row.job, cancel.signal);
    if (!cancel.signal.aborted) this.store.jobs.finish(row.id, outcome);
    if ('evidence' in outcome && outcome.evidence.exitCode) this.holdUntil = Date.now() + FOLLOW_UP_MS;
    else if (row.job.warm) this.holdUntil = 0;
    this.running.delete(row.id);
  }
}
