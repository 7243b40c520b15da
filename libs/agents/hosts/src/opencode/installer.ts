import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseJson, readText } from '@oguard/os';
import { GuardError } from '@oguard/util';
import { realPath, removeIfEmpty, save } from '../install/disk.ts';
import type { Installer } from '../install/installer.ts';
import type { Launch } from '../install/launch.ts';
import { PLUGIN_MARK, pluginSource } from './plugin-source.ts';

const PLUGIN = 'plugins/oguard.js';

const holds = (text: string): boolean => text.includes(PLUGIN_MARK);

// git may check a shared plugin out with other line endings.
const isCurrent = (text: string, launch: Launch): boolean => text.replaceAll('\r\n', '\n') === pluginSource(launch);

const userFolder = (): string => resolve(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');

export const installer: Installer = {
  entry: 'opencode-plugin.cjs',
  holds,
  signs: { programs: ['opencode'], inProject: ['.opencode', 'opencode.json', 'opencode.jsonc'], home: userFolder },
  sites: ({ project }) => [
    ...(project
      ? (['personal', 'shared'] as const).map((scope) => ({ scope, path: join(project.root, '.opencode', PLUGIN) }))
      : []),
    { scope: 'user', path: join(userFolder(), PLUGIN) },
  ],
  read(path) {
    const text = readText(path) ?? '';
    if (!holds(text)) return undefined;
    const found = parseJson(/^const launch = (.*);\r?$/m.exec(text)?.[1]) as Launch | undefined;
    const launch = typeof found?.home === 'string' ? found : undefined;
    return { path, launch, faults: launch && isCurrent(text, launch) ? [] : ['the plugin is outdated or was edited'] };
  },
  add(path, launch) {
    const before = readText(path) ?? '';
    if (existsSync(path) && !holds(before))
      throw new GuardError('file-in-the-way', `${path} is not the guard's plugin.`, 'Rename that file, then run this again.');
    if (isCurrent(before, launch)) return false;
    save(path, pluginSource(launch));
    return true;
  },
  remove(path) {
    if (!holds(readText(path) ?? '')) return false;
    rmSync(realPath(path));
    removeIfEmpty(dirname(path));
    return true;
  },
  settle({ project }) {
    if (project) removeIfEmpty(join(project.root, '.opencode'));
  },
};
