import type { Job, JobOutcome, Mode } from '@oguard/model';
import { revisionOf, type Database } from './database.ts';
import type { Memos } from './memos.ts';

const PAUSE = ['jobs', 'ahead paused'] as const;

/** Who wants a job's result. */
export interface Interest {
  /** The ids of the checks that wait for it. One that was killed stays listed. */
  waiting: string[];
  /** A check that answered without the result left it for the next, which may come until this time. */
  keptUntil: number;
  /** What was being judged, unless it was the working tree: a past commit or the index. */
  other?: string | undefined;
  /** Only the work ahead of a stop wants it, so it gives way to any check. */
  ahead?: boolean | undefined;
}

export interface JobRow {
  id: number;
  state: 'queued' | 'running';
  /** Only a worker that was started with this environment may run it. */
  environment: string;
  /** `final` once a final check waits for it, which keeps a fast one from cancelling it. */
  mode: Mode;
  job: Job & { queuedAt?: number };
  interest: Interest;
}

/** The queue between callers and the worker. A job is cancelled by deleting its row. */
export class Jobs {
  constructor(
    private readonly db: Database,
    private readonly memos: Memos,
  ) {}

  add(job: Job, environment: string, mode: Mode, interest: Interest): void {
    this.db
      .prepare("INSERT INTO jobs (state, environment, mode, data) VALUES ('queued', ?, ?, ?)")
      .run(environment, mode, JSON.stringify({ ...job, queuedAt: Date.now(), interest }));
  }

  live(): JobRow[] {
    const rows = this.db
      .prepare<[], Omit<JobRow, 'job' | 'interest'> & { data: string }>(
        "SELECT id, state, environment, mode, data FROM jobs WHERE state != 'done' ORDER BY id",
      )
      .all();
    return rows.map(({ data, ...row }) => {
      const { interest = { waiting: [], keptUntil: 0 }, ...job } = JSON.parse(data) as Job & { interest?: Interest };
      return { ...row, job, interest };
    });
  }

  hasLive(environment: string): boolean {
    return this.db.prepare("SELECT 1 FROM jobs WHERE state != 'done' AND environment = ?").get(environment) !== undefined;
  }

  setInterest(id: number, interest: Interest): void {
    this.db
      .prepare("UPDATE jobs SET data = json_set(data, '$.interest', json(?)) WHERE id = ?")
      .run(JSON.stringify(interest), id);
  }

  /** False when the job was cancelled or taken over meanwhile. */
  claim(id: number, environment: string): boolean {
    return (
      this.db
        .prepare("UPDATE jobs SET state = 'running' WHERE id = ? AND state = 'queued' AND environment = ?")
        .run(id, environment).changes === 1
    );
  }

  /** For a new worker: whatever counts as running was left by one that died. */
  requeueRunning(): void {
    this.db.prepare("UPDATE jobs SET state = 'queued' WHERE state = 'running'").run();
  }

  requeue(id: number): void {
    this.db.prepare("UPDATE jobs SET state = 'queued' WHERE id = ? AND state = 'running'").run(id);
  }

  /** For a job that was cancelled, and so has lost its row, but has results to give. */
  addDone({ job, environment, mode }: JobRow, outcome: JobOutcome): void {
    this.db
      .prepare("INSERT INTO jobs (state, environment, mode, data, outcome, finished_at) VALUES ('done', ?, ?, ?, ?, ?)")
      .run(environment, mode, JSON.stringify(job), JSON.stringify(outcome), Date.now());
  }

  keepForFinal(id: number): void {
    this.db.prepare("UPDATE jobs SET mode = 'final' WHERE id = ?").run(id);
  }

  finish(id: number, outcome: JobOutcome): void {
    this.db
      .prepare("UPDATE jobs SET state = 'done', outcome = ?, finished_at = ? WHERE id = ?")
      .run(JSON.stringify(outcome), Date.now(), id);
  }

  /** Finished jobs that nobody has read yet. */
  done(): { id: number; job: Job; outcome: JobOutcome; finishedAt: number }[] {
    const rows = this.db
      .prepare<[], { id: number; data: string; outcome: string; finished_at: number }>(
        "SELECT * FROM jobs WHERE state = 'done' ORDER BY finished_at",
      )
      .all();
    return rows.map((row) => ({
      id: row.id,
      job: JSON.parse(row.data) as Job,
      outcome: JSON.parse(row.outcome) as JobOutcome,
      finishedAt: row.finished_at,
    }));
  }

  states(): string[] {
    return this.db.prepare<[], string>('SELECT DISTINCT state FROM jobs').pluck().all();
  }

  /** Some job has finished, or none is left to wait for. */
  haveNews(): boolean {
    const states = this.states();
    return states.length === 0 || states.includes('done');
  }

  remove(id: number): void {
    this.db.prepare('DELETE FROM jobs WHERE id = ?').run(id);
  }

  removeAhead(): void {
    const rows = "FROM jobs WHERE state != 'done' AND data ->> '$.interest.ahead'";
    if (this.db.prepare(`SELECT 1 ${rows}`).get()) this.db.prepare(`DELETE ${rows}`).run();
  }

  /** Ends the work ahead of a stop, and keeps it from going on until `resumeAhead`. */
  pauseAhead(): void {
    this.memos.put(...PAUSE, '', Date.now());
    this.removeAhead();
  }

  resumeAhead(): void {
    if (this.aheadPausedAt() > 0) this.memos.putAll(PAUSE[0], [], [PAUSE[1]]);
  }

  aheadPausedAt(): number {
    return (this.memos.get(...PAUSE, '') as number | undefined) ?? 0;
  }

  removeLive(): void {
    if (this.states().some((state) => state !== 'done')) this.db.prepare("DELETE FROM jobs WHERE state != 'done'").run();
  }

  /** Changes whenever another process has written to the store. */
  revision(): number {
    return revisionOf(this.db);
  }
}
