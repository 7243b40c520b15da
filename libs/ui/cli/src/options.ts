// The flags and help text that several commands share.
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Mode, Shard } from '@oguard/model';
import { inKnownCase } from '@oguard/util';
import { HOSTS } from '@oguard/hosts';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const example = (command: Command, ...lines: string[]): Command =>
  command.addHelpText('after', `\nExample:\n${lines.map((line) => `  ${line}`).join('\n')}`);

/** Makes every option and argument with a list of choices take them in any letter case, in all subcommands too. */
export function ignoreCaseOfChoices(command: Command): void {
  for (const each of [...command.options, ...command.registeredArguments]) {
    const { argChoices, parseArg } = each as { argChoices?: string[]; parseArg?: (value: string, earlier: unknown) => unknown };
    if (!argChoices || !parseArg) continue;
    each.argParser((value: string, earlier: unknown) => parseArg(inKnownCase(value, argChoices), earlier));
  }
  command.commands.forEach(ignoreCaseOfChoices);
}

export interface CheckFlags {
  mode: Mode;
  base?: string;
  contract?: string;
  staged?: boolean;
  commit?: string;
  budget?: number;
  failOn: 'warn' | 'block';
  cache: boolean;
  full?: boolean;
  approved?: string[];
  shard?: Shard;
}

function shard(value: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(value)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count || count > 1000)
    throw new InvalidArgumentError('It must be I/N, such as 2/4, with I from 1 to N, and N up to 1000.');
  return { index, count };
}

function seconds(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError('It must be a number of seconds, 0 or more.');
  return Number(value);
}

/** Which change is meant, and by what it is judged. */
export const withChangeFlags = (command: Command): Command =>
  command
    .addOption(
      new Option('--mode <mode>', 'fast after an edit; final before finishing').choices(['fast', 'final']).default('fast'),
    )
    .option('--base <rev>', 'compare with the merge base of HEAD and this revision')
    .option('--contract <file>', 'judge against this contract instead of the session')
    .option('--staged-or-working-tree', 'judge staged, unstaged and untracked files (the default)')
    .addOption(new Option('--staged', 'judge the index alone').conflicts('stagedOrWorkingTree'))
    .addOption(
      new Option('--commit <rev>', 'judge a past commit against its parent, in a temporary copy').conflicts([
        'staged',
        'stagedOrWorkingTree',
      ]),
    );

export const failOnOption = (): Option =>
  new Option('--fail-on <severity>', 'with block, a warning exits 0').choices(['warn', 'block']).default('warn');

/** `check` and `plan` take the same flags, so that one can be swapped for the other. */
export const withCheckFlags = (command: Command): Command =>
  withChangeFlags(command)
    .option('--budget <seconds>', 'how long to wait for commands (default: 8 in fast mode, no limit in final)', seconds)
    .addOption(failOnOption())
    .option('--shard <i/n>', 'run one share of the checks, for `merge` to join', shard)
    .option('--no-cache', 'run every check again')
    .option('--full', 'cut no list from the verdict')
    .option('--approved <id>', 'a finding or request that a maintainer approved; repeatable', repeated);

function percent(value: string): number {
  if (!/^\d+(\.\d+)?%?$/.test(value)) throw new InvalidArgumentError('It must be a percentage, 0 or more.');
  return Number.parseFloat(value);
}

/** What an improvement and a migration are proven by. */
export const withProofFlags = (command: Command): Command =>
  command
    .option('--metric <check>', 'for an improvement: a check or root script with one number on its last line')
    .addOption(new Option('--direction <direction>', 'which way is better').choices(['lower', 'higher']))
    .option('--min-change <percent>', 'the least gain that counts', percent)
    .option('--hold <check=direction[,percent]>', 'another metric, which may not worsen; repeatable', repeated)
    .option('--recovery <check>', 'for a migration: shows that it can be undone or recovered from')
    .option('--forward <check>', 'for a migration: shows that it works')
    .option('--compatibility <check>', 'for a migration: shows that what came before still works');

/** Which conversation is meant. */
export const withChoiceFlags = (command: Command): Command =>
  command
    .addOption(
      new Option('--host <host>', "this host's latest conversation (default: the current one)").choices([...HOSTS.keys()]),
    )
    .option('--session <id>', "the host's id for a conversation");
