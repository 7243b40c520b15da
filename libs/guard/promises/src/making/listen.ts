// Keeps a conversation's record up with each hook event: what the agent promised, and who is working.
import type { History, HookEvent } from '@oguard/model';
import type { Store } from '@oguard/store';
import type { PromiseContext } from '../context.ts';
import { diagnose } from '../diagnostics.ts';
import { applyBatch, holdsPromises, noteWho, readBatch, skipHistory, type Batch } from '../history/reader.ts';
import type { ConversationRef, Cursor, PromiseRecord } from '../record.ts';
import { readRecord, UNCLAIMED, updateRecord } from '../storage.ts';
import { mayHoldPromise } from './prose.ts';

/** What one hook call reads of a history. The rest waits for the next, or for `oguard backfill`. */
const MOST_BYTES = 16 << 20;
const HEARTBEAT_MS = 60_000;

const BEHIND = "The host's history file has not been read to its end. Run: oguard backfill";

/** Takes in the history's new records, and then the event's own text. Returns what the agent must be told. */
export async function listen(
  context: PromiseContext,
  ref: ConversationRef,
  event: HookEvent,
  history: History | undefined,
): Promise<string[]> {
  const { store } = context;
  const now = Date.now();
  const known = readRecord(store, ref)?.cursor;
  const batch = history && newHistory(history, event, known);
  const text = (event.type === 'text' || event.type === 'stop') && mayHoldPromise(event.text) ? event.text : undefined;
  const mayPromise = text !== undefined || (batch !== undefined && holdsPromises(batch));
  const mustHear = mayPromise && (await context.obligationMode()) !== 'off';
  const hear = mustHear ? await (await import('./hearer.ts')).hearerAt(context, now) : undefined;

  const problems = updateRecord(store, ref, (record) => {
    const { cursor } = record;
    const found = batch ? applyBatch(record, batch, hear) : [];
    // Another hook may have read further meanwhile. Its cursor stands, and hearing a promise twice does no harm.
    if (cursor?.offset !== known?.offset) record.cursor = cursor;
    record.diagnostics = record.diagnostics.filter(({ code }) => code !== 'history.behind');
    if (batch?.last === false) diagnose(record, 'history.behind', 'history', BEHIND, now);
    noteEvent(record, event, now);
    adoptUnclaimed(store, record);
    return [...found, ...(text && hear ? hear(record, text) : [])];
  });
  return problems.map((problem) => `Your oguard-evidence directive was not accepted, and promises nothing. ${problem}`);
}

function newHistory(history: History, event: HookEvent, known: Cursor | undefined): Batch | undefined {
  const path = event.transcript;
  if (!path) return undefined;
  // Promises from before the hooks were there may have been kept unseen. Only `backfill` takes those.
  const joinsLate = event.type === 'session.start' && event.source !== 'new' && known?.path !== path;
  return readBatch(history, path, joinsLate ? skipHistory(path) : known, { bytes: MOST_BYTES });
}

function noteEvent(record: PromiseRecord, event: HookEvent, now: number): void {
  const { OGUARD_PROVIDER: provider, OGUARD_SURFACE: surface, OGUARD_MODEL: model, OGUARD_EFFORT: effort } = process.env;
  noteWho(record.who, event.who);
  record.overrides = {};
  noteWho(record.overrides, { provider, surface: surface?.toLowerCase(), model, effort });
  record.seenFromStart ||= event.type === 'session.start' && event.source === 'new';
  record.endedAt = event.type === 'session.end' ? now : undefined;
  // A record that stays the same is not written, which spares most tool calls a write.
  if (event.type !== 'tool.after' || now - record.lastSeen > HEARTBEAT_MS) record.lastSeen = now;
}

function adoptUnclaimed(store: Store, record: PromiseRecord): void {
  const waiting = readRecord(store, UNCLAIMED);
  if (!waiting) return;
  const fresh = waiting.obligations.filter(({ id }) => !record.obligations.some((own) => own.id === id));
  record.obligations.push(...fresh.map((obligation) => ({ ...obligation, position: 0 })));
  record.diagnostics.push(...waiting.diagnostics);
  store.promises.remove(UNCLAIMED.host, UNCLAIMED.conversationId);
}
