import type { Command } from 'commander';
import { deferPromise, type Choice } from '@oguard/engine';
import { example, withChoiceFlags } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function defer(program: Command): void {
  const command = program
    .command('defer')
    .description('put off a promised check; the receipt names it, and is conditional at best')
    .argument('<id>', 'from `oguard receipt`')
    .requiredOption('--reason <text>', 'why')
    .action(run);
  example(withChoiceFlags(command), 'oguard defer 3f9a1c07be52 --reason "The database is down"');
}

async function run(id: string, flags: Choice & { reason: string }): Promise<void> {
  const deferred = await deferPromise(currentRepository(), id, flags);
  show(deferred, () => `Deferred: ${deferred.claim}`);
}
