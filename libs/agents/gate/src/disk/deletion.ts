import { basename } from 'node:path';
import { hasHole, isGlob, type Call } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { kindOf, namesIn } from './files.ts';
import type { Change } from './git.ts';
import { judgeHookRemoval } from './hook-files.ts';
import { originsOf } from './moves.ts';
import { ANY_DEPTH, targetsOf, within, type Target } from './paths.ts';
import { lossOf, unsavedWork } from './work.ts';
import { LITTER, OUTPUT, PRECIOUS, REBUILT, shown, zoneOf } from './zones.ts';

/** Asked about even when they are not found, as they may only be unreadable to us. */
export const SETTINGS =
  /^~\/\.(ssh|aws|gnupg|kube|(bash|zsh|npm|net)rc|(bash_|z)?profile|gitconfig)(\/|$)|^\/(etc|boot|usr|bin|var\/lib)\//;

/** A worktree's unsaved work, worked out once however many paths are deleted. */
type WorkIn = (top: string) => Change[] | undefined;

export interface Deletion {
  recursive: boolean;
  verb?: string;
}

/** What would be lost for good with the paths that these arguments name. */
export function judgeDeletion(
  args: string[],
  call: Call,
  context: ShellContext,
  { recursive, verb = 'Deletes' }: Deletion,
): string | undefined {
  const lost: Change[][] = [];
  const targets = args.flatMap((arg) =>
    targetsOf(arg, call, context).flatMap((target) =>
      target.where === 'here'
        ? originsOf(target.path, arg.endsWith('/'), context).map((path) => ({ ...target, path }))
        : [target],
    ),
  );
  const work = new Map<string, Change[] | undefined>();
  const workIn: WorkIn = (top) => (work.has(top) ? work : work.set(top, unsavedWork(top, context))).get(top);
  for (const target of targets) {
    // Script files clear their own folders by variables all the time.
    if (call.inFile && target.where === 'unknown') continue;
    const loss =
      target.where === 'here' ? lossAt(target.path, recursive, workIn, context) : unseenLoss(target, recursive, context);
    if (typeof loss === 'string') return `${verb} ${loss}.`;
    lost.push(loss ?? []);
  }
  const ofWork = lossOf(
    verb,
    lost
      .flat()
      .filter((change) => !context.place.step || PRECIOUS.test(change.path) || !REBUILT.test(shown(change.path, context))),
    context,
  );
  const removed = targets.filter(({ path, where }) => where === 'here' && (recursive || kindOf(path) !== 'folder'));
  return (
    ofWork ??
    judgeHookRemoval(
      removed.map(({ path }) => path),
      context,
    )
  );
}

function unseenLoss({ path, where }: Target, recursive: boolean, { holes }: ShellContext): string | undefined {
  if (LITTER.test(path) || (OUTPUT.test(path) && path !== '/tmp')) return undefined;
  const written = holes.show(path);
  if (where === 'remote') {
    if (/^\/(var\/)?(tmp|cache)\/|\/\.?cache(\/|$)/.test(path) || !(recursive || isGlob(path))) return undefined;
    return `${written.replace(/^\.\//, '').replace(/\$\(.*\)/s, '…')} on another machine or in a container, where git cannot restore it`;
  }
  // One file named by a variable is nearly always the command's own temporary file.
  if (!recursive && /^\$\{?[A-Z_]+\}?$/i.test(written)) return undefined;
  const [, variable] = /^\$\{?(\w+)/.exec(written) ?? [];
  const rest = path.slice(1).replace(/^\//, '');
  const what = rest === '' || hasHole(rest) ? 'paths that are unknown' : `${rest} in a folder that is unknown`;
  return `${what} until the command runs${variable ? ` ($${variable})` : ''}, so git may not be able to restore what goes`;
}

function lossAt(path: string, recursive: boolean, workIn: WorkIn, context: ShellContext): string | Change[] | undefined {
  const kind = kindOf(path);
  if (kind === 'link' || (kind === 'folder' && !recursive)) return undefined;
  const zone = zoneOf(path, context);
  const name = shown(path, context);
  if (zone.kind === 'vital') return zone.what;
  if (zone.kind === 'worktree')
    return kind && !path.split('/').includes('node_modules', zone.top.split('/').length)
      ? lossInWorktree(path, zone.top, workIn, context)
      : undefined;
  if (zone.kind === 'scratch' || LITTER.test(path)) return undefined;
  const inProject =
    context.place.root === undefined && within(path, context.place.cwd) && context.place.cwd !== context.place.home;
  if (inProject && (!kind || OUTPUT.test(path))) return undefined;
  return kind || recursive || isGlob(path) || path.includes(ANY_DEPTH) || SETTINGS.test(name)
    ? `${name}, which is outside the repository, so git cannot restore it`
    : undefined;
}

function lossInWorktree(path: string, top: string, workIn: WorkIn, context: ShellContext): string | Change[] | undefined {
  const name = shown(path, context);
  if (within(path, `${top}/.git`))
    return /^(\.git|objects|refs|logs|HEAD|index|config|packed-refs|modules|worktrees)$/.test(basename(path)) ||
      /\/\.git\/(objects|refs)\/(?!.*\.lock$)/.test(path)
      ? `${name}, and with it the repository's local history, branches or stashes`
      : undefined;
  if (path === top && kindOf(`${top}/.git`) === 'folder') {
    const ours = context.landmarks.root !== undefined && within(top, context.landmarks.root);
    if (!ours || context.git.ask(top, 'rev-list', '-1', '--all', '--not', '--remotes') !== '')
      return `the repository ${name}, with its history`;
  }
  const work = workIn(top);
  if (!work) return `${name}, and git could not say whether it can be restored`;
  // A folder of worktrees is usually ignored, which hides their work from the outer status.
  const nested = namesIn(path)
    .map((child) => `${path}/${child}`)
    .filter((child) => kindOf(`${child}/.git`));
  return [...work.filter((change) => within(change.path, path)), ...nested.flatMap((child) => workIn(child) ?? [])];
}
