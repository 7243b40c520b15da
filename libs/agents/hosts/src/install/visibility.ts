// Whether git sees a settings file. Personal files are hidden through `.git/info/exclude`, which is never committed.
import { join } from 'node:path';
import { tryGit } from '@oguard/git';
import { pathWithin } from '@oguard/os';
import { readExactly, realPath, save } from './disk.ts';
import type { Project } from './place.ts';

const MARK = '# oguard: a personal hook';

/** The worktree that holds a file, and the path from there. One worktree may lie inside another. */
export function locate(path: string, { worktrees, gitDir }: Project): { root: string; inner: string } | undefined {
  const real = realPath(path);
  if (pathWithin(gitDir, real) !== undefined) return undefined;
  const root = worktrees.toSorted((a, b) => b.length - a.length).find((folder) => pathWithin(folder, real) !== undefined);
  return root === undefined ? undefined : { root, inner: pathWithin(root, real)! };
}

function ask(path: string, project: Project, args: (inner: string) => string[]): string | undefined {
  const at = locate(path, project);
  const run = at && tryGit(at.root, args(at.inner));
  return run?.ok ? run.stdout.toString() : undefined;
}

export const isTracked = (path: string, project: Project): boolean =>
  Boolean(ask(path, project, (inner) => ['--literal-pathspecs', 'ls-files', '--', inner]));

export const isIgnored = (path: string, project: Project): boolean =>
  ask(path, project, (inner) => ['check-ignore', '--', inner]) !== undefined;

export const committedText = (path: string, project: Project): string =>
  ask(path, project, (inner) => ['cat-file', 'blob', `HEAD:${inner}`]) ?? '';

export function setHidden(path: string, hidden: boolean, project: Project): void {
  const at = locate(path, project);
  if (!at || (hidden && isIgnored(path, project))) return;
  const file = join(project.gitDir, 'info/exclude');
  const before = readExactly(file) ?? '';
  const lines = `${MARK}\n/${at.inner.replace(/[\\*?[]/g, '\\$&')}\n`;
  // At the top, since the last line may lack its line break.
  const after = (hidden ? lines : '') + before.replace(lines, '');
  if (after !== before) save(file, after);
}
