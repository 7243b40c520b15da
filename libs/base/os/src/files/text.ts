import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { GuardError } from '@oguard/util';
import { noteRead } from './noted-reads.ts';

/** Node cannot hold much more in one string. */
const LARGEST_MB = 500;

/** UTF-8, or UTF-16 if its byte-order mark says so. The mark is dropped. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes);

/** Undefined when there is no such file. A named pipe counts as missing, since reading it may never end, but a shell's `<(...)` is read. */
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
