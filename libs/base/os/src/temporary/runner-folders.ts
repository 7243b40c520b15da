// Folders that a test runner makes in the temporary folder under names of its own. Each run lists them, so that they can be removed.
import { appendFileSync, mkdtempSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digest } from '@oguard/util';
import { removeDir, removeOwn } from '../files/remove.ts';
import { readText } from '../files/text.ts';
import { namesIn } from '../files/unreadable.ts';
import { workDirOf } from '../state/paths.ts';
import { temporaryRoot } from './root.ts';

/** The file in which a run lists the folders that its test runner makes in the temporary folder, under names of its own. */
export const runnerFoldersList = (root: string, run: string): string =>
  join(workDirOf(root), 'tmp', `folders-${digest(run).slice(0, 16)}`);

/** A temporary folder for one command, by default the one that this process is part of. It goes when that ends, however it ends. */
export function makeRunnerFolder(list = process.env.OGUARD_FOLDERS): string {
  // As long as the names that Vitest gives.
  const folder = mkdtempSync(join(temporaryRoot(), 'tmp-for-oguard-'));
  if (list) appendFileSync(list, `${folder}\n`);
  return realpathSync(folder);
}

/** A runner that is ended early leaves them behind, with the code that it compiled. */
export function removeRunnerFolders(list: string): void {
  const listed = readText(list)?.split('\n');
  if (!listed) return;
  // A test can write to the list too, so only a name such as Vitest gives is believed.
  removeOwn(listed.filter((path) => /^[\w-]{21}$/.test(basename(path)) && dirname(path) === temporaryRoot()));
  removeDir(list);
}

/** Call it when no command runs in this worktree. */
export function removeAllRunnerFolders(root: string): void {
  const folder = join(workDirOf(root), 'tmp');
  for (const name of namesIn(folder)) if (name.startsWith('folders-')) removeRunnerFolders(join(folder, name));
}
