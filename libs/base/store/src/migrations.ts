// The database's schema, and the steps that bring an older database up to it.
import { GuardError } from '@oguard/util';
import { writing, type Database } from './database.ts';

/** Each step brings the state to its format. To change the schema, add a step with the next number: never edit a released one. */
const MIGRATIONS = [
  {
    format: 2,
    sql: `
  CREATE TABLE sessions (id TEXT PRIMARY KEY, state TEXT NOT NULL, data TEXT NOT NULL, verdict TEXT, verdict_at INTEGER);
  CREATE TABLE session_events (session TEXT NOT NULL, at INTEGER NOT NULL, type TEXT NOT NULL, data TEXT NOT NULL);
  CREATE TABLE findings (id TEXT PRIMARY KEY, data TEXT NOT NULL, first_seen INTEGER NOT NULL, last_seen INTEGER NOT NULL, decision TEXT, decided_at INTEGER);
  CREATE TABLE results (key TEXT PRIMARY KEY, check_id TEXT NOT NULL, finished_at INTEGER NOT NULL, duration_ms INTEGER, data TEXT NOT NULL);
  CREATE INDEX results_by_check ON results (check_id, finished_at);
  CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, state TEXT NOT NULL, environment TEXT NOT NULL, mode TEXT NOT NULL, data TEXT NOT NULL, outcome TEXT, finished_at INTEGER);
  CREATE TABLE memos (shelf TEXT NOT NULL, name TEXT NOT NULL, stamp TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (shelf, name));
  CREATE TABLE conversations (key TEXT PRIMARY KEY, last_seen INTEGER NOT NULL, data TEXT NOT NULL);
  CREATE TABLE homework (id INTEGER PRIMARY KEY, watcher TEXT NOT NULL, at INTEGER NOT NULL, duration_ms INTEGER NOT NULL, notified INTEGER NOT NULL);
  CREATE TABLE actions (id TEXT PRIMARY KEY, conversation TEXT NOT NULL, at INTEGER NOT NULL, prompt TEXT NOT NULL);
  CREATE TABLE ledgers (host TEXT NOT NULL, session TEXT NOT NULL, last_seen INTEGER NOT NULL, data TEXT NOT NULL, PRIMARY KEY (host, session));
  CREATE TABLE imports (digest TEXT PRIMARY KEY);
  CREATE TABLE verdicts (id INTEGER PRIMARY KEY, data TEXT NOT NULL);
  CREATE TABLE traces (id INTEGER PRIMARY KEY, name TEXT NOT NULL, stamp TEXT NOT NULL, data TEXT NOT NULL);
  `,
  },
];

const FORMAT = MIGRATIONS.at(-1)!.format;

const versionOf = (db: Database): number => db.pragma('user_version', { simple: true }) as number;

export function refuseNewer(db: Database): void {
  const version = versionOf(db);
  if (version <= FORMAT) return;
  throw new GuardError(
    'state-too-new',
    `The state in .oguard/state has format ${version}, and this oguard reads up to ${FORMAT}.`,
    'Upgrade oguard.',
  );
}

export function migrate(db: Database): void {
  if (versionOf(db) === FORMAT) return;
  writing(db, () => {
    refuseNewer(db);
    // Read again under the lock, since another process may have migrated meanwhile.
    const version = versionOf(db);
    for (const { format, sql } of MIGRATIONS) if (format > version) db.exec(sql);
    db.pragma(`user_version = ${FORMAT}`);
  });
}
