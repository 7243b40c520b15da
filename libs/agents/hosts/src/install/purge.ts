import { existsSync } from 'node:fs';
import { removeState, removeTemporaryOf, stateDirOf } from '@oguard/os';

/** Removes a worktree's state and temporary folders, and returns the state's folder if there was one. Policies and saved contracts lie beside it. */
export function purgeState(root: string): string | undefined {
  const folder = stateDirOf(root);
  removeTemporaryOf(root);
  if (!existsSync(folder)) return undefined;
  removeState(root);
  return folder;
}
