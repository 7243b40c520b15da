import { compact, verdictText } from '@oguard/report';
import type { Command } from 'commander';
import { exitCodeOf, verdictFor } from '../judging.ts';
import { example, withCheckFlags, type CheckFlags } from '../options.ts';
import { show } from '../output.ts';

export function check(program: Command): void {
  const command = withCheckFlags(
    program.command('check').description('run the checks that the change can affect, and give the verdict'),
  ).action(run);
  example(command, 'oguard check', 'oguard check --mode final --base origin/main');
}

async function run(flags: CheckFlags): Promise<void> {
  const full = await verdictFor(flags);
  const verdict = flags.full ? full : compact(full);
  show(verdict, () => verdictText(verdict));
  process.exitCode = exitCodeOf(verdict, flags.failOn);
}
