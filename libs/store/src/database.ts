import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { GuardError, messageOf } from '@oguard/model';
import type Sqlite from 'better-sqlite3';

export type Database = Sqlite.Database;

export function openDatabase(path: string, timeout: number): Database {
  try {
    const require = createRequire(import.meta.filename);
    const entry = require.resolve('better-sqlite3');
    // Left to itself, the driver loads another package to search for its binding.
    const usual = join(entry, '../../build/Release/better_sqlite3.node');
    return new (require(entry) as typeof Sqlite)(path, { timeout, nativeBinding: existsSync(usual) ? usual : undefined });
  } catch (error) {
    const detail = messageOf(error).split('\n')[0];
    if (codeOf(error).startsWith('SQLITE'))
      throw new GuardError(
        'state-unreadable',
        `Cannot open the guard's state: ${detail}`,
        'Make .oguard/state readable and writable.',
      );
    throw new GuardError(
      'sqlite-binding',
      `better-sqlite3 has no working binding for Node ${process.versions.node}: ${detail}`,
      'Run `npm rebuild better-sqlite3` where oguard is installed, with install scripts allowed (pnpm: `pnpm approve-builds`).',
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
 * SQLite keeps no queue, so in a crowd the wait is repeated while others are seen to get their turn.
 */
export function writing<T>(db: Database, work: () => T): T {
  for (let waits = 1, seen: number | undefined; ; waits++) {
    try {
      return db.transaction(work).immediate();
    } catch (error) {
      if (!isBusy(error) || waits === MOST_WAITS || seen === (seen = revisionOf(db))) throw error;
    }
  }
}
