/** What the store needs of a SQLite driver. It is a part of better-sqlite3's own interface. */
export interface Database {
  readonly inTransaction: boolean;
  prepare<Parameters extends unknown[] = unknown[], Row = unknown>(sql: string): Statement<Parameters, Row>;
  exec(sql: string): this;
  /** With `simple`, the first column of the first row. Otherwise every row. */
  pragma(text: string, options?: { simple: true }): unknown;
  close(): void;
}

/** A failure carries SQLite's name for it in `code`, such as `SQLITE_BUSY`. */
export interface Statement<Parameters extends unknown[], Row> {
  run(...parameters: Parameters): { changes: number; lastInsertRowid: number | bigint };
  get(...parameters: Parameters): Row | undefined;
  all(...parameters: Parameters): Row[];
  iterate(...parameters: Parameters): Iterable<Row>;
  /** From now on, a row is its first column. */
  pluck(): this;
  /** From now on, a row is an array. */
  raw(): this;
}

/** `timeout` is how many milliseconds to wait for another connection's lock. */
export type Driver = new (path: string, options: { timeout: number }) => Database;
