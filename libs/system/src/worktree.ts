// The cheapest ways to know where a hook is, and whether anything changed there.
import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ancestors, readText } from './files.ts';
import { git } from './git.ts';
import { digest } from './hash.ts';
import { stampOf } from './reads.ts';

/** The root of the worktree that holds a folder, found without starting git. The folder itself may be gone. */
export function worktreeAround(folder: string): string | undefined {
  const nearest = ancestors(resolve(folder)).find((each) => existsSync(each))!;
  return ancestors(realpathSync(nearest)).find((each) => existsSync(join(each, '.git')));
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=all',
  '--ignore-submodules=dirty',
  '-z',
];

function statusLines(root: string, stamp: (path: string) => string | undefined): (string | undefined)[] {
  return git(root, STATUS)
    .split('\0')
    .flatMap((entry) => {
      const path = /^(?:\? |1 (?:\S+ ){7}|u (?:\S+ ){9})(.*)$/s.exec(entry)?.[1];
      return path === undefined ? entry : [entry, stamp(join(root, path))];
    });
}

/** Differs after any edit that `git status` can see. It takes one process, where a tree's id takes five. */
export function worktreeSign(root: string): string {
  const lines = statusLines(root, (path) => {
    const stats = existsSync(path) ? lstatSync(path, { bigint: true, throwIfNoEntry: false }) : undefined;
    return `${stats?.size} ${stats?.ctimeNs}`;
  });
  // A short list is its own sign, which spares loading a hash function.
  return lines.length > 100 ? digest(lines) : lines.join('\n');
}

/** The same with HEAD's commit in plain sight, and undefined while an edit is too new to be told from the next. */
export function worktreeState(root: string): string | undefined {
  const lines = statusLines(root, stampOf);
  return lines.includes(undefined) ? undefined : lines.join('\n');
}

/** The other worktrees of the same repository, read from git's own files. */
export function siblingWorktrees(root: string): string[] {
  const own = /^gitdir: (.*)$/m.exec(readText(join(root, '.git')) ?? '')?.[1];
  const shared = own === undefined ? '.git' : resolve(root, own, readText(resolve(root, own, 'commondir'))?.trim() ?? '.');
  const list = resolve(root, shared, 'worktrees');
  const linked = (existsSync(list) ? readdirSync(list) : []).map((name) =>
    resolve(list, name, readText(join(list, name, 'gitdir'))?.trim() ?? 'gone'),
  );
  return [resolve(root, shared), ...linked]
    .filter((path) => basename(path) === '.git' && existsSync(path))
    .map((path) => realpathSync(dirname(path)))
    .filter((other) => other !== root);
}
