// Where Poetry keeps a project's environment. Poetry is not asked, as it is slow to start, and may create or edit things when it does.
import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix, resolve } from 'node:path';
import { readToml, type MachineView } from '@oguard/common';
import { normalName, type Pyproject } from '../pyproject.ts';

type Settings = Record<string, unknown>;

/** Newest first. */
const PYTHONS = Array.from({ length: 15 }, (_, index) => `3.${20 - index}`);
const LONGEST_NAME = 42;

export const isPoetrys = (folder: string, manifest: Partial<Pyproject>, { files }: MachineView): boolean =>
  manifest.tool?.poetry !== undefined ||
  manifest['build-system']?.['build-backend'] === 'poetry.core.masonry.api' ||
  ['poetry.lock', 'poetry.toml'].some((name) => files.includes(posix.join(folder, name)));

function userFolders(): { cache: string; config: string } {
  const { APPDATA = '', LOCALAPPDATA = '', XDG_CACHE_HOME, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'win32') return { cache: join(LOCALAPPDATA, 'pypoetry/Cache'), config: join(APPDATA, 'pypoetry') };
  const [cache, config] =
    process.platform === 'darwin' ? ['Library/Caches', 'Library/Application Support'] : ['.cache', '.config'];
  return {
    cache: join(XDG_CACHE_HOME || join(homedir(), cache), 'pypoetry'),
    config: join(XDG_CONFIG_HOME || join(homedir(), config), 'pypoetry'),
  };
}

/** A variable wins over the project's poetry.toml, which git often ignores, and that over the user's config. */
function settingsOf(folder: string, { readOnDisk }: MachineView): (key: string) => string | undefined {
  const paths = [posix.join(folder, 'poetry.toml'), join(process.env.POETRY_CONFIG_DIR || userFolders().config, 'config.toml')];
  const documents = paths.map((path) => readToml<Settings>(readOnDisk(path)));
  return (key) => {
    const written = documents
      .map((document) => key.split('.').reduce<unknown>((table, step) => (table as Settings | undefined)?.[step], document))
      .find((value) => typeof value === 'string' || typeof value === 'boolean');
    return process.env[`POETRY_${key.toUpperCase().replace(/[.-]/g, '_')}`] ?? written?.toString();
  };
}

/** The name of a project's environments in the shared folder, without the version of Python. */
export function hashedName(name: string, realFolder: string): string {
  const folder = process.platform === 'win32' ? realFolder.toLowerCase() : realFolder;
  return `${normalName(name).slice(0, LONGEST_NAME)}-${createHash('sha256').update(folder).digest('base64url').slice(0, 8)}`;
}

function realFolderOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    // Only another tree has the project.
    return path;
  }
}

/** The folders that may hold the environment, in the order in which Poetry would take them. */
export async function poetryEnvironments(folder: string, manifest: Partial<Pyproject>, view: MachineView): Promise<string[]> {
  const setting = settingsOf(folder, view);
  const isOff = (key: string): boolean => setting(key) !== undefined && !/^(true|1)$/i.test(setting(key)!);
  const project = realFolderOf(join(view.home, folder));
  const cache = setting('cache-dir') ?? userFolders().cache;
  const written = (setting('virtualenvs.path') ?? '{cache-dir}/virtualenvs')
    .replaceAll('{cache-dir}', cache)
    .replaceAll('{project-dir}', project);
  const shared = resolve(project, written.replace(/^~(?=\/|$)/, homedir()));
  const name = hashedName(String(manifest.project?.name ?? manifest.tool?.poetry?.name ?? 'non-package-mode'), project);
  const folderFor = (python: string): string => join(shared, `${name}-py${python}`);

  const inProject = isOff('virtualenvs.in-project') ? [] : [posix.join(folder, '.venv')];
  // `poetry env use` notes its choice here, and that then goes before an environment that is active.
  const chosen = readToml<Record<string, { minor?: string }>>(view.readOnDisk(join(shared, 'envs.toml')))[name]?.minor;
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV } = process.env;
  const active = chosen === undefined && CONDA_DEFAULT_ENV !== 'base' ? (VIRTUAL_ENV ?? CONDA_PREFIX) : undefined;
  const first = [...inProject, ...(active ? [active] : [])];
  if (isOff('virtualenvs.create')) return first;

  const made = PYTHONS.filter((python) => view.has(folderFor(python)));
  const preferred = chosen ?? (made.length > 1 ? await pythonOnPath(folder, view) : undefined);
  return [...first, ...[...made.filter((python) => python === preferred), ...made].map(folderFor)];
}

async function pythonOnPath(cwd: string, { exec }: MachineView): Promise<string | undefined> {
  return /\d+\.\d+/.exec((await exec(['python3', '--version'], { cwd })).stdout)?.[0];
}
