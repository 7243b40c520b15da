import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isBusy, openDatabase, type Database } from './database.ts';

/** A lock between processes. It is SQLite's file lock, so the system frees it when its holder dies. */
export class Lock {
  private constructor(private readonly db: Database) {}

  /** Undefined when another process still holds it after `waitMs`. */
  static take(stateDir: string, name: string, waitMs = 0): Lock | undefined {
    // If the state was removed, taking a lock must not bring the folder back.
    if (existsSync(stateDir)) mkdirSync(join(stateDir, 'locks'), { recursive: true });
    const db = openDatabase(join(stateDir, 'locks', name), waitMs);
    try {
      db.exec('BEGIN IMMEDIATE');
      return new Lock(db);
    } catch (error) {
      db.close();
      if (isBusy(error)) return undefined;
      throw error;
    }
  }

  static isHeld(stateDir: string, name: string): boolean {
    const lock = Lock.take(stateDir, name);
    lock?.release();
    return lock === undefined;
  }

  release(): void {
    this.db.close();
  }
}
