import type { Database } from './database.ts';

const KEPT_FOR_A_HOST = 50;

/** One ledger for each host, with a row for each conversation. Whoever reads a row decides whether it is sound. */
export class LedgerRows {
  constructor(private readonly db: Database) {}

  get(host: string, session: string): string | undefined {
    return this.db
      .prepare<[string, string], string>('SELECT data FROM ledgers WHERE host = ? AND session = ?')
      .pluck()
      .get(host, session);
  }

  put(host: string, session: string, lastSeen: number, data: string): void {
    const { changes } = this.db
      .prepare('UPDATE ledgers SET last_seen = ?, data = ? WHERE host = ? AND session = ?')
      .run(lastSeen, data, host, session);
    if (changes > 0) return;
    this.db.prepare('INSERT INTO ledgers VALUES (?, ?, ?, ?)').run(host, session, lastSeen, data);
    this.db
      .prepare(
        `DELETE FROM ledgers WHERE rowid IN (SELECT rowid FROM ledgers WHERE host = ? ORDER BY last_seen DESC, rowid DESC LIMIT -1 OFFSET ${KEPT_FOR_A_HOST})`,
      )
      .run(host);
  }

  remove(host: string, session: string): void {
    this.db.prepare('DELETE FROM ledgers WHERE host = ? AND session = ?').run(host, session);
  }

  /** Latest first. */
  list(): { host: string; session: string }[] {
    return this.db
      .prepare<[], { host: string; session: string }>('SELECT host, session FROM ledgers ORDER BY last_seen DESC, rowid DESC')
      .all();
  }

  /** True the first time that it is given a digest. */
  claimImport(digest: string): boolean {
    return this.db.prepare('INSERT OR IGNORE INTO imports VALUES (?)').run(digest).changes > 0;
  }
}
