import type { Mode } from '@oguard/model';
import { InvalidArgumentError, Option, type Command } from 'commander';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const example = (command: Command, ...lines: string[]): Command =>
  command.addHelpText('after', `\nExample:\n${lines.map((line) => `  ${line}`).join('\n')}`);

export interface CheckFlags {
  mode: Mode;
  base?: string;
  contract?: string;
  staged?: boolean;
  budget?: number;
  failOn: 'warn' | 'block';
  cache: boolean;
  full?: boolean;
  approved?: string[];
}

function seconds(value: string): number {
  if (!/^\d+(\.\d+)?$/.test(value)) throw new InvalidArgumentError('It must be a number of seconds, 0 or more.');
  return Number(value);
}

/** `check` and `plan` take the same flags, so that one can be swapped for the other. */
export const withCheckFlags = (command: Command): Command =>
  command
    .addOption(
      new Option('--mode <mode>', 'fast after an edit; final before finishing').choices(['fast', 'final']).default('fast'),
    )
    .option('--base <rev>', 'compare with the merge base of HEAD and this revision')
    .option('--contract <file>', 'judge against this contract instead of the session')
    .option('--staged-or-working-tree', 'judge staged, unstaged and untracked files (the default)')
    .addOption(new Option('--staged', 'judge the index alone').conflicts('stagedOrWorkingTree'))
    .option('--budget <seconds>', 'how long to wait for commands (default: 8 in fast mode, no limit in final)', seconds)
    .addOption(new Option('--fail-on <severity>', 'with block, a warning exits 0').choices(['warn', 'block']).default('warn'))
    .option('--no-cache', 'run every check again')
    .option('--full', 'cut no list from the verdict')
    .option('--approved <id>', 'a finding that a maintainer approved; repeatable', repeated);
