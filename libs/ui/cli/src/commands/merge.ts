import type { Command } from 'commander';
import { mergeShards, readShards } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import { findRoot } from '@oguard/git';
import { SAVED_COSTS } from '@oguard/util';
import { exitCodeOf } from '../answers.ts';
import { runningChecks } from '../long-work.ts';
import { example, failOnOption, type CheckFlags } from '../options.ts';
import { showVerdict } from '../views/verdict.ts';

export function merge(program: Command): void {
  const command = program
    .command('merge')
    .description("join the shards' results into one verdict")
    .argument('<file...>', 'the JSON that each `check --shard` printed')
    .addOption(failOnOption())
    .option('--full', 'cut no list from the verdict')
    .option('--save-costs', `write each check's time to ${SAVED_COSTS}, for later splits to go by`)
    .action(run);
  example(command, 'oguard merge /tmp/shards/*.json');
}

async function run(files: string[], flags: Pick<CheckFlags, 'failOn' | 'full'> & { saveCosts?: boolean }): Promise<void> {
  const root = findRoot(process.cwd());
  const shards = readShards(files);
  const verdict = await runningChecks((following) =>
    mergeShards({ root, shards, saveCosts: flags.saveCosts, ...following }, stepGate),
  );
  await showVerdict(verdict, flags);
  process.exitCode = exitCodeOf(verdict, flags.failOn);
}
