import type { Command } from 'commander';
import { stepGate } from '@oguard/gate';
import { indent, labelled } from '@oguard/report';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { whileTrying } from '../progress.ts';
import { NO_SURVEY, surveyLines } from '../views/survey.ts';

export function doctor(program: Command): void {
  example(
    program
      .command('doctor')
      .description('find what keeps the hooks from running, and what the guard cannot see here')
      .action(run),
    'oguard doctor',
  );
}

async function run(): Promise<void> {
  const { operations } = await import('./on-demand/hosts.ts');
  const { diagnosis, survey } = await whileTrying(operations.examine(process.cwd(), stepGate));
  const { hooks, problems } = diagnosis;
  show({ ...diagnosis, ...(survey ?? NO_SURVEY) }, () => [
    ...hooks.map(({ host, scope, file, via }) => `${host.padEnd(8)} ${scope.padEnd(8)} ${file}${via ? ', through Nx' : ''}`),
    ...problems.flatMap(({ message, next_action }) => [`problem: ${message}`, indent(labelled('next', next_action), 2)]),
    ...(problems.length === 0 ? [survey?.blind_spots.length ? 'The hooks will run.' : 'All is well.'] : []),
    ...(survey ? surveyLines(survey) : []),
  ]);
  process.exitCode = problems.length > 0 ? 1 : 0;
}
