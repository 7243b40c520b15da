import { writing, type Database, type Statement } from './database.ts';

/** A cache of values that can be worked out again, sorted into shelves. A value is returned only for the stamp that it was stored with. */
export class Memos {
  private select: Statement<string[], string> | undefined;

  constructor(
    private readonly db: Database,
    private readonly side = '',
  ) {}

  /** Shelves of their own, for work on another tree that must not push out the working tree's. */
  forBaseline(): Memos {
    return new Memos(this.db, 'baseline ');
  }

  get(shelf: string, name: string, stamp: string): unknown {
    this.select ??= this.db
      .prepare<string[], string>('SELECT data FROM memos WHERE shelf = ? AND name = ? AND stamp = ?')
      .pluck();
    const data = this.select.get(this.side + shelf, name, stamp);
    return data === undefined ? undefined : JSON.parse(data);
  }

  put(shelf: string, name: string, stamp: string, value: unknown): void {
    this.putAll(shelf, [{ name, stamp, value }]);
  }

  /** Drops all but the values that were put last. */
  keepLatest(shelf: string, most: number): void {
    const older = 'SELECT rowid FROM memos WHERE shelf = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?';
    writing(this.db, () => this.db.prepare(`DELETE FROM memos WHERE rowid IN (${older})`).run(this.side + shelf, most));
  }

  names(shelf: string): string[] {
    return this.db
      .prepare<[string], string>('SELECT name FROM memos WHERE shelf = ?')
      .pluck()
      .all(this.side + shelf);
  }

  putAll(shelf: string, entries: { name: string; stamp: string; value: unknown }[], dropped: string[] = []): void {
    if (entries.length + dropped.length === 0) return;
    const upsert = this.db.prepare('INSERT OR REPLACE INTO memos VALUES (?, ?, ?, ?)');
    const drop = this.db.prepare('DELETE FROM memos WHERE shelf = ? AND name = ?');
    writing(this.db, () => {
      for (const { name, stamp, value } of entries) upsert.run(this.side + shelf, name, stamp, JSON.stringify(value));
      for (const name of dropped) drop.run(this.side + shelf, name);
    });
  }
}
