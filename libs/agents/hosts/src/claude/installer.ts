import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readJson } from '@oguard/os';
import type { Installer, Problem, Site } from '../install/installer.ts';
import type { Place } from '../install/place.ts';
import { claudeHandler, settingsInstaller, unreadableBy, type SettingsFormat } from '../install/settings.ts';
import { pluginIn } from './plugin.ts';

interface Settings {
  disableAllHooks?: unknown;
  allowManagedHooksOnly?: unknown;
  sandbox?: { enabled?: unknown };
  env?: { OGUARD?: unknown };
}

// Copilot runs the project's hooks and not the user's, so under it this leads to no file.
const USER_FILE = '${COPILOT_PROJECT_DIR:+/dev/null}${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json';
const PROJECT = '${CLAUDE_PROJECT_DIR:-$PWD}';

const FORMAT: SettingsFormat = {
  host: 'claude',
  timeouts: {
    SessionStart: 30,
    UserPromptSubmit: 30,
    PreToolUse: 30,
    PostToolUse: 60,
    PostToolUseFailure: 60,
    Stop: 180,
    SessionEnd: 3,
  },
  layout: 'grouped',
  handler: claudeHandler,
  projectFolder: PROJECT,
  yieldsTo: { personal: [USER_FILE], shared: [USER_FILE, `${PROJECT}/.claude/settings.local.json`] },
  // Claude Code shows a failure to the user. Copilot runs these hooks too, and would refuse every tool.
  showsFailure: '[ -n "$CLAUDE_CODE_ENTRYPOINT" ] && [ -z "$COPILOT_PROJECT_DIR" ]',
  allows: ['byte-order mark'],
};

const userFolder = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));

export const installer: Installer = {
  ...settingsInstaller(FORMAT),
  signs: { programs: ['claude'], inProject: ['.claude', 'CLAUDE.md'], home: userFolder },
  sites,
  plugin: (place) => pluginIn(sites(place), place),
  confines: (place) =>
    levelsOf(place).find(({ settings }) => settings.sandbox?.enabled !== undefined)?.settings.sandbox?.enabled === true,
  obstacles: (installations, place) => [...unreadableBy(FORMAT, installations), ...switchedOff(place)],
};

/** In order of precedence. */
function sites({ project }: Place): Site[] {
  const user: Site = { scope: 'user', path: join(userFolder(), 'settings.json') };
  if (!project) return [user];
  return [
    ...[project.main, project.root].map((root): Site => ({ scope: 'personal', path: join(root, '.claude/settings.local.json') })),
    { scope: 'shared', path: join(project.root, '.claude/settings.json') },
    user,
  ];
}

const managedFile = (): string =>
  process.env.OGUARD_CLAUDE_MANAGED_SETTINGS ??
  join(process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code', 'managed-settings.json');

const levelsOf = (place: Place): { path: string; settings: Settings }[] =>
  [managedFile(), ...sites(place).map(({ path }) => path)].map((path) => ({
    path,
    settings: (readJson(path) ?? {}) as Settings,
  }));

function switchedOff(place: Place): Problem[] {
  const levels = levelsOf(place);
  const setTo = (name: string, off: unknown, pick: (settings: Settings) => unknown, among = levels): Problem[] => {
    const deciding = among.find(({ settings }) => pick(settings) !== undefined);
    if (!deciding || pick(deciding.settings) !== off) return [];
    return [
      {
        code: 'hooks-disabled',
        message: `${deciding.path} sets ${name} to ${String(off)}, which turns the hooks off.`,
        next_action: `${deciding === levels[0] ? 'Ask your administrator to remove' : 'Remove'} ${name} from that file.`,
      },
    ];
  };
  return [
    ...setTo('disableAllHooks', true, ({ disableAllHooks }) => disableAllHooks),
    ...setTo('allowManagedHooksOnly', true, ({ allowManagedHooksOnly }) => allowManagedHooksOnly, levels.slice(0, 1)),
    ...setTo('env.OGUARD', 'off', ({ env }) => env?.OGUARD),
  ];
}
