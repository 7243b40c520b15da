// Folders in the system's temporary folder. Each is its owner's alone, and its name tells whose it is, so that none outlives its use.
import { spawn } from 'node:child_process';
import { mkdtempSync, readlinkSync, realpathSync } from 'node:fs';
import type { Socket } from 'node:net';
import { hostname } from 'node:os';
import { basename, join, parse } from 'node:path';
import { digest } from '@oguard/util';
import { removeOwn } from '../files/remove.ts';
import { namesIn } from '../files/unreadable.ts';
import { isAlive } from '../processes/process-tree.ts';
import { temporaryRoot } from './root.ts';
import { removeAllRunnerFolders } from './runner-folders.ts';

const DAY_MS = 24 * 3_600_000;

/** A command that is being ended may still write for a moment, or have left a folder read-only. */
const WAIT_THEN_REMOVE =
  'read _; set -- "$1"*; [ -e "$1" ] || exit; rm -rf "$@"; sleep 2; find "$@" -type d -exec chmod u+rwx {} \\; ; rm -rf "$@"';

/** `oguard-WORKTREE-PID-SPACE-`. Version 0.1.0 may have left private files in `oguard-process-PID-` or `oguard-WORKTREE-`. */
const OWN_NAME =
  /^oguard-(?:[\da-f]{8}-(?:(?<pid>\d+)-(?<space>[\da-f]{4})-)?|process-(?<oldPid>\d+)-)\w{6}(-\d+\.orders\.jsonl?)?$/;

const keptPrefixes = new Set<string>();

const prefixOf = (root: string): string => `oguard-${digest(root).slice(0, 8)}-`;

/** Names the set of process ids that this process lives in. Containers and sandboxes may share a folder, but not their ids. */
export function processSpace(): string {
  try {
    return digest(hostname(), readlinkSync('/proc/self/ns/pid')).slice(0, 4);
  } catch {
    return digest(hostname()).slice(0, 4);
  }
}

/** For work on the worktree at `root`. It lasts no longer than this process, even if that is killed. */
export function makeTemporaryDir(root: string): string {
  const prefix = join(realpathSync(temporaryRoot()), `${prefixOf(root)}${process.pid}-${processSpace()}-`);
  if (!keptPrefixes.has(prefix)) {
    keptPrefixes.add(prefix);
    removeWhenWeEnd(prefix);
  }
  return mkdtempSync(prefix);
}

/** A killed process cleans up nothing. So a shell waits for our end of its pipe to close, and removes what is left. */
function removeWhenWeEnd(prefix: string): void {
  if (process.platform === 'win32') return;
  const keeper = spawn('/bin/sh', ['-c', WAIT_THEN_REMOVE, 'oguard-sweeper', prefix], {
    cwd: parse(prefix).root,
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  for (const source of [keeper, keeper.stdin]) source?.on('error', () => {});
  (keeper.stdin as Socket | null)?.unref();
  keeper.unref();
}

const temporaryEntries = (isWanted: (name: string) => boolean): string[] =>
  namesIn(temporaryRoot())
    .filter(isWanted)
    .map((name) => join(temporaryRoot(), name));

/** Removes a temporary folder, and the files that were named after it. */
export function removeTemporaryDir(dir: string): void {
  try {
    removeOwn(temporaryEntries((name) => name.startsWith(basename(dir))));
  } catch {
    // What a container wrote there as another user cannot be removed, and must not stop the checks that follow.
  }
}

/** Removes what processes of any worktree left when they were killed together with their sweepers, as by a power cut. */
export function removeAbandoned(): void {
  const ownSpace = processSpace();
  for (const path of temporaryEntries((name) => OWN_NAME.test(name))) {
    const { pid, space, oldPid } = OWN_NAME.exec(basename(path))!.groups!;
    const owner = Number(pid ?? oldPid);
    try {
      if (!owner || !isAlive(owner)) removeOwn([path], space === ownSpace ? 0 : DAY_MS);
    } catch {
      // What cannot be removed must not stop a check.
    }
  }
}

/** Everything in the temporary folder that was made for this worktree, in use or not. */
export function removeTemporaryOf(root: string): void {
  removeAllRunnerFolders(root);
  removeOwn(temporaryEntries((name) => name.startsWith(prefixOf(root))));
  removeAbandoned();
}
