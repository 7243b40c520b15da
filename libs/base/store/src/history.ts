import type { PastVerdict, Trace, Verdict } from '@oguard/model';
import type { Database } from './database.ts';

const VERDICTS_KEPT = 5000;
const TRACES_KEPT = 30;

/** The name that a trace is stored under. Verdicts with the same name judged the same change. */
export const traceName = ({ tree, baseline, mode, session }: Verdict): string => [tree, baseline, mode, session].join(' ');

/** A line for each of the latest verdicts, and the workings of the last few that had anything new. */
export class History {
  constructor(private readonly db: Database) {}

  add(verdict: PastVerdict): void {
    const { lastInsertRowid } = this.db.prepare('INSERT INTO verdicts (data) VALUES (?)').run(JSON.stringify(verdict));
    this.db.prepare('DELETE FROM verdicts WHERE id <= ?').run(Number(lastInsertRowid) - VERDICTS_KEPT);
  }

  /** The latest ones, oldest first. */
  verdicts(most = VERDICTS_KEPT): PastVerdict[] {
    const rows = this.db.prepare<[number], string>('SELECT data FROM verdicts ORDER BY id DESC LIMIT ?').pluck().all(most);
    return rows.map((data) => JSON.parse(data) as PastVerdict).toReversed();
  }

  /** `make` is called only if the trace of that name has another stamp. */
  keepTrace(name: string, stamp: string, make: () => Trace): void {
    if (this.db.prepare('SELECT 1 FROM traces WHERE name = ? AND stamp = ?').get(name, stamp)) return;
    this.db.prepare("UPDATE traces SET name = '' WHERE name = ?").run(name);
    const { lastInsertRowid } = this.db
      .prepare('INSERT INTO traces (name, stamp, data) VALUES (?, ?, ?)')
      .run(name, stamp, JSON.stringify(make()));
    this.db.prepare('DELETE FROM traces WHERE id <= ?').run(Number(lastInsertRowid) - TRACES_KEPT);
  }

  trace(name: string): Trace | undefined {
    const data = this.db.prepare<[string], string>('SELECT data FROM traces WHERE name = ?').pluck().get(name);
    return data === undefined ? undefined : (JSON.parse(data) as Trace);
  }

  /** Latest first, with those that a later one has taken the name of. */
  traces(): Trace[] {
    const rows = this.db.prepare<[], string>('SELECT data FROM traces ORDER BY id DESC').pluck().all();
    return rows.map((data) => JSON.parse(data) as Trace);
  }
}
