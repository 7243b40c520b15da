// Nx as a peer: the guard's own version, with its daemon, kept off the network and out of the home folder.
import { join } from 'node:path';
import { linkPackage, ROOT } from '../tools/scratch.mjs';
import { node } from './processes.mjs';

const PACKAGE = join(ROOT, 'node_modules/nx');

export const NX_IGNORED = 'node_modules\n.nx\n';
export const linkNx = (dir) => linkPackage(dir, PACKAGE);

export function nx(dir, args, options) {
  const env = {
    NX_DAEMON: 'true',
    NX_USE_LOCAL: 'true',
    NX_NO_CLOUD: 'true',
    NX_TUI: 'false',
    NX_WORKSPACE_DATA_DIRECTORY: join(dir, '.nx/workspace-data'),
    NX_CACHE_DIRECTORY: join(dir, '.nx/cache'),
  };
  return node(dir, [join(PACKAGE, 'dist/bin/nx.js'), ...args], { ...options, env });
}

/** Starts the daemon on its own, so that it descends from no command that is stopped half-way. */
export async function withDaemon(dir, work) {
  try {
    await nx(dir, ['daemon', '--start']);
    return await work();
  } finally {
    await nx(dir, ['daemon', '--stop']);
  }
}
