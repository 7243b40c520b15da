import type { Command } from 'commander';
import { approveSteps, budgetMsOf, runCheck } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import { isCi } from '@oguard/os';
import { exitCodeOf } from '../answers.ts';
import { runningChecks } from '../long-work.ts';
import { example, withCheckFlags, type CheckFlags } from '../options.ts';
import { currentRepository } from '../repository.ts';
import { showVerdict } from '../views/verdict.ts';

export function check(program: Command): void {
  const command = withCheckFlags(
    program.command('check').description('run the checks that the change can affect, and give the verdict'),
  ).action(run);
  example(command, 'oguard check', 'oguard check --mode final --base origin/main');
}

async function run(flags: CheckFlags): Promise<void> {
  if (flags.approved && process.stdin.isTTY && !isCi()) approveSteps(currentRepository(), flags.approved);
  const budgetMs = budgetMsOf(flags.mode, flags.budget);
  const verdict = await runningChecks((following) =>
    runCheck({ ...flags, cwd: process.cwd(), budgetMs, ...following }, stepGate),
  );
  await showVerdict(verdict, { full: flags.full || flags.shard !== undefined });
  process.exitCode = exitCodeOf(verdict, flags.failOn);
}
