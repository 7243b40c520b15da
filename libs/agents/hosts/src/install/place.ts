// Where `install` runs: the folder, and its repository with all worktrees.
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { findRoot, git } from '@oguard/git';
import { GuardError } from '@oguard/util';

export interface Project {
  /** The worktree that the command was run in. */
  root: string;
  /** The main checkout. Claude Code and Codex read a linked worktree's hooks from there. */
  main: string;
  worktrees: string[];
  /** The git folder that all worktrees share. */
  gitDir: string;
}

export interface Place {
  cwd: string;
  /** Undefined outside a repository. */
  project: Project | undefined;
}

export function findPlace(cwd: string): Place {
  try {
    return { cwd, project: projectAt(cwd) };
  } catch (error) {
    if (error instanceof GuardError) return { cwd, project: undefined };
    throw error;
  }
}

/** Outside a repository, throws the reason. */
export const requireProject = ({ cwd, project }: Place): Project => project ?? projectAt(cwd);

function projectAt(cwd: string): Project {
  const root = findRoot(cwd);
  const gitDir = realpathSync(resolve(root, git(root, ['rev-parse', '--git-common-dir']).replace(/\n$/, '')));
  const listed = [...git(root, ['worktree', 'list', '--porcelain']).matchAll(/^worktree (.*)$/gm)].map((match) => match[1]!);
  // A bare repository or a submodule lists its git folder first, and that is no checkout.
  const checkouts = listed.map((path) => (existsSync(resolve(path, '.git')) ? realpathSync(path) : undefined));
  const worktrees = [...new Set([root, ...checkouts.filter((path) => path !== undefined)])];
  return { root, main: checkouts[0] ?? root, worktrees, gitDir };
}
