import type { Conversation } from '@oguard/model';
import { writing, type Database } from './database.ts';

const KEPT = 200;

export class Conversations {
  constructor(private readonly db: Database) {}

  /** One that was never seen is blank. */
  get(key: string): Conversation {
    const data = this.db.prepare<[string], string>('SELECT data FROM conversations WHERE key = ?').pluck().get(key);
    if (data !== undefined) return JSON.parse(data) as Conversation;
    return { key, lastSeen: 0, round: { holds: {}, injected: [] }, told: [], said: [], raised: {}, outbox: [] };
  }

  /** Hooks run side by side, so each change is made to what is stored at that moment. */
  update<T extends { state: Conversation }>(key: string, advance: (before: Conversation) => T): T {
    return writing(this.db, () => {
      const before = this.get(key);
      const step = advance(before);
      this.db
        .prepare('INSERT OR REPLACE INTO conversations VALUES (?, ?, ?)')
        .run(key, step.state.lastSeen, JSON.stringify(step.state));
      if (before.lastSeen === 0)
        this.db.exec(
          `DELETE FROM conversations WHERE key IN (SELECT key FROM conversations ORDER BY last_seen DESC LIMIT -1 OFFSET ${KEPT})`,
        );
      return step;
    });
  }

  lastSeen(): number {
    return this.db.prepare<[], number | null>('SELECT max(last_seen) FROM conversations').pluck().get() ?? 0;
  }

  /** Those seen since then that have not ended, latest first. */
  activeSince(time: number): Conversation[] {
    const rows = this.db
      .prepare<[number], string>('SELECT data FROM conversations WHERE last_seen >= ? ORDER BY last_seen DESC')
      .pluck()
      .all(time);
    return rows.map((data) => JSON.parse(data) as Conversation).filter(({ ended }) => !ended);
  }
}
