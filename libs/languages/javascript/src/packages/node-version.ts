import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { noteRead } from '@oguard/os';

/** That of the `node` which commands will find, which need not be the one that runs the guard. */
export function nodeVersion(): string {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'node'))
    .find((path) => existsSync(noteRead(path)));
  return found === undefined || realpathSync(found) === process.execPath
    ? process.version
    : spawnSync(found, ['--version'], { encoding: 'utf8' }).stdout?.trim();
}
