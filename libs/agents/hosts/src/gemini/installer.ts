import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathWithin } from '@oguard/os';
import { realPath } from '../install/disk.ts';
import type { Installer, Problem } from '../install/installer.ts';
import { settingsInstaller, switchedOffBy, unreadableBy, type SettingsFormat } from '../install/settings.ts';
import { levelsIn, listedIn, settingOf, settingsIn, type Level } from '../protocol/settings-levels.ts';
import { geminiHome, projectSettings, settingsFiles, userSettings } from './files.ts';
import { geminiSandbox } from './sandbox.ts';

const NAME = 'oguard';
// Gemini fills in `$NAME` and `${NAME:-…}` itself, unquoted, when it loads its settings. It leaves `${NAME-…}` to the shell.
const USER_FILE = '${GEMINI_CLI_HOME-$HOME}/.gemini/settings.json';

const FORMAT: SettingsFormat = {
  host: 'gemini',
  timeouts: { SessionStart: 30, BeforeAgent: 30, BeforeTool: 30, AfterTool: 60, AfterAgent: 180, SessionEnd: 3 },
  layout: 'grouped',
  handler: (command, seconds) => ({ name: NAME, type: 'command', command, timeout: 1000 * seconds }),
  projectFolder: '${PWD-.}',
  yieldsTo: { personal: [USER_FILE], shared: [USER_FILE] },
  showsFailure: false,
  allows: ['comment'],
};

export const installer: Installer = {
  ...settingsInstaller(FORMAT),
  advice: "Gemini runs hooks only in a folder that you have trusted, and a project's only if you start it at the project's top.",
  signs: { programs: ['gemini'], inProject: ['.gemini/settings.json', 'GEMINI.md'], home: geminiHome },
  sites: ({ project }) => [
    ...(project ? (['personal', 'shared'] as const).map((scope) => ({ scope, path: projectSettings(project.root) })) : []),
    { scope: 'user', path: userSettings() },
  ],
  confines: ({ project }) => geminiSandbox(project?.root) !== undefined,
  obstacles(installations, { project }) {
    const levels = levelsIn(settingsFiles(project?.root));
    return [
      ...unreadableBy(FORMAT, installations),
      ...switchedOffBy(levels, 'hooksConfig.enabled', false),
      ...levels.filter((level) => listedIn([level], 'hooksConfig.disabled').includes(NAME)).map(disabledByName),
      ...(project ? distrust(project.root, levels) : []),
    ];
  },
};

const disabledByName = ({ file }: Level): Problem => ({
  code: 'hooks-disabled',
  message: `${file} lists ${NAME} in hooksConfig.disabled.`,
  next_action: `Type \`/hooks enable ${NAME}\` in Gemini, or take it off that list.`,
});

/** The longest rule that holds the folder decides. With no rules, Gemini has never run here, and will ask. */
function distrust(root: string, levels: Level[]): Problem[] {
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(), 'trustedFolders.json');
  const trustsAll =
    process.env.GEMINI_CLI_TRUST_WORKSPACE === 'true' || settingOf(levels, 'security.folderTrust.enabled')?.value === false;
  if (trustsAll || !existsSync(file)) return [];
  const [deciding] = Object.entries(settingsIn(file))
    .filter(([path, rule]) => pathWithin(realPath(rule === 'TRUST_PARENT' ? dirname(path) : path), root) !== undefined)
    .toSorted(([a], [b]) => b.length - a.length);
  if (deciding && deciding[1] !== 'DO_NOT_TRUST') return [];
  return [
    {
      code: 'project-untrusted',
      message: `Gemini does not trust ${root}, and runs no hook there.`,
      next_action: 'Start `gemini` here, and trust the folder when it asks or with `/permissions`.',
    },
  ];
}
