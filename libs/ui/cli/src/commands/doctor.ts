import type { Command } from 'commander';
import { diagnose, findPlace } from '@oguard/hosts';
import { indent, labelled } from '@oguard/report';
import { example } from '../options.ts';
import { show } from '../output.ts';

export function doctor(program: Command): void {
  example(program.command('doctor').description('find what keeps the hooks from running').action(run), 'oguard doctor');
}

async function run(): Promise<void> {
  const diagnosis = await diagnose(findPlace(process.cwd()));
  const { hooks, problems } = diagnosis;
  show(diagnosis, () => [
    ...hooks.map(({ host, scope, file, via }) => `${host.padEnd(8)} ${scope.padEnd(8)} ${file}${via ? ', through Nx' : ''}`),
    ...problems.flatMap(({ message, next_action }) => [`problem: ${message}`, indent(labelled('next', next_action), 2)]),
    ...(problems.length === 0 ? ['All is well.'] : []),
  ]);
  process.exitCode = problems.length > 0 ? 1 : 0;
}
