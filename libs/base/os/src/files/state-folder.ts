// The folder of a worktree's state. It holds copies of private files, so only its owner may enter it.
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GuardError, messageOf } from '@oguard/util';
import { writeAtomically } from './files.ts';
import { hideOldVerdict } from './last-verdict-file.ts';

const OWNER_ONLY = 0o700;

/** The worktrees whose state this process has used. */
const used = new Set<string>();

export const stateDirOf = (root: string): string => join(root, '.oguard', 'state');

/** For caches and scratch files. Few formatters or linters read a nested `.gitignore`, but all pass over `node_modules`. */
export const workDirOf = (root: string): string => join(stateDirOf(root), 'node_modules', '.work');

/** A late write may make the folder again after a purge, but not these files. */
export const hasState = (root: string): boolean =>
  ['.gitignore', 'state.db'].some((name) => existsSync(join(stateDirOf(root), name)));

/** Makes the state folder, which ignores itself so that it never shows as a change. A process never makes it twice. */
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

/** The first release kept these where tools came upon them. */
function hideOldFiles(root: string): void {
  const [dir, work] = [stateDirOf(root), workDirOf(root)];
  const quarantine = join(dir, 'quarantine');
  try {
    hideOldVerdict(dir);
    const folders = ['cache', 'nx', 'tmp'].filter((name) => existsSync(join(dir, name)));
    if (folders.length === 0) return;
    for (const name of existsSync(quarantine) ? readdirSync(quarantine) : [])
      if (name.endsWith('.json')) renameSync(join(quarantine, name), join(quarantine, `${name}.txt`));
    mkdirSync(join(work, 'tmp'), { recursive: true });
    for (const name of folders) {
      // The tools' caches still serve. The rest is left for pruning.
      const isKept = name === 'cache' && !existsSync(join(work, name));
      renameSync(join(dir, name), isKept ? join(work, name) : join(work, 'tmp', `old-${name}-${Date.now()}`));
    }
  } catch {
    // Another process is moving them too, or the next one will.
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
