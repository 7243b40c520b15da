// Paths on this machine.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, relative, sep } from 'node:path';
import { noteRead } from './noted-reads.ts';

/** The path from a folder, with forward slashes; undefined when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).split(sep).join('/');
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner || '.';
}

/** One path of the repository, as a folder of it sees it. */
export const pathFrom = (folder: string, path: string): string => posix.relative(`/${folder}`, `/${path}`) || '.';

/** A folder and those above it, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** The path of something in the nearest `node_modules` that has it. */
export function findInstalled(from: string, name: string): string | undefined {
  return ancestors(from)
    .map((folder) => join(folder, 'node_modules', name))
    .find((path) => existsSync(noteRead(path)));
}
