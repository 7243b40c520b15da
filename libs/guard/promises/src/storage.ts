// Reads and writes each conversation's record. One that cannot be read is set aside, and a newer release's is left alone.
import { writeFileSync } from 'node:fs';
import { parseJson } from '@oguard/os';
import { quarantinePath, type Store } from '@oguard/store';
import { GuardError } from '@oguard/util';
import { diagnose } from './diagnostics.ts';
import { blankRecord, type ConversationRef, type PromiseRecord } from './record.ts';

/** The stored format calls a conversation's id `session`. */
type Stored = Omit<PromiseRecord, 'conversationId'> & { session: string };

/** Where promises wait that were made before any hook had seen a conversation. */
export const UNCLAIMED: ConversationRef = { host: 'unknown', conversationId: 'unknown' };

const fromStored = ({ session, ...rest }: Stored): PromiseRecord => ({ conversationId: session, ...rest });

const toStored = ({ version, host, conversationId, ...rest }: PromiseRecord): Stored => ({
  version,
  host,
  session: conversationId,
  ...rest,
});

function isSound(value: unknown): value is Stored {
  const { version, obligations, diagnostics, calls, who, overrides } = (value ?? {}) as Partial<Stored>;
  const holdsObjects = [obligations, diagnostics, calls].every((list) => Array.isArray(list) && list.every(Boolean));
  return (
    version === 1 &&
    holdsObjects &&
    Boolean(who && overrides) &&
    obligations!.every(({ directive }) => Array.isArray(directive?.accept) && Boolean(directive.evidence))
  );
}

export function readRecord(store: Store, ref: ConversationRef): PromiseRecord | undefined {
  const data = store.promises.get(ref.host, ref.conversationId);
  if (data === undefined) return undefined;
  const stored = parseJson(data);
  return isSound(stored) ? fromStored(stored) : updateRecord(store, ref, (fresh) => fresh);
}

/** One transaction, so that events which arrive together are applied one after the other. */
export function updateRecord<T>(store: Store, ref: ConversationRef, change: (record: PromiseRecord) => T): T {
  return store.transaction(() => {
    const data = store.promises.get(ref.host, ref.conversationId);
    const record = recordOrBlank(store, ref, data);
    const result = change(record);
    const changed = JSON.stringify(toStored(record));
    if (changed !== data) store.promises.put(ref.host, ref.conversationId, record.lastSeen, changed);
    return result;
  });
}

/** Latest first. */
export function listRecords(store: Store, { host, conversationId }: Partial<ConversationRef> = {}): ConversationRef[] {
  return store.promises
    .list()
    .filter((each) => host === undefined || each.host === host)
    .filter((each) => conversationId === undefined || each.conversationId === conversationId);
}

function recordOrBlank(store: Store, ref: ConversationRef, data: string | undefined): PromiseRecord {
  const stored = parseJson(data);
  if (isSound(stored)) return fromStored(stored);
  if (((stored as { version?: number } | undefined)?.version ?? 0) > 1)
    throw new GuardError(
      'state-too-new',
      `A newer oguard wrote the ${ref.host} ledger's entry for ${ref.conversationId}, and it is left as it is.`,
      'Upgrade oguard.',
    );
  const record = blankRecord(ref, Date.now());
  if (data !== undefined) {
    writeFileSync(quarantinePath(store.dir, `ledger-${ref.host}-${ref.conversationId}.json`), data);
    const message = "This conversation's ledger could not be read, and was moved to .oguard/state/quarantine.";
    diagnose(record, 'state.quarantined', 'ledger', message, record.firstSeen);
  }
  return record;
}
