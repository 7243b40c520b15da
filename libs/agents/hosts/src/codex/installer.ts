import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { removeIfEmpty } from '../install/disk.ts';
import type { Installation, Installer, Problem } from '../install/installer.ts';
import type { Place } from '../install/place.ts';
import { claudeHandler, settingsInstaller, unreadableBy, type SettingsFormat } from '../install/settings.ts';
import { codexHome, configObstacles } from './config.ts';

const USER_FILE = '${CODEX_HOME:-$HOME/.codex}/hooks.json';
const PROJECT_FILE = '.codex/hooks.json';

const FORMAT: SettingsFormat = {
  host: 'codex',
  // Codex allows no more than 3 seconds at a session's end.
  timeouts: { SessionStart: 30, UserPromptSubmit: 30, PreToolUse: 30, PostToolUse: 60, Stop: 180, SessionEnd: 3 },
  layout: 'grouped',
  handler: claudeHandler,
  projectFolder: '$PWD',
  yieldsTo: { personal: [USER_FILE], shared: [USER_FILE] },
  showsFailure: true,
  allows: [],
};

const userFile = (): string => join(codexHome(), 'hooks.json');

// In a linked worktree Codex reads the main checkout's file, and only if the worktree has a `.codex` folder of its own.
export const installer: Installer = {
  ...settingsInstaller(FORMAT),
  advice: 'Codex runs a hook only after you have reviewed it.',
  signs: { programs: ['codex'], inProject: ['.codex'], home: codexHome },
  readsOneFile: true,
  confines: () => true,
  sites: ({ project }) => [
    ...(project
      ? ([
          { scope: 'personal', path: join(project.main, PROJECT_FILE) },
          { scope: 'shared', path: join(project.root, PROJECT_FILE) },
        ] as const)
      : []),
    { scope: 'user', path: userFile() },
  ],
  settle({ project }) {
    if (!project) return;
    const installed = installer.read(join(project.main, PROJECT_FILE)) !== undefined;
    for (const folder of project.worktrees.map((root) => join(root, '.codex'))) {
      if (!installed) removeIfEmpty(folder);
      else if (!existsSync(folder)) mkdirSync(folder);
    }
  },
  obstacles(installations, place) {
    const user = installations.filter(({ path }) => path === userFile());
    const main = installations.filter(({ path }) => place.project && path === join(place.project.main, PROJECT_FILE));
    // A project's hook yields to the user's, so only one of them matters.
    const [running] = [...user, ...main];
    return [
      ...unreadableBy(FORMAT, installations),
      ...(user.length > 0 ? [] : worktreeObstacles(running, place)),
      ...(running ? configObstacles(running.path, user.length === 0, place) : []),
    ];
  },
};

function worktreeObstacles(running: Installation | undefined, { project }: Place): Problem[] {
  if (!project || (running && existsSync(join(project.root, '.codex')))) return [];
  return [
    {
      code: 'worktree-not-covered',
      message: running
        ? 'Codex loads no project hook in a linked worktree that has no .codex folder.'
        : `Codex reads a linked worktree's hooks from ${join(project.main, PROJECT_FILE)}, which lacks the guard's.`,
      next_action: running ? 'Run `oguard install codex` here.' : 'Merge this branch there, or run `oguard install codex` there.',
    },
  ];
}
