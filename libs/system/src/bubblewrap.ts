import { spawnSync } from 'node:child_process';

const probed = new Map<string, boolean>();

/** Whether a command line that starts with these words works here. Some systems have the program, and do not let it make namespaces. */
export function canBubblewrap(words: string[]): boolean {
  const name = words.join(' ');
  if (!probed.has(name))
    probed.set(
      name,
      process.platform === 'linux' && spawnSync(words[0]!, [...words.slice(1), 'true'], { timeout: 10_000 }).status === 0,
    );
  return probed.get(name)!;
}

/** Files and processes stay as they are, so that a command behaves as usual and can still be weighed and ended. */
const OFFLINE = ['bwrap', '--dev-bind', '/', '/', '--unshare-net'];

export const canRunOffline = (): boolean => canBubblewrap(OFFLINE);

/** The words that run shell text with a loopback of its own and no other network. */
export const offlineWords = (line: string): string[] => [...OFFLINE, '/bin/sh', '-c', line];
