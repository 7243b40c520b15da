import { writing, type Database } from './database.ts';

export interface Bill {
  runs: number;
  time_ms: number;
  reminders: number;
  swallowed: number;
}

/** What watchers did in the background, and the actions that their notices offer. */
export class Homework {
  constructor(private readonly db: Database) {}

  record(watcher: string, durationMs: number, notified: boolean): void {
    this.db
      .prepare('INSERT INTO homework (watcher, at, duration_ms, notified) VALUES (?, ?, ?, ?)')
      .run(watcher, Date.now(), durationMs, Number(notified));
  }

  billSince(watcher: string, time: number): Bill {
    const query = `SELECT count(*) AS runs, total(duration_ms) AS time_ms, total(notified) AS reminders, total(1 - notified) AS swallowed
      FROM homework WHERE watcher = ? AND at >= ?`;
    return this.db.prepare<[string, number], Bill>(query).get(watcher, time)!;
  }

  offer(id: string, conversation: string, prompt: string): void {
    writing(this.db, () =>
      this.db.prepare('INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?)').run(id, conversation, Date.now(), prompt),
    );
  }

  /** Latest first. */
  offeredSince(time: number): { id: string; at: number; prompt: string }[] {
    return this.db
      .prepare<[number], { id: string; at: number; prompt: string }>(
        'SELECT id, at, prompt FROM actions WHERE at >= ? ORDER BY at DESC',
      )
      .all(time);
  }

  offered(id: string): { conversation: string; prompt: string } | undefined {
    return this.db
      .prepare<[string], { conversation: string; prompt: string }>('SELECT conversation, prompt FROM actions WHERE id = ?')
      .get(id);
  }
}
