import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PROCESS_TAG } from '../processes/process-tag.ts';

/** A reader sees the old content or the new, never half of it. */
export function writeAtomically(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${PROCESS_TAG}.tmp`;
  writeFileSync(draft, content);
  renameSync(draft, path);
}
