// Which files git tracks, and which it ignores.
import { join, posix } from 'node:path';
import { pathWithin } from '@oguard/os';
import { git } from '../run-git.ts';
import { worktreeAround } from './layout.ts';

export function trackedAmong(root: string, paths: string[]): Set<string> {
  const tracked = new Set(paths.length > 0 ? git(root, ['ls-files', '-z', '--recurse-submodules']).split('\0') : []);
  return new Set(paths.filter((path) => tracked.has(path)));
}

/** Ignored files and folders directly below a folder's tracked content. Folders end in a slash. */
export function ignoredIn(root: string, folder: string): string[] {
  // The folder may be in a submodule, which alone knows what it ignores.
  const owner = pathWithin(root, worktreeAround(join(root, folder)) ?? root) ?? '.';
  const args = ['--literal-pathspecs', 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', '--'];
  return git(join(root, owner), [...args, posix.relative(owner, folder) || '.'])
    .split('\0')
    .filter(Boolean)
    .map((path) => posix.join(owner, path));
}
