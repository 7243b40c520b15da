// Which package manager runs a package's scripts, and how it is set up. Nothing here starts one.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { PackageManager } from '@oguard/model';
import { noteRead, readJson, readText } from '@oguard/os';
import { foldersUpFrom } from '@oguard/util';

export interface Manager {
  name: PackageManager;
  /** Only where the manifest declares it. */
  version: string | undefined;
  /** Yarn 2 and later share little but the name with Yarn 1. */
  isModernYarn: boolean;
  /** The folder of the workspace, from the repository root. */
  folder: string;
  /** The plain settings of the workspace's own `.npmrc`. */
  settings: Record<string, string>;
  nodeOptions: string | undefined;
  shell: string | undefined;
  hooks: Hooks;
}

/** Whether running `test` also runs `pretest` and `posttest`. pnpm leaves out one whose name is in the text of `test`. */
export type Hooks = 'always' | 'never' | 'unless named';

const MARKS: [file: string, manager: PackageManager][] = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['pnpm-workspace.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['package-lock.json', 'npm'],
];

/** `home` is the repository that `dir` is a copy of. An `.npmrc` is often ignored, and then only that has it. */
export function managerOf(dir: string, packageFolder: string, home = dir): Manager {
  const { name, version, folder } = identify(dir, packageFolder);
  const read = (file: string): string => readText(join(dir, folder, file)) ?? '';
  const major = version === undefined ? undefined : Number.parseInt(version);
  const isModernYarn =
    name === 'yarn' &&
    (major === undefined ? exists(join(dir, folder, '.yarnrc.yml')) || /^__metadata:/m.test(read('yarn.lock')) : major > 1);

  const npmrc = readText(join(dir, folder, '.npmrc')) ?? readText(join(home, folder, '.npmrc'));
  const settings = isModernYarn || name === 'bun' ? {} : settingsIn(npmrc ?? '');
  const inForce = {
    ...(isModernYarn || name === 'bun' ? {} : settingsIn(readText(join(homedir(), '.npmrc')) ?? '')),
    ...settings,
    ...(name === 'pnpm' ? workspaceSettingsIn(read('pnpm-workspace.yaml')) : {}),
  };
  const isBeforePnpm9 = (): boolean =>
    (major ?? Number(/^lockfileVersion: ['"]?(\d+)/.exec(read('pnpm-lock.yaml'))?.[1] ?? 9)) < 9;
  const runsHooks = {
    npm: () => inForce['ignore-scripts'] !== 'true',
    pnpm: () => (inForce['enable-pre-post-scripts'] ?? String(!isBeforePnpm9())) === 'true',
    yarn: () => !isModernYarn,
    bun: () => true,
  }[name]();
  return {
    name,
    version,
    isModernYarn,
    folder,
    settings,
    nodeOptions: name === 'yarn' ? undefined : inForce['node-options'],
    shell: name === 'bun' && exists('/bin/bash') ? '/bin/bash' : inForce['script-shell'],
    hooks: !runsHooks ? 'never' : name === 'pnpm' ? 'unless named' : 'always',
  };
}

const exists = (path: string): boolean => existsSync(noteRead(path));

/** The nearest folder that declares a package manager, or holds its lockfile. Without any, it is npm in the outermost package. */
function identify(dir: string, packageFolder: string): Pick<Manager, 'name' | 'version' | 'folder'> {
  let outermost = packageFolder;
  for (const folder of foldersUpFrom(packageFolder)) {
    const manifest = readJson(join(dir, folder, 'package.json')) as
      | { packageManager?: unknown; workspaces?: unknown }
      | undefined;
    const [, declared, version] = /^(npm|pnpm|yarn|bun)@([^+]+)/.exec(String(manifest?.packageManager)) ?? [];
    const name = (declared as PackageManager | undefined) ?? MARKS.find(([file]) => exists(join(dir, folder, file)))?.[1];
    if (name) return { name, version, folder };
    if (manifest?.workspaces) outermost = folder;
  }
  return { name: 'npm', version: undefined, folder: outermost };
}

const unquoted = (value: string): string => value.trim().replace(/^(['"])(.*)\1$/, '$2');

/** Credentials and the settings of one registry start with `_`, `/` or `@`, and are never read. */
function settingsIn(npmrc: string): Record<string, string> {
  const lines = npmrc.matchAll(/^[ \t]*([a-z][\w-]*)[ \t]*=(.*)$/gim);
  const expanded = (value: string): string => value.replace(/\$\{(\w+)\??\}/g, (_, name: string) => process.env[name] ?? '');
  const plain = [...lines].filter(([, key]) => !/^(key|cert|otp|(https?-)?proxy|registry)$/.test(key!));
  return Object.fromEntries(plain.map(([, key, value]) => [key, expanded(unquoted(value!.replace(/\s[;#].*/, '')))]));
}

/** From version 10 on, pnpm takes the same settings from its workspace file, in camel case. */
function workspaceSettingsIn(yaml: string): Record<string, string> {
  const lines = yaml.matchAll(/^(nodeOptions|scriptShell|enablePrePostScripts):(.*)$/gm);
  const text = Array.from(lines, ([, key, value]) => `${key!.replace(/[A-Z]/g, '-$&').toLowerCase()}=${value}`);
  return settingsIn(text.join('\n'));
}

/** What a key must hold of the settings, since they may come from a file that git does not see. */
export function runSettingsOf(dir: string, packageFolder: string): unknown[] {
  const { name, isModernYarn, nodeOptions, shell } = managerOf(dir, packageFolder);
  return [name, isModernYarn, nodeOptions, shell];
}
