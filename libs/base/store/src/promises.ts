import type { Database } from './database.ts';

const KEPT_FOR_A_HOST = 50;

/** A row of promises for each conversation, whose id is in the column `session`. guard/promises decides whether a row is sound. */
export class PromiseRows {
  constructor(private readonly db: Database) {}

  get(host: string, conversationId: string): string | undefined {
    return this.db
      .prepare<[string, string], string>('SELECT data FROM ledgers WHERE host = ? AND session = ?')
      .pluck()
      .get(host, conversationId);
  }

  put(host: string, conversationId: string, lastSeen: number, data: string): void {
    const { changes } = this.db
      .prepare('UPDATE ledgers SET last_seen = ?, data = ? WHERE host = ? AND session = ?')
      .run(lastSeen, data, host, conversationId);
    if (changes > 0) return;
    this.db.prepare('INSERT INTO ledgers VALUES (?, ?, ?, ?)').run(host, conversationId, lastSeen, data);
    this.db
      .prepare(
        `DELETE FROM ledgers WHERE rowid IN (SELECT rowid FROM ledgers WHERE host = ? ORDER BY last_seen DESC, rowid DESC LIMIT -1 OFFSET ${KEPT_FOR_A_HOST})`,
      )
      .run(host);
  }

  remove(host: string, conversationId: string): void {
    this.db.prepare('DELETE FROM ledgers WHERE host = ? AND session = ?').run(host, conversationId);
  }

  /** Latest first. */
  list(): { host: string; conversationId: string }[] {
    return this.db
      .prepare<[], { host: string; conversationId: string }>(
        'SELECT host, session AS conversationId FROM ledgers ORDER BY last_seen DESC, rowid DESC',
      )
      .all();
  }

  /** True the first time that it is given a digest. */
  claimImport(digest: string): boolean {
    return this.db.prepare('INSERT OR IGNORE INTO imports VALUES (?)').run(digest).changes > 0;
  }
}
