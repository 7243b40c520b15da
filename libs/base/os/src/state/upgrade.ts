// Moves the files that version 0.1.0 stored to their present places, where formatters and linters do not find them.
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { hideOldVerdict } from './last-verdict-file.ts';
import { stateDirOf, workDirOf } from './paths.ts';

export function hideOldFiles(root: string): void {
  const [dir, work] = [stateDirOf(root), workDirOf(root)];
  const quarantine = join(dir, 'quarantine');
  try {
    hideOldVerdict(dir);
    const folders = ['cache', 'nx', 'tmp'].filter((name) => existsSync(join(dir, name)));
    if (folders.length === 0) return;
    for (const name of existsSync(quarantine) ? readdirSync(quarantine) : [])
      if (name.endsWith('.json')) renameSync(join(quarantine, name), join(quarantine, `${name}.txt`));
    mkdirSync(join(work, 'tmp'), { recursive: true });
    for (const name of folders) {
      // The tools' caches still serve. The rest is left for pruning.
      const isKept = name === 'cache' && !existsSync(join(work, name));
      renameSync(join(dir, name), isKept ? join(work, name) : join(work, 'tmp', `old-${name}-${Date.now()}`));
    }
  } catch {
    // Another process is moving them too, or the next one will.
  }
}
