// Opens SQLite with a driver that works in this Node, and runs transactions.
import { createRequire } from 'node:module';
import { vendoredDir } from '@oguard/os';
import { GuardError, messageOf } from '@oguard/util';
import type { Database, Driver } from './driver.ts';
import { portableDriver } from './portable-driver.ts';

export type { Database, Statement } from './driver.ts';

/** A process keeps to one: two copies of SQLite in it would drop each other's file locks. */
let driver: Driver | undefined;
let name = '@photostructure/sqlite';

/** better-sqlite3 crashes a Node before 22. */
function loadDriver(): Driver {
  if (Number.parseInt(process.versions.node) < 22) return portableDriver();
  try {
    const Preferred = createRequire(import.meta.filename)(vendoredDir('better-sqlite3')) as Driver;
    // It loads its binary for the first connection.
    new Preferred(':memory:', { timeout: 0 }).close();
    name = 'better-sqlite3';
    return Preferred;
  } catch {
    return portableDriver();
  }
}

/** The package that serves this process. Throws if none can open a database. */
export function driverName(): string {
  driver ??= loadDriver();
  new driver(':memory:', { timeout: 0 }).close();
  return name;
}

export function openDatabase(path: string, timeout = 5000): Database {
  try {
    driver ??= loadDriver();
  } catch (error) {
    throw new GuardError(
      'sqlite-binding',
      `No SQLite driver loads in Node ${process.versions.node} on ${process.platform}-${process.arch}: ${messageOf(error).split('\n')[0]}`,
      'Install oguard again. It runs on x64 and arm64.',
    );
  }
  try {
    return new driver(path, { timeout });
  } catch (error) {
    throw new GuardError(
      'state-unreadable',
      `Cannot open the guard's state: ${messageOf(error).split('\n')[0]}`,
      'Make .oguard/state readable and writable.',
    );
  }
}

export const codeOf = (error: unknown): string => (error as { code?: string }).code ?? '';

export const isBusy = (error: unknown): boolean => codeOf(error).startsWith('SQLITE_BUSY');

/** Changes whenever another process has written. */
export const revisionOf = (db: Database): number => db.pragma('data_version', { simple: true }) as number;

const MOST_WAITS = 7;

/**
 * One transaction under the write lock, so that what is read inside stays true until the end.
 * SQLite keeps no queue, so the wait is repeated for as long as other writers make progress.
 */
export function writing<T>(db: Database, work: () => T): T {
  let lastRevision: number | undefined;
  for (let waits = 1; ; waits++) {
    try {
      return inTransaction(db, work);
    } catch (error) {
      if (!isBusy(error) || waits === MOST_WAITS) throw error;
      const revision = revisionOf(db);
      if (revision === lastRevision) throw error;
      lastRevision = revision;
    }
  }
}

/** Inside another transaction, a failure undoes only this one's work. */
function inTransaction<T>(db: Database, work: () => T): T {
  const isNested = db.inTransaction;
  db.exec(isNested ? 'SAVEPOINT nested' : 'BEGIN IMMEDIATE');
  try {
    const result = work();
    db.exec(isNested ? 'RELEASE nested' : 'COMMIT');
    return result;
  } catch (error) {
    // After some failures, such as a full disk, SQLite has rolled back already.
    if (db.inTransaction) db.exec(isNested ? 'ROLLBACK TO nested; RELEASE nested' : 'ROLLBACK');
    throw error;
  }
}
