// @photostructure/sqlite, made to behave as better-sqlite3 does. Its one binary loads in every Node from 20 on.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { vendoredDir } from '@oguard/os';
import type * as Portable from '@photostructure/sqlite';
import type { Database, Driver, Statement } from './driver.ts';

type Connection = InstanceType<typeof Portable.DatabaseSync>;
type Prepared = ReturnType<Connection['prepare']>;

export function portableDriver(): Driver {
  const { DatabaseSync } = loadBinding();
  return class extends PortableDatabase {
    constructor(path: string, { timeout }: { timeout: number }) {
      super(withCodes(() => new DatabaseSync(path, { timeout })));
    }
  };
}

function loadBinding(): typeof Portable {
  const require = createRequire(import.meta.filename);
  const home = vendoredDir('@photostructure/sqlite');
  try {
    // The package's entry loads another package to search for this file, which every hook would wait for.
    return require(join(home, `prebuilds/${process.platform}-${process.arch}/@photostructure+sqlite.glibc.node`));
  } catch {
    return require(home);
  }
}

class PortableDatabase implements Database {
  constructor(private readonly connection: Connection) {}

  get inTransaction(): boolean {
    return this.connection.isOpen && this.connection.isTransaction;
  }

  prepare<Parameters extends unknown[], Row>(sql: string): Statement<Parameters, Row> {
    const prepared = withCodes(() => this.connection.prepare(sql));
    return new PortableStatement(prepared, this.connection);
  }

  exec(sql: string): this {
    withCodes(() => this.connection.exec(sql));
    return this;
  }

  pragma(text: string, options?: { simple: true }): unknown {
    const statement = this.prepare(`PRAGMA ${text}`);
    return options?.simple ? statement.pluck().get() : statement.all();
  }

  close(): void {
    if (!this.connection.isOpen) return;
    // The file stays open until its statements are collected, and an open transaction would keep its lock as long.
    if (this.inTransaction) this.exec('ROLLBACK');
    this.connection.close();
  }
}

class PortableStatement<Parameters extends unknown[], Row> implements Statement<Parameters, Row> {
  private isPlucked = false;

  constructor(
    private readonly prepared: Prepared,
    /** The native statement points to it, but does not keep it from being collected. */
    readonly connection: Connection,
  ) {}

  run(...parameters: Parameters): { changes: number; lastInsertRowid: number | bigint } {
    const { changes, lastInsertRowid } = withCodes(() => this.prepared.run(...parameters.map(bindable)));
    return { changes: Number(changes), lastInsertRowid };
  }

  get(...parameters: Parameters): Row | undefined {
    const row: unknown = withCodes(() => this.prepared.get(...parameters.map(bindable)));
    return row === undefined ? undefined : this.shaped(row);
  }

  all(...parameters: Parameters): Row[] {
    return withCodes(() => this.prepared.all(...parameters.map(bindable))).map((row) => this.shaped(row));
  }

  *iterate(...parameters: Parameters): Iterable<Row> {
    const rows = withCodes(() => this.prepared.iterate(...parameters.map(bindable)));
    try {
      for (const row of rows) yield this.shaped(row);
    } catch (error) {
      // A statement that failed stays active until it is told to end.
      rows.return?.();
      throw named(error);
    }
  }

  pluck(): this {
    this.isPlucked = true;
    return this.raw();
  }

  raw(): this {
    this.prepared.setReturnArrays(true);
    return this;
  }

  private shaped(row: unknown): Row {
    return (this.isPlucked ? (row as unknown[])[0] : row) as Row;
  }
}

/** This driver refuses `undefined`, and cuts text at a NUL, which would make two keys one. */
function bindable(value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\u2400') : (value ?? null);
}

function withCodes<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw named(error);
  }
}

const IOERR_SHMSIZE = 4874;

/** A failure while many rows are read comes with SQLite's words alone. */
const CODES_BY_MESSAGE: Record<string, string> = {
  'database is locked': 'SQLITE_BUSY',
  'file is not a database': 'SQLITE_NOTADB',
  'database disk image is malformed': 'SQLITE_CORRUPT',
  'database or disk is full': 'SQLITE_FULL',
};

function named(error: unknown): unknown {
  const failure = error as Error & { code?: string; sqliteCodeName?: string; sqliteExtendedCode?: number };
  if (failure.code !== 'ERR_SQLITE_ERROR') return error;
  failure.code =
    failure.sqliteExtendedCode === IOERR_SHMSIZE
      ? 'SQLITE_IOERR_SHMSIZE'
      : (failure.sqliteCodeName ?? CODES_BY_MESSAGE[failure.message] ?? 'SQLITE_ERROR');
  return failure;
}
