// The variables that each package manager gives a script.
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { PackageScript } from '@oguard/model';
import { ancestors, readJson } from '@oguard/os';
import { baseName, shellQuote } from '@oguard/util';
import { managerOf, type Manager } from './package-manager.ts';

type Variables = Record<string, string>;
type Manifest = Record<string, unknown> & { scripts?: Variables };

export interface ScriptSetting {
  variables: Variables;
  /** Shell text, as the shell that the package manager is told to use would run it. */
  inShell(this: void, line: string): string;
}

/** Read from `dir` when the script runs, so that a copy has its own values and no key holds a path. */
export function settingOf(script: PackageScript | undefined, dir: string, home = dir): ScriptSetting {
  if (!script) return { variables: {}, inShell: (line) => line };
  const manager = managerOf(dir, script.folder, home);
  const { shell = '' } = manager;
  return {
    variables: variablesOf(script, dir, manager),
    // The guard's own additions to a line are POSIX.
    inShell: (line) => (/^(ba|z|k)sh(\.exe)?$/.test(baseName(shell)) ? `${shellQuote(shell)} -c ${shellQuote(line)}` : line),
  };
}

function variablesOf(script: PackageScript, dir: string, manager: Manager): Variables {
  const { name, isModernYarn, nodeOptions } = manager;
  const folder = join(dir, script.folder);
  const manifest = (readJson(join(folder, 'package.json')) ?? {}) as Manifest;
  const program = onPath(name);
  const node = onPath('node') ?? process.execPath;
  const version = manager.version ?? versionOf(program, name) ?? '0.0.0';
  const settings = Object.entries(manager.settings).map(([key, value]) => [`npm_config_${key.replaceAll('-', '_')}`, value]);
  const variables: Record<string, string | undefined> = {
    ...(Object.fromEntries(settings) as Variables),
    ...manifestVariables(manifest, manager),
    npm_package_json: name === 'yarn' && !isModernYarn ? undefined : join(folder, 'package.json'),
    npm_lifecycle_event: script.name,
    npm_lifecycle_script: isModernYarn ? undefined : manifest.scripts?.[script.name],
    npm_command: name === 'yarn' ? undefined : name === 'npm' ? npmCommand(script, version) : 'run-script',
    npm_execpath: program,
    npm_node_execpath: node,
    npm_config_user_agent: `${name}/${version} ${name === 'npm' ? '' : 'npm/? '}node/${process.version} ${process.platform} ${process.arch}`,
    npm_config_local_prefix: name === 'npm' ? join(dir, manager.folder) : name === 'bun' ? folder : undefined,
    INIT_CWD: name === 'bun' ? undefined : folder,
    NODE: isModernYarn ? undefined : node,
    NODE_OPTIONS: nodeOptions,
    PNPM_SCRIPT_SRC_DIR: name === 'pnpm' ? folder : undefined,
    PROJECT_CWD: isModernYarn ? join(dir, manager.folder) : undefined,
  };
  // The system refuses a process with a null character in its environment.
  return Object.fromEntries(
    Object.entries(variables).filter(([key, value]) => typeof value === 'string' && !(key + value).includes('\0')),
  ) as Variables;
}

const npmCommand = ({ name }: PackageScript, version: string): string =>
  name === 'test' ? 'test' : Number.parseInt(version) >= 11 ? 'run' : 'run-script';

/** Yarn 1 gives the whole manifest, npm and pnpm a few fields, and the others the name and the version alone. */
function manifestVariables(manifest: Manifest, { name, isModernYarn }: Manager): Variables {
  const few = ['name', 'version', ...(name === 'bun' || isModernYarn ? [] : ['config', 'engines', 'bin'])];
  const fields = name === 'yarn' && !isModernYarn ? Object.keys(manifest).filter((field) => !field.startsWith('_')) : few;
  const flatten = (key: string, value: unknown): [string, string][] => {
    if (typeof value === 'object' && value !== null)
      return Object.entries(value).flatMap(([part, inner]) => flatten(`${key}_${part}`, inner));
    if (value === undefined) return [];
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return name === 'npm' ? [[key, value === false || value === null ? '' : text]] : [[key.replace(/\W/g, '_'), text]];
  };
  return Object.fromEntries(fields.flatMap((field) => flatten(`npm_package_${field}`, manifest[field])));
}

export function onPath(program: string): string | undefined {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
  return found && realpathSync(found);
}

function versionOf(program: string | undefined, name: string): string | undefined {
  const manifests = (program ? ancestors(program).slice(1, 4) : []).map(
    (folder) => readJson(join(folder, 'package.json')) as { name?: string; version?: string } | undefined,
  );
  return manifests.find((manifest) => manifest?.name?.includes(name))?.version;
}
