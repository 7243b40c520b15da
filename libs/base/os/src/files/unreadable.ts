// A repository may hold what we cannot read: another user's files, a database's socket, a pipe. None of it may stop a command.
import { accessSync, constants, type Dirent, lstatSync, type PathLike, readdirSync, type Stats, statSync } from 'node:fs';

/** Undefined for what is gone, or lies in a folder that is closed to us. Links are not followed. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A folder that is gone, or closed to us, is empty. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** A plain file that we may read, or a folder that we may enter. Links are followed. */
export function isReadable(path: PathLike): boolean {
  try {
    const stats = statSync(path);
    accessSync(path, stats.isDirectory() ? constants.R_OK | constants.X_OK : constants.R_OK);
    return stats.isFile() || stats.isDirectory();
  } catch {
    return false;
  }
}

/** None if the folder cannot be listed. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
