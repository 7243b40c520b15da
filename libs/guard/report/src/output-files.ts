// Files that the user names for the guard to write. A slip in that name must cost them nothing.
import { existsSync, lstatSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { holdsVerdict, mayBeVerdictFile, tryGit, worktreeAround } from '@oguard/git';
import { GuardError, messageOf } from '@oguard/util';

const isTracked = (path: string): boolean =>
  worktreeAround(dirname(path)) !== undefined &&
  tryGit(dirname(path), ['--literal-pathspecs', 'ls-files', '--error-unmatch', '--', basename(path)]).ok;

/** An empty file may have been made for the purpose, as by `mktemp`. A device or a pipe has no content to lose. */
function isUsers(path: string, isEarlierOutput: (path: string) => boolean): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return lstatSync(path, { throwIfNoEntry: false }) !== undefined || (isTracked(path) && !isEarlierOutput(path));
  if (!stats.isFile()) return false;
  return stats.size === 0 ? isTracked(realpathSync(path)) : !isEarlierOutput(path);
}

/** Replaces nothing but what `isEarlierOutput` knows for the guard's own. `name` is as the user gave it, from `cwd`. */
export function writeOutput(cwd: string, name: string, content: string, isEarlierOutput: (path: string) => boolean): void {
  const path = resolve(cwd, name);
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (!isUsers(path, isEarlierOutput)) return writeFileSync(path, content);
  } catch (error) {
    throw new GuardError(
      'unwritable',
      `Cannot write ${name}: ${messageOf(error)}`,
      'Name a file in a folder that you can write to.',
    );
  }
  throw new GuardError(
    'file-in-the-way',
    `${name} is a file of yours, so it was not overwritten.`,
    'Choose another name, or remove that file first.',
  );
}

/** A verdict in any format, or the page. */
export function writeVerdictFile(cwd: string, name: string, content: string): void {
  if (!mayBeVerdictFile(name))
    throw new GuardError(
      'file-in-the-way',
      `${name} is named like source code, so no report was written to it.`,
      'Choose another name, such as report.html.',
    );
  writeOutput(cwd, name, content, (path) => existsSync(path) && holdsVerdict(path));
}
