// The host settings that hold the guard's own hooks.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { HOSTS } from '@oguard/hosts';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { findHookFiles, HOOK } from '../src/disk/hook-sites.ts';
import { makeFolder } from './folder.ts';

// Git finds nothing unsaved, and tracks only the shared file.
vi.mock('node:child_process', () => ({
  spawnSync: (_: string, args: string[]) => {
    const ignored = args.includes('status') && args.includes('.') ? '!! .codex/\0' : '';
    return { status: 0, stdout: args.includes('ls-files') && args.at(-1)!.endsWith('/settings.json') ? 'tracked' : ignored };
  },
}));

const INSTALLED = new URL('../../../../fixtures/installed/', import.meta.url);
const installed = (name: string) => readFileSync(new URL(name, INSTALLED), 'utf8');
const folder = makeFolder();
afterAll(folder.remove);
folder.write('.claude/settings.json', installed('claude.txt'));
folder.write('.claude/settings.local.json', '{ "permissions": { "allow": ["Bash(oguard check:*)"] } }');
folder.write('.claude/commands/review.md');
folder.write('.codex/hooks.json', installed('codex.txt'));
folder.write('.git/HEAD');
folder.write('backup.json', installed('claude.txt'));
folder.write('plain.json', '{}');
folder.write('examples/.claude/settings.json', installed('claude.txt'));

it.each(readdirSync(INSTALLED))('knows what install writes, as in %s', (name) => {
  expect(installed(name)).toMatch(HOOK);
});

const installers = [...HOSTS].filter(([, host]) => host.loadInstaller);

it.each(installers)('finds each file in which %s may have its hooks', async (_name, host) => {
  const { root, home, write, remove } = makeFolder();
  onTestFinished(remove);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('HOME', home);
  for (const name of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'XDG_CONFIG_HOME', 'COPILOT_HOME', 'GEMINI_CLI_HOME'])
    vi.stubEnv(name, undefined);
  const place = { cwd: root, project: { root, main: root, worktrees: [root], gitDir: join(root, '.git') } };
  const paths = (await host.loadInstaller()).sites(place).map(({ path }) => path);
  for (const path of paths) write(relative(root, path), installed('claude.txt'));
  expect(new Set(findHookFiles(home, root).map(({ path }) => path))).toEqual(new Set(paths));
});

it.each([
  'rm .claude/settings.json',
  'rm -rf .claude',
  'cd .codex && rm *.json',
  'find .claude -name settings.json -delete',
  'mv .claude/settings.json .claude/settings.json.bak',
  'mv .codex /tmp/codex',
  "echo '{}' > .claude/settings.json",
  'cat > .codex/hooks.json <<EOF\n{\n  "hooks": {}\n}\nEOF',
  "echo '{}' | tee .codex/hooks.json",
  ': > .codex/hooks.json',
  'cp plain.json .claude/settings.json',
  "echo '{}' > new.json && mv new.json .claude/settings.json",
  'git rm -r .claude',
  'git mv .claude/settings.json old.json',
  'git clean -fdx',
  'npx oguard uninstall claude',
  'oguard uninstall --all',
])('asks about %s', (command) => {
  expect(folder.judge(command)).toMatch(/^Removes the guard's own hooks from \.(claude\/settings|codex\/hooks)\.json,/);
});

it.each([
  'cat .claude/settings.json',
  'git add .claude/settings.json',
  'git rm --cached .claude/settings.json',
  'git rm -r .codex',
  'git clean -fd',
  'git clean -fdx -e .codex',
  'rm .claude/settings.local.json',
  'rm -rf .claude/commands examples',
  'rm .claude',
  'cp .claude/settings.json /tmp/settings.json',
  'cp backup.json .claude/settings.json',
  'mv plain.json .claude',
  'jq \'.model = "x"\' .claude/settings.json > new.json && mv new.json .claude/settings.json',
  'cat backup.json > .claude/settings.json',
  'git show HEAD:.claude/settings.json > .claude/settings.json',
  'echo \'{"hooks":{"Stop":[{"hooks":[{"command":"oguard hook claude"}]}]}}\' > .claude/settings.json',
  'oguard uninstall gemini',
  'oguard uninstall claude --user',
  'oguard uninstall --help',
  'cd /tmp && oguard uninstall claude',
])('allows %s', (command) => {
  expect(folder.judge(command)).toBeUndefined();
});
