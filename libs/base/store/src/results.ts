import type { Key, Result } from '@oguard/model';
import type { Database, Statement } from './database.ts';

/** One row for each test file or command, under the key of its inputs. */
export class Results {
  private readonly select: Statement<[string], string>;
  private selectInputs: Statement<[string], string | null> | undefined;

  constructor(private readonly db: Database) {
    this.select = db.prepare<[string], string>('SELECT data FROM results WHERE key = ?').pluck();
  }

  get(key: Key): Result | undefined {
    const data = this.select.get(key);
    return data === undefined ? undefined : (JSON.parse(data) as Result);
  }

  /** The same result's observed inputs alone, which spares reading its tests. */
  inputsOf(key: Key): Result['inputs'] {
    this.selectInputs ??= this.db.prepare<[string], string | null>("SELECT data -> 'inputs' FROM results WHERE key = ?").pluck();
    const data = this.selectInputs.get(key);
    return data ? (JSON.parse(data) as Result['inputs']) : undefined;
  }

  put(key: Key, checkId: string, result: Result): void {
    this.db
      .prepare('INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)')
      .run(key, checkId, result.finishedAt, result.durationMs ?? null, JSON.stringify(result));
  }
}
