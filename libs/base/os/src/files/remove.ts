import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, statsOf } from './odd-files.ts';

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
