import type { Decision, Violation } from '@oguard/model';
import type { Database } from './database.ts';

/** A request is kept here too, so that one id space and one decision serve both. It has only the first five fields. */
export type Shown = Pick<Violation, 'id' | 'rule_id' | 'message' | 'next_action' | 'needs_approval'> &
  Partial<Pick<Violation, 'severity' | 'file' | 'line' | 'topic' | 'input_hash' | 'baseline' | 'evidence' | 'covers'>> & {
    /** For an exception: the findings that it was asked for. */
    excuses?: Shown[];
    /** For a finding whose id does not name its content: the content that it was shown with. */
    shown_content?: string;
  };

/** Every finding that a verdict showed, by its fingerprint, with what a person made of it. */
export class Findings {
  constructor(private readonly db: Database) {}

  /** One that was decided stays as the person saw it. */
  note(violations: Shown[]): void {
    const upsert = this.db.prepare(
      'INSERT INTO findings (id, data, first_seen, last_seen) VALUES (@id, @data, @now, @now) ON CONFLICT (id) DO UPDATE SET data = iif(decision IS NULL, @data, data), last_seen = @now',
    );
    for (const violation of violations) upsert.run({ id: violation.id, data: JSON.stringify(violation), now: Date.now() });
  }

  get(id: string): Shown | undefined {
    const data = this.db.prepare<[string], string>('SELECT data FROM findings WHERE id = ?').pluck().get(id);
    return data === undefined ? undefined : (JSON.parse(data) as Shown);
  }

  /** Null takes a decision back. What was decided once can be decided again. */
  decide(id: string, decision: Decision | null): void {
    this.db
      .prepare(
        "UPDATE findings SET decision = ?, decided_at = ?, data = json_set(data, '$.needs_approval', json('true')) WHERE id = ?",
      )
      .run(decision, Date.now(), id);
  }

  setShownContent(id: string, content: string): void {
    this.db.prepare("UPDATE findings SET data = json_set(data, '$.shown_content', ?) WHERE id = ?").run(content, id);
  }

  /** The open question that was shown later about the same thing, with other content. */
  successorOf(id: string): string | undefined {
    const query = `SELECT later.id FROM findings AS own, findings AS later
      WHERE own.id = ? AND later.data ->> 'topic' = own.data ->> 'topic' AND later.last_seen > own.last_seen AND later.decision IS NULL
      ORDER BY later.last_seen DESC`;
    return this.db.prepare<[string], string>(query).pluck().get(id);
  }

  /** The findings of a rule that verdicts showed between a time and the decision on a request. */
  shownBefore(request: string, rule: string, since: number): Shown[] {
    const query = `SELECT data FROM findings WHERE data ->> 'rule_id' = ? AND data ->> 'severity' IS NOT NULL AND last_seen >= ?
      AND first_seen <= (SELECT decided_at FROM findings WHERE id = ?)`;
    const rows = this.db.prepare<[string, number, string], string>(query).pluck().all(rule, since, request);
    return rows.map((data) => JSON.parse(data) as Shown);
  }

  /** The findings that verdicts said a request would settle, oldest first. */
  askedUnder(request: string): Shown[] {
    const query = "SELECT data FROM findings WHERE instr(data, ?) AND data ->> 'request_id' = ? ORDER BY last_seen";
    const rows = this.db.prepare<[string, string], string>(query).pluck().all(request, request);
    return rows.map((data) => JSON.parse(data) as Shown);
  }

  /** Latest first. */
  answered(): (Shown & { at: number; decision: Decision })[] {
    const query = 'SELECT data, decided_at AS at, decision FROM findings WHERE decision IS NOT NULL ORDER BY decided_at DESC';
    const rows = this.db.prepare<[], { data: string; at: number; decision: Decision }>(query).all();
    return rows.map(({ data, at, decision }) => ({ ...(JSON.parse(data) as Shown), at, decision }));
  }

  /** Those whose answer was taken back after a time. */
  revokedSince(time: number): Shown[] {
    const query = 'SELECT data FROM findings WHERE decision IS NULL AND decided_at > ?';
    const rows = this.db.prepare<[number], string>(query).pluck().all(time);
    return rows.map((data) => JSON.parse(data) as Shown);
  }

  /** Latest first. */
  approvals(): (Shown & { at: number })[] {
    return this.answered().filter(({ decision }) => decision === 'approved');
  }

  /** Whether a finding of this rule was ever put to a person, who has not allowed it. */
  hasUnapproved(rule: string): boolean {
    const query =
      "SELECT 1 FROM findings WHERE data ->> 'rule_id' = ? AND data ->> 'needs_approval' AND decision IS NOT 'approved'";
    return this.db.prepare(query).get(rule) !== undefined;
  }

  /** When a person last gave or took back an answer that a verdict can rest on. */
  lastDecidedAt(): number {
    const query = "SELECT max(decided_at) FROM findings WHERE decided_at AND data ->> 'rule_id' != 'command.dangerous'";
    return this.db.prepare<[], number | null>(query).pluck().get() ?? 0;
  }

  /** How many different findings each rule has had. A request has no severity, and is none. */
  countsByRule(): Map<string, number> {
    const query =
      "SELECT data ->> 'rule_id', count(DISTINCT coalesce(data ->> 'topic', id)) FROM findings WHERE data ->> 'severity' IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1";
    return new Map(this.db.prepare<[], [string, number]>(query).raw().all());
  }

  decisions(): Map<string, Decision> {
    return new Map(
      this.db.prepare<[], [string, Decision]>('SELECT id, decision FROM findings WHERE decision IS NOT NULL').raw().all(),
    );
  }
}
