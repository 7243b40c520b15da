import type { Installer } from '../install/installer.ts';
import { settingsInstaller, unreadableBy, type SettingsFormat } from '../install/settings.ts';
import { cursorHome, projectHooks, userHooks } from './files.ts';

const USER_FILE = '$HOME/.cursor/hooks.json';

const FORMAT: SettingsFormat = {
  host: 'cursor',
  timeouts: {
    sessionStart: 30,
    beforeSubmitPrompt: 30,
    preToolUse: 30,
    postToolUse: 60,
    postToolUseFailure: 60,
    afterAgentResponse: 30,
    stop: 180,
    sessionEnd: 3,
  },
  layout: 'flat',
  // Cursor's own limit counts a whole conversation's holds. The guard bounds those of each prompt.
  handler: (command, timeout, event) => ({ command, timeout, ...(event === 'stop' && { loop_limit: null }) }),
  projectFolder: '${CURSOR_PROJECT_DIR:-$PWD}',
  yieldsTo: { personal: [USER_FILE], shared: [USER_FILE] },
  showsFailure: false,
  allows: ['comment', 'byte-order mark'],
};

export const installer: Installer = {
  ...settingsInstaller(FORMAT),
  advice:
    "Cursor's chat shows nothing that a hook says at a stop, so read `oguard status`. The hooks run this repository's tests outside Cursor's sandbox, with your rights.",
  signs: { programs: ['cursor', 'cursor-agent'], inProject: ['.cursor', '.cursorrules'], home: cursorHome },
  sites: ({ project }) => [
    ...(project ? (['personal', 'shared'] as const).map((scope) => ({ scope, path: projectHooks(project.root) })) : []),
    { scope: 'user', path: userHooks() },
  ],
  obstacles: (installations) => unreadableBy(FORMAT, installations),
};
