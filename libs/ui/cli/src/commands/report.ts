import type { Command } from 'commander';
import { example } from '../options.ts';

export function report(program: Command): void {
  const command = program
    .command('report')
    .description('write the page as one offline file, or the last verdict in a format for CI; it runs nothing')
    .option('--output <file>', 'where to write; without it, a format for CI goes to stdout')
    .action(async ({ output }: { output?: string }) => (await import('./on-demand/report.ts')).writeReport(output));
  example(command, 'oguard report --output report.html', 'oguard report --format markdown');
}
