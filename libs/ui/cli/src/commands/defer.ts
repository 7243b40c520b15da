import type { Command } from 'commander';
import { refuseEmpty } from '@oguard/contract';
import { deferPromise } from '@oguard/promises';
import { chosenBy, type ChoiceFlags } from '../chosen-conversation.ts';
import { example, withChoiceFlags } from '../options.ts';
import { show } from '../output.ts';

export function defer(program: Command): void {
  const command = program
    .command('defer')
    .description('put off a promised check; the receipt names it, and is conditional at best')
    .argument('<id>', 'from `oguard receipt`')
    .requiredOption('--reason <text>', 'why')
    .action(run);
  example(withChoiceFlags(command), 'oguard defer 3f9a1c07be52 --reason "The database is down"');
}

async function run(id: string, flags: ChoiceFlags & { reason: string }): Promise<void> {
  refuseEmpty(flags);
  const { context, choice } = chosenBy(flags);
  const deferred = await deferPromise(context, choice, id, flags.reason);
  show(deferred, () => `Deferred: ${deferred.claim}`);
}
