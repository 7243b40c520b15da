// Where a worktree's state is.
import { join } from 'node:path';

export const stateDirOf = (root: string): string => join(root, '.oguard', 'state');

/** For caches and scratch files. Few formatters or linters read a nested `.gitignore`, but all pass over `node_modules`. */
export const workDirOf = (root: string): string => join(stateDirOf(root), 'node_modules', '.work');
