import { join } from 'node:path';
import { namesIn, statsOf } from '@oguard/os';

export interface Entry {
  path: string;
  /** With all that is in it. */
  bytes: number;
  /** The last change to anything in it. A copy may keep its source's time of writing, so that is not used. */
  changedAt: number;
}

/** Links are not followed. */
function entryAt(path: string): Entry {
  const stats = statsOf(path);
  const entry = { path, bytes: Math.max(stats?.size ?? 0, 512 * (stats?.blocks ?? 0)), changedAt: stats?.ctimeMs ?? 0 };
  for (const { bytes, changedAt } of stats?.isDirectory() ? entriesIn(path) : []) {
    entry.bytes += bytes;
    entry.changedAt = Math.max(entry.changedAt, changedAt);
  }
  return entry;
}

export const entriesIn = (folder: string, named = /^/): Entry[] =>
  namesIn(folder).flatMap((name) => (named.test(name) ? entryAt(join(folder, name)) : []));

export const megabytesOf = (entries: Entry[]): number => entries.reduce((sum, { bytes }) => sum + bytes, 0) / 2 ** 20;

/** Those that do not fit once the latest have taken their room. */
export function beyond(megabytes: number, entries: Entry[]): Entry[] {
  let room = megabytes * 2 ** 20;
  return entries.toSorted((a, b) => b.changedAt - a.changedAt).filter(({ bytes }) => (room -= bytes) < 0);
}
