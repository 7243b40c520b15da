import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathWithin } from '@oguard/os';
import { realPath, removeIfEmpty } from '../install/disk.ts';
import type { Installation, Installer, Problem } from '../install/installer.ts';
import type { Place } from '../install/place.ts';
import { settingsInstaller, switchedOffBy, unreadableBy, type SettingsFormat } from '../install/settings.ts';
import { levelsIn, listedIn } from '../protocol/settings-levels.ts';
import { copilotHome, projectHooks, settingsFiles, userHooks } from './files.ts';
import { copilotSandbox } from './sandbox.ts';

const FILE = 'oguard.json';
const USER_FILE = `\${COPILOT_HOME:-$HOME/.copilot}/hooks/${FILE}`;

const FORMAT: SettingsFormat = {
  host: 'copilot',
  timeouts: {
    sessionStart: 30,
    userPromptSubmitted: 30,
    preToolUse: 30,
    postToolUse: 60,
    postToolUseFailure: 60,
    agentStop: 180,
    sessionEnd: 3,
  },
  layout: 'flat',
  handler: (bash, timeoutSec) => ({ type: 'command', bash, timeoutSec }),
  projectFolder: '${COPILOT_PROJECT_DIR:-$PWD}',
  yieldsTo: { personal: [USER_FILE], shared: [USER_FILE] },
  showsFailure: false,
  allows: [],
};

const userFile = (): string => join(userHooks(), FILE);

export const installer: Installer = {
  ...settingsInstaller(FORMAT),
  advice: "Copilot runs a project's hooks only in a folder that you have trusted.",
  signs: {
    programs: ['copilot'],
    inProject: ['.github/copilot', '.github/copilot-instructions.md', '.github/hooks'],
    home: copilotHome,
  },
  sites: ({ project }) => [
    ...(project
      ? (['personal', 'shared'] as const).map((scope) => ({ scope, path: join(projectHooks(project.root), FILE) }))
      : []),
    { scope: 'user', path: userFile() },
  ],
  settle({ project }) {
    if (project) removeIfEmpty(dirname(projectHooks(project.root)));
  },
  confines: ({ project }) => copilotSandbox(project?.root) !== undefined,
  obstacles: (installations, place) => [
    ...unreadableBy(FORMAT, installations),
    ...installations.flatMap(({ path }) => switchedOffBy(levelsIn([path]), 'disableAllHooks', true)),
    ...switchedOffBy(levelsIn(settingsFiles(place.project?.root)), 'disableAllHooks', true),
    ...distrust(installations, place),
  ],
};

/** With no config, Copilot has never run here, and will ask. */
function distrust(installations: Installation[], { project }: Place): Problem[] {
  const config = join(copilotHome(), 'config.json');
  if (!project || !existsSync(config) || installations.some(({ path }) => path === userFile())) return [];
  const trusted = listedIn(levelsIn([config, ...settingsFiles(undefined)]), 'trustedFolders');
  if (trusted.some((folder) => pathWithin(realPath(folder), project.root) !== undefined)) return [];
  return [
    {
      code: 'project-untrusted',
      message: `Copilot does not trust ${project.root}, so \`copilot -p\` runs none of its hooks.`,
      next_action: 'Start `copilot` here, and have it remember that you trust the folder.',
    },
  ];
}
