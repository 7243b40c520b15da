import { statSync } from 'node:fs';
import type { Cursor, History } from '@oguard/model';
import { hearingAt, readOn, skipHistory, takeIn, type Batch } from './history.ts';
import type { Ledgers } from './ledgers.ts';

/** A ledger keeps no more conversations than this. */
const MOST_FILES = 50;

interface Source {
  host: string;
  session: string;
  path: string;
  history: History;
  modified: number;
}

export interface Backfilled {
  host: string;
  session: string;
  messages: number;
  integrity: 'intact' | Batch['faults'][number];
}

function* batchesOf({ history, path }: Source, from: Cursor | undefined, skip = 0): Generator<Batch> {
  for (let [cursor, left, last] = [from, skip, false]; !last;) {
    const batch = readOn(history, path, cursor, { skip: left });
    yield batch;
    [cursor, left, last] = [batch.cursor, left - batch.messages, batch.last];
  }
}

/** Oldest first. */
function sourcesOf(ledgers: Ledgers, root: string, histories: [string, History][]): Source[] {
  const sources = histories.flatMap(([host, history]) => {
    const known = ledgers.find({ host }).flatMap(({ session }) => {
      const path = ledgers.get(host, session)?.cursor?.path;
      return path === undefined ? [] : [{ session, path }];
    });
    const found = history
      .find(root)
      .filter(({ path, session }) => !known.some((each) => each.path === path || each.session === session));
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
export async function backfill(
  ledgers: Ledgers,
  root: string,
  histories: [string, History][],
  depth: 'live' | 'full' | number,
): Promise<Backfilled[]> {
  const hearing = await hearingAt(root, Date.now());
  const sources = sourcesOf(ledgers, root, histories);
  const skips = typeof depth === 'number' ? skipsFor(sources, depth) : new Map(sources.map((source) => [source, 0]));
  return sources
    .filter((source) => skips.has(source))
    .map((source) => {
      const { host, session, path, history } = source;
      const skip = skips.get(source)!;
      const known = ledgers.get(host, session);
      // A history that is read again is still held to what was read before.
      const faults =
        depth === 'live' || !known?.cursor
          ? []
          : readOn(history, path, known.cursor, { bytes: 0 }).faults.filter((fault) => fault !== 'unreadable');
      const done: Backfilled = { host, session, messages: -skip, integrity: 'intact' };
      for (const batch of batchesOf(source, depth === 'live' ? (known?.cursor ?? skipHistory(path)) : undefined, skip)) {
        batch.faults.unshift(...faults.splice(0));
        done.messages += batch.messages;
        if (done.integrity === 'intact') done.integrity = batch.faults[0] ?? 'intact';
        ledgers.update(host, session, (entry) => {
          takeIn(entry, batch, hearing);
          entry.lastSeen = Math.max(known?.lastSeen ?? 0, Math.floor(source.modified));
          entry.seenFromStart ||= batch.last && depth !== 'live' && skip === 0;
        });
      }
      return done;
    });
}
