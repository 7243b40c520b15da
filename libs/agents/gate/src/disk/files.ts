// The only module that reads the file system. Nothing here throws.
import { lstatSync, readdirSync, readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isWorktree } from '@oguard/git';
import { ancestors, decodeText } from '@oguard/os';

const LARGEST_FILE = 1_000_000;

let looks = 0;

/** How often the disk has been read. A judgement that leaves this as it was follows from the text alone. */
export const looksAtDisk = (): number => looks;

function attempt<T>(read: () => T): T | undefined {
  looks++;
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const statOf = (path: string, follow = false): Stats | undefined =>
  attempt(() => (follow ? statSync : lstatSync)(path, { throwIfNoEntry: false }));

export function kindOf(path: string, follow = false): 'folder' | 'link' | 'file' | undefined {
  const stats = statOf(path, follow);
  return stats && (stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'file');
}

export const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

/** Only a regular file: reading a pipe could block. */
export function readText(path: string): string | undefined {
  const stats = statOf(path, true);
  return stats?.isFile() && stats.size <= LARGEST_FILE ? attempt(() => decodeText(readFileSync(path))) : undefined;
}

/** Resolves links as far as the path exists. */
export function realPath(path: string): string {
  const parent = dirname(path);
  return attempt(() => realpathSync.native(path)) ?? (parent === path ? path : resolve(realPath(parent), basename(path)));
}

export const worktreeOf = (path: string): string | undefined => attempt(() => ancestors(path).find(isWorktree));

/** The nearest folder, from this one up, that holds `name`. */
export function folderWith(name: string, folder: string): string | undefined {
  if (kindOf(`${folder}/${name}`)) return folder;
  return dirname(folder) === folder ? undefined : folderWith(name, dirname(folder));
}
