import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { HookEvent, Sandbox } from '@oguard/model';
import { readJson } from '@oguard/os';
import { objectAt, textsAt, type Fields } from '../protocol/fields.ts';

const MANAGED = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

/** Its sandbox is off until a settings file turns it on. A list of allowed domains cannot be kept to, and counts as no network. */
export function claudeSandbox({ project: begunIn }: HookEvent, root: string): Sandbox | undefined {
  const project = begunIn ?? root;
  const userFolder = process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
  // In order of precedence, each with the folder that its relative paths start from.
  const levels = [
    { file: process.env.OGUARD_CLAUDE_MANAGED_SETTINGS ?? join(MANAGED, 'managed-settings.json'), base: project },
    { file: join(project, '.claude/settings.local.json'), base: project },
    { file: join(project, '.claude/settings.json'), base: project },
    { file: join(userFolder, 'settings.json'), base: userFolder },
  ].map((level) => ({ ...level, settings: (readJson(level.file) ?? {}) as Fields }));
  const switches = levels.map(({ settings }) => objectAt(settings, 'sandbox').enabled);
  if (switches.find((enabled) => enabled !== undefined) !== true) return undefined;

  const part = (settings: Fields, name: string): Fields => objectAt(objectAt(settings, 'sandbox'), name);
  const paths = (pick: (settings: Fields) => string[]): string[] =>
    levels.flatMap(({ settings, base }) =>
      pick(settings).map((path) => resolve(base, path.replace(/^~(?=\/|$)/, homedir).replace(/\/\*+$/, ''))),
    );
  return {
    writable: [
      project,
      ...paths((settings) => textsAt(part(settings, 'filesystem'), 'allowWrite')),
      ...paths((settings) => textsAt(objectAt(settings, 'permissions'), 'additionalDirectories')),
    ],
    readOnly: [
      ...levels.map(({ file }) => file),
      ...['.git/hooks', '.git/config', '.mcp.json'].map((name) => join(project, name)),
      ...paths((settings) => textsAt(part(settings, 'filesystem'), 'denyWrite')),
    ],
    network: levels.some(({ settings }) => textsAt(part(settings, 'network'), 'allowedDomains').includes('*')),
  };
}
