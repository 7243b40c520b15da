// The cheapest ways to know whether anything changed in a worktree.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { stampOf, stateDirOf } from '@oguard/os';
import { digest } from '@oguard/util';
import { git, tryGit, worktreeSettings } from '../run-git.ts';
import { isWorktree } from './layout.ts';

const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules=none',
  '-z',
];

function statusLines(root: string, stamp: (path: string) => string | undefined, top = root): (string | undefined)[] {
  return git(root, STATUS, { settings: worktreeSettings(root, stateDirOf(top)) })
    .split('\0')
    .flatMap((entry) => {
      const path = /^(?:\? |1 (?:\S+ ){7}|u (?:\S+ ){9})(.*)$/s.exec(entry)?.[1];
      if (path === undefined) return entry;
      const full = join(root, path);
      // Git says only that a submodule differs, and would say the same after the next edit in it.
      const isSubmodule = /^[1u] .. S/.test(entry) && isWorktree(full);
      return isSubmodule ? [entry, ...statusLines(full, stamp, top)] : [entry, stamp(full)];
    });
}

function sizeAndTime(path: string): string {
  try {
    const { size, ctimeNs } = lstatSync(path, { bigint: true });
    return `${size} ${ctimeNs}`;
  } catch {
    return 'gone';
  }
}

/** Differs after any edit that `git status` can see. It takes one process, where a tree's id takes four. */
export function worktreeSign(root: string): string {
  const lines = statusLines(root, sizeAndTime);
  // A short list is returned as it is, which spares loading a hash function.
  return lines.length > 100 ? digest(lines) : lines.join('\n');
}

/** Like `worktreeSign`, but never hashed, so that HEAD's commit can be read from it. Undefined while an edit is too new to be told from the next. */
export function worktreeState(root: string): string | undefined {
  const lines = statusLines(root, (path) =>
    stampOf(path) === undefined || path.includes('\uFFFD') ? undefined : sizeAndTime(path),
  );
  return lines.includes(undefined) ? undefined : lines.join('\n');
}

/** False too for a repository that git refuses to open. */
export const hasEdits = (root: string, stateDir: string): boolean =>
  tryGit(root, ['status', '--porcelain'], { settings: worktreeSettings(root, stateDir) }).stdout.length > 0;
