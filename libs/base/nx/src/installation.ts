import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, vendoredDir } from '@oguard/os';

const OLDEST = 21;
const NEWEST = 24;

export interface NxInstallation {
  dir: string;
  own: boolean;
}

export const bundledNx = (): NxInstallation => ({ dir: vendoredDir('nx'), own: false });

/** The repository's Nx, if it is one whose inner modules we know; else ours. */
export function locateNx(root: string): NxInstallation {
  if (!existsSync(join(root, 'nx.json'))) return bundledNx();
  for (const dir of [join(root, 'node_modules/nx'), join(root, '.nx/installation/node_modules/nx')]) {
    const major = Number.parseInt((readJson(join(dir, 'package.json')) as { version?: string } | undefined)?.version ?? '');
    if (major >= OLDEST && major <= NEWEST) return { dir: realpathSync(dir), own: true };
  }
  return bundledNx();
}

/** Keeps Nx to one process, off the network, and out of the repository and the user's home. */
export function nxEnvironment(workspace: string, dataDir: string): Record<string, string> {
  return {
    NX_WORKSPACE_ROOT_PATH: workspace,
    NX_WORKSPACE_DATA_DIRECTORY: join(dataDir, 'data'),
    NX_CACHE_DIRECTORY: join(dataDir, 'cache'),
    NX_DAEMON: 'false',
    NX_ISOLATE_PLUGINS: 'false',
    NX_NO_CLOUD: 'true',
    NX_USE_LOCAL: 'true',
    NX_TUI: 'false',
  };
}
