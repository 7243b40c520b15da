// The state's database. Each of its tables has a class of its own.
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '@oguard/os';
import { GuardError, messageOf } from '@oguard/util';
import { Conversations } from './conversations.ts';
import { codeOf, isBusy, openDatabase, writing, type Database } from './database.ts';
import { Findings } from './findings.ts';
import { History } from './history.ts';
import { Homework } from './homework.ts';
import { Jobs } from './jobs.ts';
import { Memos } from './memos.ts';
import { migrate, refuseNewer } from './migrations.ts';
import { PromiseRows } from './promises.ts';
import { quarantinePath } from './quarantine.ts';
import { Records } from './records.ts';
import { Results } from './results.ts';
import { Sessions } from './sessions.ts';
import { dropSurplus, objectsNamed } from './surplus.ts';

const BUSY_MS = 30_000;
/** Opening waits only for a process that is creating, recovering or closing the file, which ends soon. */
const OPENING_MS = 20_000;

export class Store {
  readonly sessions: Sessions;
  readonly findings: Findings;
  readonly results: Results;
  readonly jobs: Jobs;
  readonly memos: Memos;
  readonly records: Records;
  readonly conversations: Conversations;
  readonly homework: Homework;
  readonly promises: PromiseRows;
  readonly history: History;
  private readonly db: Database;

  /** `busyMs` is how long to wait for another process's lock. `setsAside` moves a corrupt file to the quarantine; turn it off where the user would not be told. */
  constructor(
    readonly dir: string,
    { busyMs = BUSY_MS, setsAside = true } = {},
  ) {
    this.db = openDatabase(join(dir, 'state.db'), OPENING_MS);
    try {
      // This comes first, so that a newer release's file is refused before anything is written to it.
      refuseNewer(this.db);
      useWriteAheadLog(this.db);
      this.db.pragma(`busy_timeout = ${busyMs}`);
      migrate(this.db);
    } catch (error) {
      if (error instanceof GuardError) throw error;
      if (setsAside && /^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error))) throw setAside(dir, error);
      throw new GuardError(
        'state-unreadable',
        `Cannot read .oguard/state/state.db: ${messageOf(error)} (${codeOf(error)})`,
        'Free some disk space, or move that file away and start the session again.',
      );
    }
    this.sessions = new Sessions(this.db);
    this.findings = new Findings(this.db);
    this.results = new Results(this.db);
    this.memos = new Memos(this.db);
    this.jobs = new Jobs(this.db, this.memos);
    this.records = new Records(this.memos);
    this.conversations = new Conversations(this.db);
    this.homework = new Homework(this.db);
    this.promises = new PromiseRows(this.db);
    this.history = new History(this.db);
  }

  /** Takes the write lock first, so that what is read inside stays true until the end. */
  transaction<T>(work: () => T): T {
    return writing(this.db, work);
  }

  /** `terms` changes with every session event and decision, and `evidence` with every result and job. */
  revisions(): { terms: string; evidence: string } {
    const query = `SELECT
      json_array((SELECT max(rowid) FROM session_events), (SELECT group_concat(id || decision) FROM findings WHERE decision IS NOT NULL)) AS terms,
      json_array((SELECT max(rowid) FROM results), (SELECT finished_at FROM results ORDER BY rowid DESC LIMIT 1), (SELECT group_concat(id || state) FROM jobs)) AS evidence`;
    return this.db.prepare<[], { terms: string; evidence: string }>(query).get()!;
  }

  /** Stores text by its content, and returns its path from the state folder. */
  putBlob(text: string): string {
    const path = `blobs/${process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex').slice(0, 16)}.log`;
    // Another result may point to the same text, and must never find half of it.
    writeAtomically(join(this.dir, path), text);
    return path;
  }

  dropSurplus(): void {
    dropSurplus(this.db);
  }

  objectsNamed(): Set<string> {
    return objectsNamed(this.db);
  }

  close(): void {
    this.db.close();
  }
}

/** Changing the journal mode ignores the busy timeout, so two first runs have to take turns by hand. */
function useWriteAheadLog(db: Database): void {
  for (const deadline = Date.now() + OPENING_MS; ;) {
    try {
      db.pragma('journal_mode = WAL');
      db.pragma('synchronous = NORMAL');
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

/** The command that finds it fails, so that a lost session is never taken for none. The next one starts afresh. */
function setAside(dir: string, error: unknown): GuardError {
  const target = quarantinePath(dir, 'state.db');
  for (const ending of ['', '-wal', '-shm'])
    if (existsSync(join(dir, `state.db${ending}`))) renameSync(join(dir, `state.db${ending}`), target + ending);
  return new GuardError(
    'state-unreadable',
    `Cannot read .oguard/state/state.db (${messageOf(error)}). It was moved to .oguard/state/quarantine, with its sessions and ledgers.`,
    'Start the session again.',
  );
}
