// Which copy of the package an installed hook starts.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { ancestors, packageDir, pathWithin } from '@oguard/os';
import { isExecutable, realPath } from './disk.ts';
import type { Place } from './place.ts';

export type Scope = 'personal' | 'shared' | 'user';

/** How an installed hook starts the guard. */
export interface Launch {
  scope: Scope;
  /** The package's folder. For a shared hook it is relative, and looked up at each start. */
  home: string;
  via?: 'nx';
}

const DEPENDENCY = 'node_modules/oguard';

export const viaArgs = ({ via }: Launch): string[] => (via ? ['--via', via] : []);

/** Where `npx`, `pnpm dlx`, `yarn dlx` and `bunx` put a package that is not installed. */
export const isInRunnerCache = (home: string): boolean => /[/\\](_npx|dlx|dlx-\d+|bunx-\d+-[^/\\]+)[/\\]/.test(home);

export function launchFor(scope: Scope, via: 'nx' | undefined, { cwd, project }: Place): Launch {
  // pnpm's real folder has the version in its name, so a link to it outlives an upgrade.
  const links = [...(project ? [project.main] : []), ...ancestors(realPath(cwd))]
    .map((folder) => join(folder, DEPENDENCY))
    .filter((path) => realPath(path) === packageDir());
  const within = project && links.map((path) => pathWithin(project.root, path)).find((path) => path !== undefined);
  return { scope, home: scope === 'shared' ? (within ?? DEPENDENCY) : (links[0] ?? packageDir()), ...(via && { via }) };
}

/** The package folder that a hook would use from here. This follows the search in `command.ts`. */
export function packageOf({ scope, home }: Launch, entry: string, { project }: Place): string | undefined {
  const candidates = [home];
  if (scope === 'shared') {
    const folders = project ? [...ancestors(project.root), project.main] : [];
    const program = onPath('oguard');
    const global = program ? [dirname(dirname(realPath(program)))] : [];
    candidates.splice(0, 1, ...folders.map((folder) => join(folder, home)), ...global);
  }
  return candidates.find((folder) => existsSync(join(folder, 'dist', entry)));
}

/** A package runner's folders are left out, since a host's PATH will not have them. */
export const onPath = (program: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .map((folder) => resolve(folder, program))
    .find(isExecutable);
