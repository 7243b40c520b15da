import { instructions as text } from '@oguard/report';
import type { Command } from 'commander';
import { example } from '../options.ts';
import { show } from '../output.ts';

export function instructions(program: Command): void {
  const command = program
    .command('instructions')
    .description('print the few lines that teach an agent to use the guard')
    .action(() => show({ instructions: text('npx oguard') }, () => text('npx oguard')));
  example(command, 'oguard instructions --format text >> AGENTS.md');
}
