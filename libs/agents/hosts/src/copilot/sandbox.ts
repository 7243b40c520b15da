import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Sandbox } from '@oguard/model';
import { levelsIn, listedIn, settingOf } from '../protocol/settings-levels.ts';
import { projectHooks, settingsFiles, userHooks } from './files.ts';

/** Its sandbox is off until a settings file turns it on. */
export function copilotSandbox(root: string | undefined): Sandbox | undefined {
  const files = settingsFiles(root);
  const levels = levelsIn(files);
  if (settingOf(levels, 'sandbox.enabled')?.value !== true) return undefined;
  const paths = (name: string): string[] =>
    listedIn(levels, `sandbox.userPolicy.filesystem.${name}`).map((path) =>
      resolve(root ?? '.', path.replace(/^~(?=\/|$)/, homedir)),
    );
  // Copilot also runs the hooks in Claude Code's settings.
  const inProject = ['.git/hooks', '.git/config', '.claude/settings.json', '.claude/settings.local.json'];
  const hooks = [userHooks(), ...(root ? [projectHooks(root), ...inProject.map((name) => join(root, name))] : [])];
  return {
    writable: paths('readwritePaths'),
    readOnly: [...files, ...hooks, ...paths('readonlyPaths'), ...paths('deniedPaths')],
    network: settingOf(levels, 'sandbox.userPolicy.network.allowOutbound')?.value !== false,
  };
}
