import type { Command } from 'commander';
import { example } from '../options.ts';

export function stats(program: Command): void {
  const command = program
    .command('stats')
    .description('show how the guard has served this worktree, which rules never fired, and what its hooks cost')
    .action(async () => (await import('./on-demand/stats.ts')).showStats());
  example(command, 'oguard stats');
}
