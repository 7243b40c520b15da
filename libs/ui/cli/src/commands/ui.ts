import { InvalidArgumentError, type Command } from 'commander';
import { example } from '../options.ts';

const USUAL_PORT = 4747;

function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('It must be a number from 0 to 65535.');
  return Number(value);
}

export function ui(program: Command): void {
  const command = program
    .command('ui')
    .description('serve a page on this machine that follows the objective, the proof and what waits for you')
    .option('--port <number>', 'the port to try; if it is busy, a free one is taken', portNumber, USUAL_PORT)
    .action(async ({ port }: { port: number }) => (await import('./on-demand/ui.ts')).servePage(port));
  example(command, 'oguard ui');
}
