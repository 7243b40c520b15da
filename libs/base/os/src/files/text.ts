import { readFileSync, statSync } from 'node:fs';
import { GuardError } from '@oguard/util';
import { noteRead } from './noted-reads.ts';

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
