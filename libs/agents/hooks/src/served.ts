// Which repository a hook serves. The agent's folder may be any other, whose scripts and configs nobody has agreed to run.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { siblingWorktrees, superprojectsOf, tryGit, worktreeAround } from '@oguard/git';
import type { HookEvent } from '@oguard/model';
import { stateDirOf } from '@oguard/os';
import { Store } from '@oguard/store';

/** The agent waits for its hooks, so they give up on a lock that nobody lets go long before a command would. */
export const BUSY_MS = 3000;

const databaseOf = (root: string): string => join(stateDirOf(root), 'state.db');

export const hasDatabase = (root: string): boolean => existsSync(databaseOf(root));

/** The worktrees that hold a folder, nearest first. */
function worktreesAround(folder: string): string[] {
  const root = worktreeAround(folder);
  if (root === undefined) return [];
  return dirname(root) === root ? [root] : [root, ...worktreesAround(dirname(root))];
}

/** The worktree of `home`'s repository that holds a folder. A submodule, or any other clone, is only a folder of it. */
function ownWorktreeAround(home: string, folder: string): string | undefined {
  return worktreesAround(folder).find((root) => root === home || siblingWorktrees(home).includes(root));
}

function knows(root: string, key: string): boolean {
  if (!hasDatabase(root)) return false;
  try {
    const store = new Store(stateDirOf(root), { busyMs: BUSY_MS });
    const { lastSeen } = store.conversations.get(key);
    store.close();
    return lastSeen > 0;
  } catch {
    // The fault shows again, and is logged, when the hook uses that state.
    return true;
  }
}

/** For a host that does not say where the conversation began: where it has been seen, and else where it is. */
function seenIn(cwd: string, key: string): string | undefined {
  const [inner, ...outer] = worktreesAround(cwd);
  const others = [...outer.toReversed(), worktreeAround('.') ?? []].flat().filter((root) => root !== inner);
  return others.find((root) => knows(root, key)) ?? (inner && superprojectsOf(inner).findLast(hasDatabase)) ?? inner;
}

/** A database that is committed came with the clone, and does not show that anyone used the guard there. */
const wasUsedIn = (root: string): boolean =>
  hasDatabase(root) && tryGit(root, ['ls-files', '--', databaseOf(root)]).stdout.length === 0;

/**
 * The worktree that a folder's events belong to. `project` is where the conversation began. If that is in no repository,
 * those are served in which the guard has been used before.
 */
export function servedWorktree(project: string | undefined, cwd: string, key: string): string | undefined {
  const home = project === undefined ? seenIn(cwd, key) : (worktreeAround(project) ?? worktreesAround(cwd).findLast(wasUsedIn));
  return home && (ownWorktreeAround(home, cwd) ?? home);
}

/** An edit may land in another worktree of the repository than the agent's folder is in. */
export function worktreeOf(event: HookEvent, key: string): string | undefined {
  const here = servedWorktree(event.project, event.cwd, key);
  const path = 'tool' in event && event.tool.kind === 'edit' ? event.tool.path : undefined;
  return (here && path && ownWorktreeAround(here, dirname(resolve(event.cwd, path)))) || here;
}
