// Where a repository keeps its parts, read from git's own files. That takes no process, and any character may be in a path.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ancestors, pathWithin, readText } from '@oguard/os';

const pointerIn = (file: string): string | undefined => readText(file)?.replace(/^gitdir: |[\r\n]+$/g, '');

/** An empty `.git` folder makes no repository. Codex's sandbox leaves one in the temporary folder. */
export function isWorktree(folder: string): boolean {
  const git = join(folder, '.git');
  return existsSync(git) && (statSync(git).isFile() || existsSync(join(git, 'objects')) || existsSync(join(git, 'HEAD')));
}

/** The folder with this worktree's own index and HEAD. */
export function gitDirOf(root: string): string {
  const git = resolve(root, '.git');
  // Reading a folder would note it as an input of the verdict, and every `git status` changes this one.
  return existsSync(git) && statSync(git).isFile() ? resolve(root, pointerIn(git) ?? '.git') : git;
}

/** The folder with what all worktrees share: objects, refs and config. */
export function commonDirOf(root: string): string {
  const own = gitDirOf(root);
  return resolve(own, pointerIn(join(own, 'commondir')) ?? '.');
}

/** HEAD's commit, with its branch unless it is detached. Undefined where only git can tell, as for a packed ref. */
export function plainHead(root: string): { commit: string; ref: string | undefined } | undefined {
  const lineOf = (file: string): string => (statSync(file).isFile() ? readFileSync(file, 'utf8').trimEnd() : '');
  try {
    const file = join(gitDirOf(root), 'HEAD');
    const line = lstatSync(file).isFile() ? lineOf(file) : '';
    const ref = /^ref: (refs\/heads\/.+)$/.exec(line)?.[1];
    const commit = ref === undefined ? line : lineOf(join(commonDirOf(root), ref));
    return /^[0-9a-f]{40,64}$/.test(commit) ? { commit, ref } : undefined;
  } catch {
    return undefined;
  }
}

/** The root of the worktree that holds a folder. The folder itself may be gone. */
export function worktreeAround(folder: string): string | undefined {
  const nearest = ancestors(resolve(folder)).find((each) => existsSync(each))!;
  return ancestors(realpathSync(nearest)).find(isWorktree);
}

/** The other worktrees of the same repository. */
export function siblingWorktrees(root: string): string[] {
  const shared = commonDirOf(root);
  const list = join(shared, 'worktrees');
  const linked = (existsSync(list) ? readdirSync(list) : []).map((name) =>
    resolve(list, name, pointerIn(join(list, name, 'gitdir')) ?? 'gone'),
  );
  return [shared, ...linked]
    .filter((path) => basename(path) === '.git' && existsSync(path))
    .map((path) => realpathSync(dirname(path)))
    .filter((other) => other !== root);
}

/** The worktrees that hold this one as a submodule, nearest first. */
export function superprojectsOf(root: string): string[] {
  const outer = dirname(root) === root ? undefined : worktreeAround(dirname(root));
  if (outer === undefined) return [];
  const paths = Array.from((readText(join(outer, '.gitmodules')) ?? '').matchAll(/^\s*path\s*=\s*(.*?)\s*$/gm), ([, path]) =>
    path!.replace(/\\(.)|"/g, '$1'),
  );
  return paths.includes(pathWithin(outer, root)!) ? [outer, ...superprojectsOf(outer)] : [];
}

/** The object folders of the submodules that were ever cloned here. Git keeps them after a submodule is removed. */
export function moduleObjects(gitDir: string): string[] {
  const below = (folder: string): string[] =>
    (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => join(folder, name))
      // A submodule's name may hold slashes.
      .flatMap((path) => (existsSync(join(path, 'HEAD')) ? [join(path, 'objects'), ...moduleObjects(path)] : below(path)));
  return below(join(gitDir, 'modules'));
}
