// The system's own means to limit what a command can write and reach. Each is given as the words to put before the command.
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Sandbox } from '@oguard/model';
import { getOrInsert, isInside, LANGUAGE_HOME_FOLDERS, unique } from '@oguard/util';

const probed = new Map<string, boolean>();

/** Whether a command line that starts with these words works here. Some systems have the program, and do not let it make namespaces. */
export function canStartWith(words: string[]): boolean {
  const name = words.join(' ');
  return getOrInsert(
    probed,
    name,
    () => process.platform !== 'win32' && spawnSync(words[0]!, [...words.slice(1), 'true'], { timeout: 10_000 }).status === 0,
  );
}

/** The rights that it takes to bring the loopback up are given back before the command starts. */
const UNSHARE = [
  ...'unshare --user --map-current-user --keep-caps --net /bin/sh -c'.split(' '),
  'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec setpriv --inh-caps=-all --ambient-caps=-all "$@"',
  'sh',
];

const NO_NETWORK = '(deny network-outbound (remote ip "*:*"))(allow network-outbound (remote ip "localhost:*"))';

const seatbelt = (rules: string[]): string[] => ['sandbox-exec', '-p', ['(version 1)(allow default)', ...rules].join('')];

/** No network but loopback. Files and processes stay as they are, so that a command can still be weighed and ended. */
export function offlineWords(): string[] | undefined {
  const means =
    process.platform === 'darwin' ? [seatbelt([NO_NETWORK])] : [['bwrap', '--dev-bind', '/', '/', '--unshare-net'], UNSHARE];
  return means.find(canStartWith);
}

export const canRunOffline = (): boolean => offlineWords() !== undefined;

/** Below the home folder. Tools that cannot write to these fail, so where it can be done their writes are taken and thrown away. */
const CACHES = ['.cache', '.npm', '.local/share/pnpm', '.yarn', '.bun', '.nx', ...LANGUAGE_HOME_FOLDERS];

const realPaths = (paths: string[]): string[] =>
  unique(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path)));

/** Undefined where this system has no means to hold a command to those limits. */
export function sandboxWords({ writable, readOnly, network }: Sandbox): string[] | undefined {
  const open = realPaths(writable);
  // The rule for a folder comes after that for the folder around it, and so wins.
  const folders = unique([...open, ...realPaths(readOnly)]).toSorted((a, b) => a.length - b.length);
  if (process.platform === 'darwin') {
    const rules = folders.map(
      (path) => `(${open.includes(path) ? 'allow' : 'deny'} file-write* (subpath ${JSON.stringify(path)}))`,
    );
    return [seatbelt(['(deny file-write*)(allow file-write* (subpath "/dev"))', ...rules, network ? '' : NO_NETWORK])].find(
      canStartWith,
    );
  }
  const caches = realPaths(CACHES.map((name) => join(homedir(), name))).filter(
    (path) => !open.some((each) => isInside(path, each)),
  );
  const bubblewrap = (discarded: string[]): string[] => [
    ...'bwrap --ro-bind / / --dev /dev --bind /proc /proc'.split(' '),
    ...discarded.flatMap((path) => ['--overlay-src', path, '--tmp-overlay', path]),
    ...folders.flatMap((path) => [open.includes(path) ? '--bind' : '--ro-bind', path, path]),
    ...(network ? [] : ['--unshare-net']),
  ];
  return [bubblewrap(caches), bubblewrap([])].find(canStartWith);
}
