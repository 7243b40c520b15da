import { chmodSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, statsOf } from './unreadable.ts';

export function removeDir(dir: string): void {
  const remove = (): void => rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    // A test may have left a folder read-only.
    openUp(dir);
    remove();
  }
}

/** Links are not followed, as they may lead to the user's own folders. */
function openUp(path: string): void {
  if (!statsOf(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of namesIn(path)) openUp(join(path, name));
}

/** Removes those of the paths that belong to this user and are at least that old. */
export function removeOwn(paths: string[], leastAgeMs = 0): void {
  for (const path of paths) {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const isOwn = stats !== undefined && stats.uid === (process.getuid?.() ?? stats.uid);
    if (isOwn && (leastAgeMs === 0 || Date.now() - stats.ctimeMs > leastAgeMs)) removeDir(path);
  }
}
