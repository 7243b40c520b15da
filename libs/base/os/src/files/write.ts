import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PROCESS_TAG } from '../processes/process-tag.ts';

interface Permissions {
  mode?: number;
  /** Gives the file exactly that mode, which the umask would otherwise narrow. */
  ignoresUmask?: boolean;
}

/** A reader sees the old content or the new, never half of it. The folder is made if it is missing. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { mode = 0o666, ignoresUmask }: Permissions = {},
): void {
  const draft = `${path}.${PROCESS_TAG}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, content, { mode });
    if (ignoresUmask) chmodSync(draft, mode);
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw error;
  }
}
