// `oguard backfill`: reads promises from the hosts' history files.
import { statSync } from 'node:fs';
import type { History } from '@oguard/model';
import type { Store } from '@oguard/store';
import { GuardError } from '@oguard/util';
import type { PromiseContext } from '../context.ts';
import { hear, hearingAt } from '../making/obligations.ts';
import type { ConversationRef, Cursor } from '../record.ts';
import { listRecords, readRecord, updateRecord } from '../storage.ts';
import { applyBatch, readBatch, skipHistory, type Batch } from './reader.ts';

/** The store keeps no more conversations of one host than this. */
const MOST_FILES = 50;

interface Source extends ConversationRef {
  path: string;
  history: History;
  modified: number;
}

interface Backfilled extends ConversationRef {
  messages: number;
  integrity: 'intact' | Batch['faults'][number];
}

function* batchesOf({ history, path }: Source, from: Cursor | undefined, skip = 0): Generator<Batch> {
  let cursor = from;
  let left = skip;
  for (;;) {
    const batch = readBatch(history, path, cursor, { skip: left });
    yield batch;
    if (batch.last) return;
    cursor = batch.cursor;
    left -= batch.messages;
  }
}

/** Oldest first. */
function sourcesOf(store: Store, root: string, histories: [string, History][]): Source[] {
  const sources = histories.flatMap(([host, history]) => {
    const known = listRecords(store, { host }).flatMap(({ conversationId }) => {
      const path = readRecord(store, { host, conversationId })?.cursor?.path;
      return path === undefined ? [] : [{ conversationId, path }];
    });
    const found = history
      .find(root)
      .filter(({ path, conversationId }) => !known.some((each) => each.path === path || each.conversationId === conversationId));
    return [...known, ...found]
      .map((file) => ({ ...file, host, history, modified: statSync(file.path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .toSorted((a, b) => b.modified - a.modified)
      .slice(0, MOST_FILES);
  });
  return sources.toSorted((a, b) => a.modified - b.modified || (a.path < b.path ? -1 : 1));
}

/** For the last `count` visible messages of all: how many to pass over in each file that holds some. */
function skipsFor(sources: Source[], count: number): Map<Source, number> {
  const skips = new Map<Source, number>();
  let left = count;
  for (const source of sources.toReversed()) {
    if (left <= 0) break;
    let messages = 0;
    for (const batch of batchesOf(source, undefined)) messages += batch.messages;
    skips.set(source, Math.max(0, messages - left));
    left -= messages;
  }
  return skips;
}

/** `live` goes on from each cursor, and sets one at the end of a file that has none. A number is of the latest messages. */
export async function backfillPromises(
  context: PromiseContext,
  histories: [string, History][],
  depth: 'live' | 'full' | number,
): Promise<Backfilled[]> {
  if ((await context.obligationMode()) === 'off')
    throw new GuardError('obligations-off', 'Promises are not tracked here.', 'Set obligations.mode to report or enforce.');
  const { root, store } = context;
  const hearing = await hearingAt(context, Date.now());
  const sources = sourcesOf(store, root, histories);
  const skips = typeof depth === 'number' ? skipsFor(sources, depth) : new Map(sources.map((source) => [source, 0]));
  return sources
    .filter((source) => skips.has(source))
    .map((source) => {
      const { host, conversationId, path, history } = source;
      const skip = skips.get(source)!;
      const known = readRecord(store, source);
      // A history that is read again is still held to what was read before.
      const faults =
        depth === 'live' || !known?.cursor
          ? []
          : readBatch(history, path, known.cursor, { bytes: 0 }).faults.filter((fault) => fault !== 'unreadable');
      const done: Backfilled = { host, conversationId, messages: -skip, integrity: 'intact' };
      for (const batch of batchesOf(source, depth === 'live' ? (known?.cursor ?? skipHistory(path)) : undefined, skip)) {
        batch.faults.unshift(...faults.splice(0));
        done.messages += batch.messages;
        if (done.integrity === 'intact') done.integrity = batch.faults[0] ?? 'intact';
        updateRecord(store, source, (record) => {
          applyBatch(record, batch, (into, text) => hear(into, text, hearing));
          record.lastSeen = Math.max(known?.lastSeen ?? 0, Math.floor(source.modified));
          record.seenFromStart ||= batch.last && depth !== 'live' && skip === 0;
        });
      }
      return done;
    });
}
