import { Argument, Option, type Command } from 'commander';
import { stepGate } from '@oguard/gate';
import { targetNames, type InstallRequest } from '@oguard/hosts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { whileTrying } from '../progress.ts';
import { installDocument, installText } from '../views/install.ts';

export function install(program: Command): void {
  const command = program
    .command('install')
    .description("add the guard's hooks to a coding agent, or to git's pre-commit")
    .addArgument(new Argument('[host]', 'what calls the guard (default: every agent in use)').choices(targetNames()))
    .option('--shared', 'write files to commit, for everyone in this project')
    .addOption(new Option('--user', 'write your own settings, for every project').conflicts(['shared', 'via']))
    .addOption(new Option('--via <runner>', 'check through `nx run oguard:check`').choices(['nx']))
    .action(run);
  example(command, 'oguard install', 'oguard install codex --shared');
}

async function run(host: string | undefined, flags: Pick<InstallRequest, 'shared' | 'user' | 'via'>): Promise<void> {
  const { operations } = await import('./on-demand/hosts.ts');
  const installed = await whileTrying(operations.installGuard({ ...flags, host, cwd: process.cwd() }, stepGate));
  show(installDocument(installed), () => installText(installed));
  if (installed.hosts?.some((agent) => !agent.installed)) process.exitCode = 1;
}
