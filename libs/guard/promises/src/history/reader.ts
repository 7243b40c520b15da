// Reads a host's history file onwards from a cursor. Only visible assistant text is looked at, and none of it is kept.
import { statSync } from 'node:fs';
import { maskCredentials } from '@oguard/masking';
import type { History, HistoryRecord, Who } from '@oguard/model';
import { linesFrom, parseJson, readRange } from '@oguard/os';
import { clip } from '@oguard/util';
import { diagnose } from '../diagnostics.ts';
import { mayHoldPromise } from '../making/prose.ts';
import type { Cursor, PromiseRecord } from '../record.ts';

const SAMPLE = 2048;
const MOST_CALLS = 100;
const BATCH = { records: 2000, characters: 2 << 20 };

/** Takes the promises in a text, and returns the problems that the agent has not been told of. */
export type Hear = (record: PromiseRecord, text: string) => string[];

export interface Batch {
  records: HistoryRecord[];
  /** How many visible messages it passed, whether or not they promise anything. */
  messages: number;
  cursor: Cursor;
  /** Nothing is left to read. */
  last: boolean;
  faults: ('truncated' | 'replaced' | 'unreadable')[];
}

/** FNV-1a over the file's start and the bytes before the offset. A real hash would cost a hook the loading of one. */
function checkOf(path: string, offset: number): string {
  const length = Math.min(SAMPLE, offset);
  const bytes = offset === 0 ? [] : [...readRange(path, 0, length), ...readRange(path, offset - length, length)];
  return (bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 16_777_619), 2_166_136_261) >>> 0).toString(16);
}

const cursorAt = (path: string, offset: number): Cursor => ({ path, offset, check: checkOf(path, offset) });

/** A cursor after the file's last whole line. */
export function skipHistory(path: string): Cursor {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const start = Math.max(0, size - (1 << 20));
  return cursorAt(path, size === 0 ? 0 : start + readRange(path, start, size - start).lastIndexOf(10) + 1);
}

/** The next batch. A file that is not what the cursor saw is read again from its start. The first `skip` messages are passed over. */
export function readBatch(history: History, path: string, from: Cursor | undefined, { bytes = Infinity, skip = 0 } = {}): Batch {
  const batch: Batch = { records: [], messages: 0, cursor: from ?? cursorAt(path, 0), last: true, faults: [] };
  try {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    const known = from?.path === path ? from : undefined;
    if (known && (size < known.offset || checkOf(path, known.offset) !== known.check))
      batch.faults.push(size < known.offset ? 'truncated' : 'replaced');
    const start = known && batch.faults.length === 0 ? known.offset : 0;
    let offset = start;
    let characters = 0;
    for (const { text, end, ended } of size > start ? linesFrom(path, start) : []) {
      const value = text?.trim() === '' ? {} : parseJson(text);
      // The host may be in the middle of writing it.
      if (!ended && value === undefined) break;
      offset = end;
      if (typeof value !== 'object' || value === null) batch.faults.push('unreadable');
      const item = typeof value === 'object' && value !== null ? history.read(value as Record<string, unknown>) : {};
      if (item.text) {
        batch.messages++;
        if (batch.messages <= skip || !mayHoldPromise(item.text)) item.text = undefined;
      }
      if (item.text || item.calls?.length || item.who) batch.records.push(item);
      characters += item.text?.length ?? 0;
      batch.last =
        end >= size ||
        (batch.records.length + batch.faults.length < BATCH.records && characters < BATCH.characters && end - start < bytes);
      if (!batch.last) break;
    }
    return { ...batch, cursor: cursorAt(path, offset) };
  } catch {
    return { ...batch, records: [], last: true, faults: ['unreadable'] };
  }
}

export const holdsPromises = ({ records }: Batch): boolean => records.some(({ text }) => text !== undefined);

const FAULTS = {
  truncated: "The host's history file became shorter after it was read.",
  replaced: "The host's history file was replaced after it was read.",
  unreadable: "A part of the host's history file could not be read.",
};

/** Applies a batch, and returns the problems with directives that are news. Without `hear`, promises are passed over. */
export function applyBatch(record: PromiseRecord, { records, cursor, faults }: Batch, hear: Hear | undefined): string[] {
  for (const fault of new Set(faults)) diagnose(record, `history.${fault}`, 'history', FAULTS[fault], Date.now());
  record.cursor = cursor;
  return records.flatMap(({ text, calls = [], who }) => {
    noteWho(record.who, who);
    const problems = text && hear ? hear(record, text) : [];
    noteCalls(record, calls);
    return problems;
  });
}

/** Notes where calls stand in the history, so that one which began before a promise cannot clear it. */
function noteCalls(record: PromiseRecord, ids: string[]): void {
  for (const id of ids) {
    if (record.calls.some(([known]) => known === id)) continue;
    record.position++;
    record.calls.push([clip(id, 100), record.position]);
  }
  record.calls.splice(0, record.calls.length - MOST_CALLS);
}

/** The latest marker wins. One that is not a plain name is none. */
export function noteWho(known: Who, markers: Who = {}): void {
  for (const [key, value] of Object.entries(markers)) {
    // Most events repeat what is known, and need not compile the patterns for secrets.
    if (value === undefined || value === known[key as keyof Who]) continue;
    if (/^[\w.:/@[\] -]{1,80}$/.test(value)) known[key as keyof Who] = maskCredentials(value);
  }
}
