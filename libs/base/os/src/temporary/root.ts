import { accessSync, constants, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';

function isUsable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}

/**
 * The system's temporary folder. A variable that names one which is missing or closed is dropped, for this process and for the
 * commands that it starts. A relative one is made absolute, as those run in other folders.
 */
export function temporaryRoot(): string {
  for (const name of ['TMPDIR', 'TMP', 'TEMP']) {
    const folder = process.env[name];
    if (!folder) continue;
    if (!isUsable(folder)) delete process.env[name];
    else if (!isAbsolute(folder)) process.env[name] = resolve(folder);
  }
  return tmpdir();
}
