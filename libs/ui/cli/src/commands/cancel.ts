import type { Command } from 'commander';
import { findRoot } from '@oguard/git';
import { cancelBackgroundWork } from '@oguard/runner';
import { backgroundLines } from '@oguard/views';
import { example } from '../options.ts';
import { show } from '../output.ts';

export function cancel(program: Command): void {
  const command = program
    .command('cancel')
    .description("end this worktree's checks, background work and warm runners, and wait until they are gone")
    .action(run);
  example(command, 'oguard cancel');
}

async function run(): Promise<void> {
  const cancelled = await cancelBackgroundWork(findRoot(process.cwd()));
  const lines = backgroundLines(cancelled);
  show({ cancelled }, () => (lines.length > 0 ? ['Ended:', ...lines].join('\n') : 'Nothing was running.'));
}
