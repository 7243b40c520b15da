// Finds edits that git overlooks. Git compares change times in whole seconds, so it misses an edit in the same second as the last one
// that keeps the size and restores an old modification time, as `cp -p` does. The index does hold the nanoseconds, so we compare those.
import type { BigIntStats, Stats } from 'node:fs';
import { readText, writeAtomically } from '@oguard/os';

const ENTRY = /(\d+ \w+) 0\t([^\0]*)\0 +ctime: (\d+):(\d+)\n +mtime: (\d+):/g;
const SETTLED_MS = 1100;

interface Search {
  /** As it was before it was listed. */
  index: Stats | undefined;
  /** Where to note an index that needs no more searching. */
  memo: string;
  /** The output of `git ls-files --stage --debug -z`. */
  listing(): string;
  statsOf(name: string): BigIntStats | undefined;
}

/** The index entries of such files, as `git update-index --index-info` takes them. `mayGrow` holds while that second is not over. */
export function findHiddenEdits(search: Search): { entries: string[]; mayGrow: boolean } {
  const { index } = search;
  const stamp = `${index?.ino} ${index?.size} ${index?.mtimeMs}`;
  if (!index || readText(search.memo) === stamp) return { entries: [], mayGrow: false };
  const isSettled = Date.now() - index.mtimeMs > SETTLED_MS;
  const entries: string[] = [];
  let atRisk = false;
  for (const [, content, name, seconds, nanoseconds, modified] of search.listing().matchAll(ENTRY)) {
    // Git itself rereads a file that was modified in the second in which it was recorded.
    if (Number(modified) >= Number(seconds) || nanoseconds === '0' || content!.startsWith('160000')) continue;
    atRisk = true;
    const later = (search.statsOf(name!)?.ctimeNs ?? 0n) - BigInt(seconds!) * 1_000_000_000n;
    if (later > BigInt(nanoseconds!) && later < 1_000_000_000n) entries.push(`${content}\t${name}`);
  }
  if (entries.length === 0 && (isSettled || !atRisk)) writeAtomically(search.memo, stamp);
  return { entries, mayGrow: atRisk && !isSettled };
}
