// Jest keys a transformed module by its text alone, though a transformer may have read other files to make it.
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readLog } from '@oguard/git';
import { removeDir, stateOf, workDirOf, type Entry, type TransformEntry } from '@oguard/os';

/** A cache folder for Jest that is kept with a log of those files, and emptied when one of them has changed. */
export class TransformCache {
  readonly folder: string;
  readonly log: string;

  constructor(root: string, name: string) {
    this.folder = join(workDirOf(root), 'cache', 'jest', name);
    this.log = join(this.folder, 'transformers.log');
    const isStale = ([[, path], state]: TransformEntry): boolean => stateOf(statSync(path, { throwIfNoEntry: false })) !== state;
    if (readLog<TransformEntry>(this.log).some(isStale)) removeDir(this.folder);
    mkdirSync(this.folder, { recursive: true });
  }

  /** A run that is served from the cache rests on these, though it does not read them. */
  entries(): Entry[] {
    return readLog<TransformEntry>(this.log).map(([entry]) => entry);
  }
}
