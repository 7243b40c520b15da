import { Argument, type Command } from 'commander';
import { targetNames } from '@oguard/hosts';
import { GuardError } from '@oguard/util';
import { example } from '../options.ts';
import { show } from '../output.ts';

interface Flags {
  all?: boolean;
  user?: boolean;
  purge?: boolean;
}

export function uninstall(program: Command): void {
  const command = program
    .command('uninstall')
    .description("remove the guard's hooks, and leave all other settings as they were")
    .addArgument(new Argument('[host]', 'whose hooks to remove').choices(targetNames()))
    .option('--all', 'every host')
    .option('--user', "from your own settings instead of this project's")
    .option(
      '--purge',
      "also end this worktree's background work, and delete its state and temporary files; policies and saved contracts stay",
    )
    .action(run);
  example(command, 'oguard uninstall claude', 'oguard uninstall --all --purge');
}

async function run(named: string | undefined, { all = false, user = false, purge }: Flags): Promise<void> {
  if (all === (named !== undefined))
    throw new GuardError('usage', 'Name one host, or give --all.', 'Run `oguard uninstall claude`, or `oguard uninstall --all`.');
  const { operations } = await import('./on-demand/hosts.ts');
  const { changes, purged, notes } = await operations.uninstallGuard({ cwd: process.cwd(), host: named, user, purge });
  show({ changes, purged, notes }, () =>
    [
      ...(changes.length > 0 ? changes.map(({ file }) => `Removed from ${file}`) : ['No hook to remove.']),
      ...(purged ? [`Deleted ${purged}`] : []),
      ...notes,
    ].join('\n'),
  );
}
