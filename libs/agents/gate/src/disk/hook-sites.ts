// Finds the host settings that hold the guard's own hooks. The installers are too heavy to load here.
import { basename, dirname, join, resolve } from 'node:path';
import { readText, realPath } from './files.ts';

export interface HookFile {
  host: string;
  ofUser: boolean;
  /** As the host names it. */
  path: string;
  /** Each path that the host needs: a link on the way, and where it leads. */
  ways: string[];
}

const IN_PROJECT = {
  claude: ['.claude/settings.local.json', '.claude/settings.json'],
  codex: ['.codex/hooks.json'],
  opencode: ['.opencode/plugins/oguard.js'],
  copilot: ['.github/hooks/oguard.json'],
  gemini: ['.gemini/settings.json'],
  cursor: ['.cursor/hooks.json'],
  'git-hook': ['.git/hooks/pre-commit'],
};

const ofUser = (home: string, env = process.env): Record<string, string> => ({
  claude: join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
  codex: join(env.CODEX_HOME || join(home, '.codex'), 'hooks.json'),
  opencode: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode/plugins/oguard.js'),
  copilot: join(env.COPILOT_HOME || join(home, '.copilot'), 'hooks/oguard.json'),
  gemini: join(env.GEMINI_CLI_HOME || home, '.gemini/settings.json'),
  cursor: join(home, '.cursor/hooks.json'),
});

/** What `install` writes, a hook written by hand, or the switch of the Claude Code plugin. */
export const HOOK =
  /' oguard-(personal|shared|user) |oguard\S*hook\.cjs|["/ ]oguard hook \w|Written by `oguard install|"oguard@oguard"\s*:\s*true/;

export function findHookFiles(home: string, root: string | undefined): HookFile[] {
  // A linked worktree is served by the main one's personal files too.
  const [, main] = (root && /^gitdir: (.*)\/\.git\/worktrees\//.exec(readText(`${root}/.git`) ?? '')) || [];
  const roots = root === undefined ? [] : [root, ...(main ? [realPath(resolve(root, main))] : [])];
  const sites = [
    ...Object.entries(IN_PROJECT).flatMap(([host, names]) =>
      roots.flatMap((folder) => names.map((name) => ({ host, ofUser: false, path: join(folder, name) }))),
    ),
    ...Object.entries(ofUser(home)).map(([host, path]) => ({ host, ofUser: true, path })),
  ];
  return sites
    .filter(({ path }) => HOOK.test(readText(path) ?? ''))
    .map((site) => ({
      ...site,
      ways: [site.path, join(realPath(dirname(site.path)), basename(site.path)), realPath(site.path)],
    }));
}
