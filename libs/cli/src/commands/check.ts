import type { Command } from 'commander';
import { exitCodeOf } from '../answers.ts';
import { verdictFor } from '../judging.ts';
import { example, withCheckFlags, type CheckFlags } from '../options.ts';
import { showVerdict } from '../verdict-view.ts';

export function check(program: Command): void {
  const command = withCheckFlags(
    program.command('check').description('run the checks that the change can affect, and give the verdict'),
  ).action(run);
  example(command, 'oguard check', 'oguard check --mode final --base origin/main');
}

async function run(flags: CheckFlags): Promise<void> {
  const verdict = await verdictFor(flags);
  await showVerdict(verdict, { full: flags.full || flags.shard !== undefined });
  process.exitCode = exitCodeOf(verdict, flags.failOn);
}
