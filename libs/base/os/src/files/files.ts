import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, relative, sep } from 'node:path';
import { GuardError } from '@oguard/util';
import { PROCESS_TAG } from '../process-tag.ts';
import { isReadable } from './odd-files.ts';
import { noteRead } from './reads.ts';

/** Node cannot hold much more in one string. */
const LARGEST_MB = 500;

/** Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark. */
export function decodeText(bytes: Buffer): string {
  const littleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] !== 0 && bytes[1] === 0);
  const bigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] !== 0);
  return new TextDecoder(littleEndian ? 'utf-16le' : bigEndian ? 'utf-16be' : 'utf-8').decode(bytes);
}

/** Undefined when there is no such file. A pipe on disk is none, as reading it may never end; a shell's `<(...)` is read. */
export function readText(path: string): string | undefined {
  try {
    const stats = statSync(noteRead(path), { throwIfNoEntry: false });
    if (stats && stats.size > LARGEST_MB << 20)
      throw new GuardError('too-large', `${path} is larger than ${LARGEST_MB} MB.`, 'Give a smaller file.');
    if (stats && !stats.isFile() && !/^\/(dev|proc)\//.test(path)) return undefined;
    return stats && decodeText(readFileSync(path));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** Undefined when the file is missing, is closed to us, or is not JSON. */
export function readJson(path: string): unknown {
  return isReadable(noteRead(path)) ? parseJson(readText(path)) : undefined;
}

export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}

/** A reader sees the old content or the new, never half of it. */
export function writeAtomically(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${PROCESS_TAG}.tmp`;
  writeFileSync(draft, content);
  renameSync(draft, path);
}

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
