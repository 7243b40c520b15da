// Even where git could restore the guard's own hooks, nobody would notice that they were gone.
import { hasHole } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { HOOK, type HookFile } from './hook-sites.ts';
import { within } from './paths.ts';
import { shown } from './zones.ts';

export const lossOfHooks = (file: HookFile | undefined, context: ShellContext): string | undefined =>
  file && `Removes the guard's own hooks from ${shown(file.path, context)}, so they would no longer check the agent's work.`;

/** The reason for deleting or moving these paths, with all that is under them. */
export function judgeHookRemoval(paths: string[], context: ShellContext): string | undefined {
  const { root } = context.landmarks;
  // A project that moves takes its hooks along.
  const inner = paths.filter((path) => root === undefined || !within(root, path));
  const goes = (way: string): boolean => inner.some((path) => within(way, path));
  return inner.length === 0
    ? undefined
    : lossOfHooks(
        context.hookFiles.find(({ ways }) => ways.some(goes)),
        context,
      );
}

/** The reason for giving a file this text. Text that is unknown until the command runs is taken for an edit. */
export function judgeHookOverwrite(path: string, text: () => string | undefined, context: ShellContext): string | undefined {
  const file = context.hookFiles.find(({ ways }) => ways.includes(path));
  const next = file && text();
  return next === undefined || hasHole(next) || HOOK.test(next) ? undefined : lossOfHooks(file, context);
}
