import type { Decision, Violation } from '@oguard/model';
import type { Database } from './database.ts';

/** A request is kept here too, so that one id space and one decision serve both. */
type Shown = Pick<Violation, 'id' | 'rule_id' | 'message' | 'next_action' | 'needs_approval'>;

/** Every finding that a verdict showed, by its fingerprint, with what a person made of it. */
export class Findings {
  constructor(private readonly db: Database) {}

  note(violations: Shown[]): void {
    const upsert = this.db.prepare(
      'INSERT INTO findings (id, data, first_seen, last_seen) VALUES (@id, @data, @now, @now) ON CONFLICT (id) DO UPDATE SET data = @data, last_seen = @now',
    );
    for (const violation of violations) upsert.run({ id: violation.id, data: JSON.stringify(violation), now: Date.now() });
  }

  get(id: string): Shown | undefined {
    const data = this.db.prepare<[string], string>('SELECT data FROM findings WHERE id = ?').pluck().get(id);
    return data === undefined ? undefined : (JSON.parse(data) as Shown);
  }

  /** Null takes a decision back. */
  decide(id: string, decision: Decision | null): void {
    this.db.prepare('UPDATE findings SET decision = ?, decided_at = ? WHERE id = ?').run(decision, Date.now(), id);
  }

  /** How many different findings each rule has had. A request has no severity, and is none. */
  countsByRule(): Map<string, number> {
    const query =
      "SELECT data ->> 'rule_id', count(*) FROM findings WHERE data ->> 'severity' IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1";
    return new Map(this.db.prepare<[], [string, number]>(query).raw().all());
  }

  decisions(): Map<string, Decision> {
    return new Map(
      this.db.prepare<[], [string, Decision]>('SELECT id, decision FROM findings WHERE decision IS NOT NULL').raw().all(),
    );
  }
}
