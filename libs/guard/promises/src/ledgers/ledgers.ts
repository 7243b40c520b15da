import { writeFileSync } from 'node:fs';
import type { LedgerEntry } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { quarantinePath, type Store } from '@oguard/store';
import { GuardError } from '@oguard/util';
import { diagnose } from '../diagnostics.ts';
import { blankEntry } from '../promises.ts';

/** Where promises wait that were made before any hook had seen a conversation. */
export const UNCLAIMED = { host: 'unknown', session: 'unknown' };

function isSound(value: unknown): value is LedgerEntry {
  const { version, obligations, diagnostics, calls, who, overrides } = (value ?? {}) as Partial<LedgerEntry>;
  const holdsObjects = [obligations, diagnostics, calls].every((list) => Array.isArray(list) && list.every(Boolean));
  return (
    version === 1 &&
    holdsObjects &&
    Boolean(who && overrides) &&
    obligations!.every(({ directive }) => Array.isArray(directive?.accept) && Boolean(directive.evidence))
  );
}

export class Ledgers {
  constructor(readonly store: Store) {}

  get(host: string, session: string): LedgerEntry | undefined {
    const data = this.store.ledgers.get(host, session);
    const entry = parseJson(data);
    return data === undefined ? undefined : isSound(entry) ? entry : this.update(host, session, (fresh) => fresh);
  }

  /** One transaction, so that events which arrive together are applied one after the other. */
  update<T>(host: string, session: string, change: (entry: LedgerEntry) => T): T {
    return this.store.transaction(() => {
      const data = this.store.ledgers.get(host, session);
      const entry = this.read(host, session, data);
      const result = change(entry);
      const changed = JSON.stringify(entry);
      if (changed !== data) this.store.ledgers.put(host, session, entry.lastSeen, changed);
      return result;
    });
  }

  /** Latest first. */
  find({ host, session }: { host?: string | undefined; session?: string | undefined } = {}): { host: string; session: string }[] {
    return this.store.ledgers
      .list()
      .filter((each) => (host ?? each.host) === each.host && (session ?? each.session) === each.session);
  }

  private read(host: string, session: string, data: string | undefined): LedgerEntry {
    const stored = parseJson(data);
    if (isSound(stored)) return stored;
    if (((stored as { version?: number } | undefined)?.version ?? 0) > 1)
      throw new GuardError(
        'state-too-new',
        `A newer oguard wrote the ${host} ledger's entry for ${session}, and it is left as it is.`,
        'Upgrade oguard.',
      );
    const entry = blankEntry(host, session, Date.now());
    if (data !== undefined) {
      writeFileSync(quarantinePath(this.store.dir, `ledger-${host}-${session}.json`), data);
      diagnose(
        entry,
        'state.quarantined',
        'ledger',
        "This conversation's ledger could not be read, and was moved to .oguard/state/quarantine.",
        entry.firstSeen,
      );
    }
    return entry;
  }
}
