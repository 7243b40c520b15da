import type { Command } from 'commander';
import { learn as record } from '@oguard/engine';
import { counted, listed } from '@oguard/util';
import { runningChecks } from '../long-work.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function learn(program: Command): void {
  const command = program
    .command('learn')
    .description('record which functions each test file executes, so that fast checks run fewer')
    .option('--no-cache', 'record again what is up to date')
    .action(run);
  example(command, 'oguard learn');
}

async function run({ cache }: { cache: boolean }): Promise<void> {
  const learned = await runningChecks((following) => record(currentRepository(), { ...following, cache }));
  const { recorded, up_to_date, failing, unrecorded } = learned;
  show(learned, () =>
    [
      `Recorded ${counted(recorded, 'test file')}${up_to_date > 0 ? `, and ${up_to_date} more had a record already` : ''}.`,
      ...(failing.length > 0 ? [`Failing: ${listed(failing)}`] : []),
      ...unrecorded.slice(0, 20).map(({ id, reason }) => `Chosen by imports, with no record: ${id} (${reason})`),
    ].join('\n'),
  );
}
