// Vitest keeps compiled modules in the temporary folder, where any user can read them, and leaves them there if it is ended early.
import { appendFileSync, chmodSync, mkdirSync } from 'node:fs';

interface HasFolder {
  tmpDir?: string;
  _tmpDir?: string;
}

/** Makes those folders first, for their owner alone, and lists them for the guard to remove. */
export function claimFolders(vitest: object & { projects: object[] }): void {
  const list = process.env.OGUARD_FOLDERS;
  if (!list) return;
  const folders = ([vitest, ...vitest.projects] as HasFolder[]).flatMap((each) => each.tmpDir ?? each._tmpDir ?? []);
  try {
    for (const folder of new Set(folders)) {
      appendFileSync(list, `${folder}\n`);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      chmodSync(folder, 0o700);
    }
  } catch {
    // A fault here must not fail the tests.
  }
}
