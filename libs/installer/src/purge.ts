import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { stateDirOf } from '@oguard/system';
import { removeIfEmpty } from './disk.ts';

/** Removes a worktree's state, and returns the folder if there was one. Policies and saved contracts lie beside it. */
export function purgeState(root: string): string | undefined {
  const folder = stateDirOf(root);
  if (!existsSync(folder)) return undefined;
  // A worker may write once more before it sees that the folder is gone.
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  removeIfEmpty(dirname(folder));
  return folder;
}
