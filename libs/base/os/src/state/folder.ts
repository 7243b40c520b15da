// The folder of a worktree's state. It holds copies of private files, so only its owner may enter it.
import { chmodSync, existsSync, mkdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GuardError, messageOf } from '@oguard/util';
import { writeAtomically } from '../files/write.ts';
import { stateDirOf } from './paths.ts';
import { hideOldFiles } from './upgrade.ts';

const OWNER_ONLY = 0o700;

/** The worktrees whose state this process has used. */
const used = new Set<string>();

/** The folder alone proves nothing, since a process that is still running may make it again after a purge. */
export const hasState = (root: string): boolean =>
  ['.gitignore', 'state.db'].some((name) => existsSync(join(stateDirOf(root), name)));

/** Makes the state folder, which ignores itself so that it never shows as a change. Throws if it was deleted since this process last used it. */
export function ensureStateDir(root: string): string {
  const dir = stateDirOf(root);
  if (used.has(root) && !hasState(root))
    throw new GuardError('state-removed', '.oguard/state was deleted while this ran.', 'Run `oguard check` to start afresh.');
  try {
    if (!existsSync(join(dir, '.gitignore'))) {
      mkdirSync(dirname(dir), { recursive: true });
      mkdirSync(dir, { recursive: true, mode: OWNER_ONLY });
      writeAtomically(join(dir, '.gitignore'), '*\n');
    }
  } catch (error) {
    throw new GuardError('state-unwritable', `Cannot write to .oguard/state: ${messageOf(error)}`, 'Make that folder writable.');
  }
  closeToOthers(dir);
  if (!used.has(root)) hideOldFiles(root);
  if (used.size === 0) process.on('exit', removeLateWrites);
  used.add(root);
  return dir;
}

/** An earlier release, an archive or a CI cache may have made it with a wider mode. */
function closeToOthers(dir: string): void {
  try {
    const { mode } = statSync(dir);
    if (mode & 0o077) chmodSync(dir, mode & OWNER_ONLY);
  } catch {
    // Some file systems have no modes.
  }
}

/** Removes the state, and `.oguard` too if that leaves it empty. */
export function removeState(root: string): void {
  const dir = stateDirOf(root);
  // These go first, so that every other process sees at once that it is to stop.
  for (const name of ['.gitignore', 'state.db']) rmSync(join(dir, name), { force: true });
  rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  try {
    rmdirSync(dirname(dir));
  } catch {
    // It holds a policy or a saved contract.
  }
}

/** This process, or a child of it, may have written to the state after it was purged. */
function removeLateWrites(): void {
  for (const root of used) {
    try {
      if (!hasState(root) && existsSync(stateDirOf(root))) removeState(root);
    } catch {
      // Another process is still writing there, and removes it as it ends.
    }
  }
}
