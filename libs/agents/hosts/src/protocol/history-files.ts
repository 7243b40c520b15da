// Helpers for finding a host's transcripts, which are files of JSON lines.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { linesFrom, parseJson } from '@oguard/os';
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
