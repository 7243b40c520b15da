import type { Key, Result } from '@oguard/model';
import type { Statement } from 'better-sqlite3';
import type { Database } from './database.ts';

/** One row for each test file or command, under the key of its inputs. */
export class Results {
  private readonly select: Statement<[string], string>;
  private readonly selectDuration: Statement<[string], number>;

  constructor(private readonly db: Database) {
    this.select = db.prepare<[string], string>('SELECT data FROM results WHERE key = ?').pluck();
    this.selectDuration = db
      .prepare<[string], number>(
        'SELECT duration_ms FROM results WHERE check_id = ? AND duration_ms IS NOT NULL ORDER BY finished_at DESC LIMIT 1',
      )
      .pluck();
  }

  get(key: Key): Result | undefined {
    const data = this.select.get(key);
    return data === undefined ? undefined : (JSON.parse(data) as Result);
  }

  put(key: Key, checkId: string, result: Result): void {
    this.db
      .prepare('INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)')
      .run(key, checkId, result.finishedAt, result.durationMs ?? null, JSON.stringify(result));
  }

  lastDuration(checkId: string): number | undefined {
    return this.selectDuration.get(checkId);
  }
}
