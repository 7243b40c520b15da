// Keeps the database small by dropping rows that can be worked out again, or that only feed statistics.
// Nothing here touches what a person or an agent stored.
import { writing, type Database } from './database.ts';

const MB = 2 ** 20;
/** Few enough that a hook which waits for the lock does not notice. */
const ROWS_AT_ONCE = 500;

/** For so many of the latest decisions, what they covered can be shown again. */
const DECISIONS_WITH_TREES = 100;

/** The bytes that each table may hold, and which of its rows may go, latest first. */
const SURPLUS = [
  { table: 'results', most: 64 * MB, size: 'octet_length(data) + 200', order: 'finished_at' },
  { table: 'memos', most: 256 * MB, size: 'octet_length(data) + 200', order: 'rowid' },
  {
    table: 'findings',
    most: 16 * MB,
    size: 'octet_length(data) + 50',
    order: 'last_seen',
    only: "decision IS NULL AND data ->> 'severity' IS NOT NULL",
  },
  { table: 'homework', most: MB, size: '50', order: 'rowid' },
  { table: 'actions', most: MB, size: 'octet_length(prompt) + 100', order: 'at' },
];

/** The tables that can name a tree or a blob of git's which may be read again. */
const NAMING = ['sessions', 'conversations', 'ledgers', 'jobs', 'traces', 'memos'];

/** Drops the oldest rows. Their pages are used again, so the file stops growing, though it does not shrink. */
export function dropSurplus(db: Database): void {
  for (const { table, most, size, order, only = 'true' } of SURPLUS) {
    const ranked = `SELECT rowid AS place, sum(${size}) OVER (ORDER BY ${order} DESC, rowid DESC) AS total FROM ${table} WHERE ${only}`;
    const places = db.prepare<[], number>(`SELECT place FROM (${ranked}) WHERE total > ${most}`).pluck().all();
    // A person may have decided on a finding meanwhile.
    const drop = db.prepare(`DELETE FROM ${table} WHERE rowid IN (SELECT value FROM json_each(?)) AND ${only}`);
    for (let from = 0; from < places.length; from += ROWS_AT_ONCE)
      writing(db, () => drop.run(JSON.stringify(places.slice(from, from + ROWS_AT_ONCE))));
  }
}

/** Whatever looks like an object's id, so that no field has to be remembered here. */
export function objectsNamed(db: Database): Set<string> {
  const ids = new Set<string>();
  const decided = "SELECT data ->> 'input_hash' FROM findings WHERE decision IS NOT NULL AND data ->> 'topic' IS NULL";
  const shown = `SELECT data FROM findings WHERE decision IS NOT NULL ORDER BY decided_at DESC LIMIT ${DECISIONS_WITH_TREES}`;
  for (const query of [...NAMING.map((table) => `SELECT data FROM ${table}`), 'SELECT verdict FROM sessions', decided, shown])
    for (const data of db.prepare<[], string | null>(query).pluck().iterate())
      for (const id of data?.match(/\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b/g) ?? [])
        // A copy, since a match would keep its whole row in memory.
        ids.add(Buffer.from(id).toString());
  return ids;
}
