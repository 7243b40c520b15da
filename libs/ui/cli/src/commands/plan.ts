import { currentRepository } from '../repository.ts';
import { describePlan } from '@oguard/engine';
import { planLines } from '@oguard/report';
import type { Command } from 'commander';
import { longWork } from '../long-work.ts';
import { example, withCheckFlags, type CheckFlags } from '../options.ts';
import { show } from '../output.ts';

export function plan(program: Command): void {
  example(
    withCheckFlags(program.command('plan').description('show what check would run and skip, and why')).action(run),
    'oguard plan --mode final',
  );
}

async function run(flags: CheckFlags): Promise<void> {
  const document = await longWork(() => describePlan(currentRepository(), { ...flags, cwd: process.cwd() }));
  show(document, () => planLines(document));
}
