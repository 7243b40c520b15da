import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ancestors } from '../files/paths.ts';

/** Every line that the guard runs is POSIX shell text. Git for Windows brings a shell, a few folders from its `git.exe`. */
export function posixShell(platform = process.platform, path = process.env.PATH ?? ''): string {
  if (platform !== 'win32') return existsSync('/bin/sh') ? '/bin/sh' : 'sh';
  const folders = path.split(delimiter).filter((folder) => existsSync(join(folder, 'git.exe')));
  const candidates = folders.flatMap((folder) => ancestors(folder).slice(0, 3)).map((folder) => join(folder, 'bin', 'sh.exe'));
  return candidates.find((shell) => existsSync(shell)) ?? 'sh.exe';
}
