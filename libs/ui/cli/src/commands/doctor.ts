import type { Command } from 'commander';
import { diagnose, findPlace } from '@oguard/hosts';
import { example } from '../options.ts';
import { show } from '../output.ts';

export function doctor(program: Command): void {
  example(program.command('doctor').description('find what keeps the hooks from running').action(run), 'oguard doctor');
}

async function run(): Promise<void> {
  const diagnosis = await diagnose(findPlace(process.cwd()));
  const { hooks, problems } = diagnosis;
  show(diagnosis, () =>
    [
      ...hooks.map(({ host, scope, file, via }) => `${host.padEnd(8)} ${scope.padEnd(8)} ${file}${via ? ', through Nx' : ''}`),
      ...problems.map(({ message, next_action }) => `problem: ${message}\n  next: ${next_action}`),
      ...(problems.length === 0 ? ['All is well.'] : []),
    ].join('\n'),
  );
  process.exitCode = problems.length > 0 ? 1 : 0;
}
