import type { Session, Verdict } from '@oguard/model';
import { writing, type Database } from './database.ts';

export class Sessions {
  constructor(private readonly db: Database) {}

  /** Newest first. */
  open(): Session[] {
    const rows = this.db.prepare<[], string>("SELECT data FROM sessions WHERE state = 'open' ORDER BY rowid DESC").pluck().all();
    return rows.map((data) => JSON.parse(data) as Session);
  }

  /** Newest first. */
  closed(most: number): Session[] {
    const query = "SELECT data FROM sessions WHERE state != 'open' ORDER BY rowid DESC LIMIT ?";
    const rows = this.db.prepare<[number], string>(query).pluck().all(most);
    return rows.map((data) => JSON.parse(data) as Session);
  }

  /** Closed sessions that left changes behind, newest first. */
  leftUnfinished(): Session[] {
    const query =
      "SELECT data FROM sessions WHERE state != 'open' AND json_array_length(data, '$.leftChanged') > 0 ORDER BY rowid DESC";
    return this.db
      .prepare<[], string>(query)
      .pluck()
      .all()
      .map((data) => JSON.parse(data) as Session);
  }

  /** Oldest first. */
  log(id: string): { at: number; type: string; detail: object }[] {
    const query = 'SELECT at, type, data FROM session_events WHERE session = ? ORDER BY rowid';
    return this.db
      .prepare<[string], { at: number; type: string; data: string }>(query)
      .all(id)
      .map(({ at, type, data }) => ({ at, type, detail: JSON.parse(data) as object }));
  }

  /** Every change to a session is saved with the event that explains it. */
  save(session: Session, type: string, detail: object = {}): void {
    writing(this.db, () => {
      this.db
        .prepare(
          'INSERT INTO sessions (id, state, data) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET state = excluded.state, data = excluded.data',
        )
        .run(session.id, session.state, JSON.stringify(session));
      this.db.prepare('INSERT INTO session_events VALUES (?, ?, ?, ?)').run(session.id, Date.now(), type, JSON.stringify(detail));
    });
  }

  startOf(id: string | null): number | undefined {
    return this.db.prepare<[string | null], number>("SELECT data ->> 'startedAt' FROM sessions WHERE id = ?").pluck().get(id);
  }

  markBegun(id: string): void {
    this.db.prepare("UPDATE sessions SET data = json_set(data, '$.begun', json('true')) WHERE id = ?").run(id);
  }

  changedSinceVerdict(id: string): boolean {
    return (
      this.db.prepare('SELECT 1 FROM sessions JOIN session_events ON session = id WHERE id = ? AND at > verdict_at').get(id) !==
      undefined
    );
  }

  saveVerdict(id: string, verdict: Verdict): void {
    this.db
      .prepare('UPDATE sessions SET verdict = ?, verdict_at = ? WHERE id = ?')
      .run(JSON.stringify(verdict), Date.now() - verdict.duration_ms, id);
  }

  lastVerdict(id: string): Verdict | undefined {
    const data = this.db.prepare<[string], string | null>('SELECT verdict FROM sessions WHERE id = ?').pluck().get(id);
    return data ? (JSON.parse(data) as Verdict) : undefined;
  }
}
