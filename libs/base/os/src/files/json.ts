import { noteRead } from './noted-reads.ts';
import { readText } from './text.ts';
import { isReadable } from './unreadable.ts';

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
