import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { worktreeAround } from '@oguard/git';
import { servedWorktree } from '@oguard/hooks';
import { GuardError } from '@oguard/util';

const START_THERE = 'Ask the user to start the server in the repository, or as `oguard mcp FOLDER`.';

/** The folder and the worktree that a call is about. As for a hook, it is never a repository whose scripts nobody agreed to run. */
export function placeOf(home: string, given: string | undefined): { cwd: string; root: string } {
  const folder = resolve(home, given ?? '.');
  const advice = given === undefined ? START_THERE : 'Give a folder of the repository as cwd, or leave cwd out.';
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new GuardError('no-repository', `There is no folder ${folder}.`, advice);
  const cwd = realpathSync(folder);
  const root = worktreeAround(cwd);
  if (root === undefined) throw new GuardError('no-repository', `${cwd} is not in a git repository.`, advice);
  if (servedWorktree(home, cwd, '') !== root)
    throw new GuardError(
      'not-served',
      `This server was started for ${home}, and ${root} is another repository.`,
      'Run the oguard command in a shell there, or ask the user to start a server for it.',
    );
  return { cwd, root };
}
