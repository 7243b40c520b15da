// Finds the work that git could not restore.
import { join } from 'node:path';
import { hasHole, Options } from '@oguard/shell';
import { listed } from '@oguard/util';
import type { ShellContext } from '../context.ts';
import { realPath, worktreeOf } from './files.ts';
import type { Change } from './git.ts';
import { LITTER, PRECIOUS, shown } from './zones.ts';

export const GIT_VALUED = '-C -c --git-dir --work-tree --namespace';

/** A git command split at its subcommand. */
export function gitCommand(
  { args, cwd }: { args: string[]; cwd: string },
  { holes }: ShellContext,
): { name: string; args: string[]; folders(): string[] } {
  const options = new Options(args, GIT_VALUED, true);
  const [name = '', ...rest] = options.has('--help --version') ? [] : options.operands;
  const enter = (folders: string[], arg: string): string[] =>
    folders.flatMap((folder) => holes.fill(arg).map((next) => (next.startsWith('/') ? next : `${folder}/${next}`)));
  return { name, args: rest, folders: () => options.values('-C --work-tree').reduce(enter, holes.fill(cwd)) };
}

export const topOf = (folder: string): string | undefined => (hasHole(folder) ? undefined : worktreeOf(realPath(folder)));

/** The git commands that ran earlier in the same text, in this worktree. */
export function stepsIn(top: string, context: ShellContext): { name: string; args: string[] }[] {
  return context.gitSteps
    .map((step) => gitCommand(step, context))
    .filter((step) => step.folders().some((folder) => topOf(folder) === top));
}

/** Work that git could not restore, with absolute paths, less what the command has stashed or committed by now. */
export function unsavedWork(top: string, context: ShellContext, cwd = top, pathspecs: string[] = []): Change[] | undefined {
  const saved = savedKinds(top, context);
  return context.git
    .changes(cwd, pathspecs)
    ?.filter(
      ({ path, kind }) =>
        !saved.has(kind) && (kind === 'edited' || (!LITTER.test(path) && (kind === 'untracked' || PRECIOUS.test(path)))),
    )
    .map((change) => ({ ...change, path: join(top, change.path).replace(/\/$/, '') }));
}

function savedKinds(top: string, context: ShellContext): Set<Change['kind']> {
  let saved: Change['kind'][] = [];
  let added: Change['kind'][] = [];
  for (const { name, args } of stepsIn(top, context)) {
    const options = new Options(args, '-m --message -F');
    const [first = 'push'] = options.operands;
    if (name === 'add' && (first === '.' || (options.has('-A --all') && options.operands.length === 0)))
      added = ['edited', 'untracked'];
    if (name === 'commit') saved = [...saved, ...added, ...(options.has('-a --all') ? (['edited'] as const) : [])];
    if (name === 'stash' && /^(pop|apply)$/.test(first)) saved = [];
    if (
      name === 'stash' &&
      (first === 'save' || (first === 'push' && options.operands.length <= 1 && !options.has('-p -k --keep-index --staged')))
    )
      saved = options.has('-u --include-untracked -a --all') ? ['edited', 'untracked'] : ['edited', ...added];
  }
  return new Set(saved);
}

/** The reason for losing these files, if there are any. */
export function lossOf(verb: string, changes: Change[], context: ShellContext): string | undefined {
  if (changes.length === 0) return undefined;
  const names = new Set(changes.map(({ path, kind }) => `${shown(path, context)} (${kind})`));
  return `${verb} work that git cannot restore: ${listed([...names], 4)}.`;
}
