import type { Database } from './database.ts';

/** What can be worked out again. Each name holds one value, good only for the stamp that it was made under. */
export class Memos {
  constructor(
    private readonly db: Database,
    private readonly side = '',
  ) {}

  /** Shelves of their own, for work on another tree that must not push out the working tree's. */
  forBaseline(): Memos {
    return new Memos(this.db, 'baseline ');
  }

  get(shelf: string, name: string, stamp: string): unknown {
    const data = this.db
      .prepare<string[], string>('SELECT data FROM memos WHERE shelf = ? AND name = ? AND stamp = ?')
      .pluck()
      .get(this.side + shelf, name, stamp);
    return data === undefined ? undefined : JSON.parse(data);
  }

  put(shelf: string, name: string, stamp: string, value: unknown): void {
    this.putAll(shelf, [{ name, stamp, value }]);
  }

  *all(shelf: string): Generator<{ name: string; stamp: string; value: unknown }> {
    const rows = this.db
      .prepare<[string], { name: string; stamp: string; data: string }>('SELECT name, stamp, data FROM memos WHERE shelf = ?')
      .iterate(this.side + shelf);
    for (const { name, stamp, data } of rows) yield { name, stamp, value: JSON.parse(data) };
  }

  putAll(shelf: string, entries: { name: string; stamp: string; value: unknown }[], dropped: string[] = []): void {
    if (entries.length + dropped.length === 0) return;
    const upsert = this.db.prepare('INSERT OR REPLACE INTO memos VALUES (?, ?, ?, ?)');
    const drop = this.db.prepare('DELETE FROM memos WHERE shelf = ? AND name = ?');
    this.db.transaction(() => {
      for (const { name, stamp, value } of entries) upsert.run(this.side + shelf, name, stamp, JSON.stringify(value));
      for (const name of dropped) drop.run(this.side + shelf, name);
    })();
  }
}
