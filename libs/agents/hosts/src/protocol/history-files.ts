// Helpers for finding a host's transcripts, which are files of JSON lines.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isReadable, linesFrom, parseJson, readRange } from '@oguard/os';
import type { Fields } from './fields.ts';

export const filesIn = (folder: string, recursive = false): string[] =>
  (existsSync(folder) ? readdirSync(folder, { recursive, encoding: 'utf8' }) : [])
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));

/** The first of a file's opening records that is wanted. */
export function openingRecord(path: string, isWanted: (record: Fields) => boolean): Fields | undefined {
  let left = 20;
  for (const { text } of linesFrom(path, 0)) {
    const record = (parseJson(text) ?? {}) as Fields;
    if (isWanted(record)) return record;
    if (--left === 0) break;
  }
  return undefined;
}

const TAIL_BYTES = 1 << 20;

/** The records in a file's last megabyte, latest first. Each is parsed only when it is asked for. */
export function* latestRecords(path: string | undefined): Generator<Fields> {
  if (path === undefined || !isReadable(path) || !statSync(path).isFile()) return;
  const { size } = statSync(path);
  const length = Math.min(size, TAIL_BYTES);
  const bytes = readRange(path, size - length, length);
  for (let end = bytes.length; end > 0;) {
    const lineBreak = bytes.lastIndexOf(10, end - 1);
    const record = parseJson(bytes.toString('utf8', lineBreak + 1, end));
    if (typeof record === 'object' && record !== null) yield record as Fields;
    end = lineBreak;
  }
}
