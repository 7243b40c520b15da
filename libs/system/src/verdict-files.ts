import { closeSync, fstatSync, lstatSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';

const OPENING = /^\{"(schema_version":1,"status":"\w+","mode|status":"error","error":\{"code)":/;

/** Output that was redirected into the working tree, or is about to be. It is no part of the change that it judges. */
export function isVerdictFile(path: string): boolean {
  const stats = path.endsWith('.json') ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (!stats?.isFile()) return false;
  try {
    if (stats.size === 0)
      return /shard|verdict/i.test(basename(path)) || (fstatSync(1).ino === stats.ino && fstatSync(1).dev === stats.dev);
    const [file, start] = [openSync(path, 'r'), Buffer.alloc(64)];
    readSync(file, start);
    closeSync(file);
    return OPENING.test(start.toString());
  } catch {
    return false;
  }
}
