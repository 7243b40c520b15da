// Keeps the projects' commands, and the guard, off the network.
import { spawnSync } from 'node:child_process';
import { LOOPBACK_ALONE } from '../../tools/loopback.mjs';

/** Starts this program again in a network namespace, and exits as that does. It returns in there, or where none can be made. */
export function goOffline() {
  if (process.env.BENCH_OFFLINE) return;
  if (spawnSync('unshare', [...LOOPBACK_ALONE, 'true']).status !== 0) {
    console.error('No network namespace could be made with unshare and ip, so the commands can reach the network.');
    return;
  }
  // What `npm run` says of our own package must not reach the projects.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));
  const { status } = spawnSync('unshare', [...LOOPBACK_ALONE, ...process.argv], {
    env: { ...env, BENCH_OFFLINE: '1' },
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}
