// Reads and writes other people's settings files, keeping their links, modes and bytes.
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { writeAtomically } from '@oguard/os';
import { GuardError, messageOf } from '@oguard/util';

/** Where a path leads, even if nothing is there yet. */
export function realPath(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') return path;
    const folder = realPath(dirname(path));
    const dangles = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return dangles ? realPath(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path));
  }
}

/** Text that gives the same bytes when written back, byte-order mark included. Undefined when there is no such file. */
export function readExactly(path: string): string | undefined {
  if (!fs.existsSync(path)) return undefined;
  try {
    const bytes = fs.readFileSync(path);
    if (bytes.subarray(0, 4).includes(0)) throw new Error('it is in UTF-16');
    if (!isUtf8(bytes)) throw new Error('it is not valid UTF-8');
    return bytes.toString();
  } catch (error) {
    throw new GuardError(
      'settings-unreadable',
      `Cannot read ${path}: ${messageOf(error)}`,
      'Make it a readable file in UTF-8, then run this again.',
    );
  }
}

/** Writes through a link and keeps the file's mode. A host that watches the file never sees half of it. */
export function save(path: string, text: string, newMode = 0o666): void {
  const target = realPath(path);
  try {
    const old = fs.statSync(target, { throwIfNoEntry: false });
    if (old) fs.accessSync(target, fs.constants.W_OK);
    writeAtomically(target, text, { mode: old?.mode ?? newMode, ignoresUmask: old !== undefined });
  } catch (error) {
    throw new GuardError(
      'settings-unwritable',
      `Cannot write ${path}: ${messageOf(error)}`,
      'Make it and its folder writable, then run this again.',
    );
  }
}

export function removeIfEmpty(folder: string): void {
  if (fs.existsSync(folder) && fs.lstatSync(folder).isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}

export function isExecutable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}
