import { join, resolve } from 'node:path';
import type { Sandbox } from '@oguard/model';
import { levelsIn, listedIn, settingOf } from '../protocol/settings-levels.ts';
import { settingsFiles } from './files.ts';

/** This is its sandbox for single tools. With `--sandbox` the whole program is confined, and the hooks with it. */
export function geminiSandbox(root: string | undefined): Sandbox | undefined {
  const files = settingsFiles(root);
  const levels = levelsIn(files);
  if (settingOf(levels, 'security.toolSandboxing')?.value !== true) return undefined;
  return {
    writable: listedIn(levels, 'tools.sandboxAllowedPaths').map((path) => resolve(root ?? '.', path)),
    readOnly: [...files, ...(root ? ['.git/hooks', '.git/config'].map((name) => join(root, name)) : [])],
    network: settingOf(levels, 'tools.sandboxNetworkAccess')?.value === true,
  };
}
