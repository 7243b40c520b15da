import { hasHole } from '@oguard/shell';
import { gitCommand } from '../disk/work.ts';
import { BRANCH_COMMANDS } from './git-branches.ts';
import { HISTORY_COMMANDS, REWRITES } from './git-history.ts';
import { push } from './git-push.ts';
import { Repository, type Subcommand } from './git-repository.ts';
import { WORKTREE_COMMANDS } from './git-worktree.ts';
import { firstReason, subcommands, type Family, type Tool } from './tool.ts';

const SUBCOMMANDS: [string, Subcommand][] = [WORKTREE_COMMANDS, BRANCH_COMMANDS, HISTORY_COMMANDS, { push }].flatMap((table) =>
  Object.entries(table),
);

const git: Tool = (call, context) => {
  const command = gitCommand(call, context);
  const { name, args } = command;
  if (args.includes('--help') || args[0] === '-h' || call.elsewhere?.kind === 'throwaway') return undefined;
  const judges = SUBCOMMANDS.filter(([each]) => each === name);
  return firstReason(judges, ([, judge]) =>
    firstReason(command.folders(), (folder) =>
      judge(args, new Repository(hasHole(folder) || call.elsewhere ? undefined : folder, call, context)),
    ),
  );
};

export const GIT: Family = { git, 'bfg git-filter-repo': subcommands(['', REWRITES, { unless: /--analyze|--version/ }]) };
