import type { Command } from 'commander';
import { refuseEmpty } from '@oguard/contract';
import { maskingIn } from '@oguard/masking';
import { defer as putOff, Ledgers } from '@oguard/promises';
import { GuardError } from '@oguard/util';
import { conversationsFor, withChoiceFlags, type Choice } from '../ledger-view.ts';
import { example } from '../options.ts';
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
  refuseEmpty(flags);
  const repository = currentRepository();
  const ledgers = new Ledgers(repository.store);
  const holder = (await conversationsFor(repository, flags)).find(({ host, session }) =>
    ledgers.get(host, session)?.obligations.some((each) => each.id === id),
  );
  if (!holder) throw new GuardError('unknown-obligation', `Nobody has promised ${id}.`, '`oguard receipt` lists the promises.');
  const { directive, deferred } = ledgers.update(holder.host, holder.session, (entry) => {
    const obligation = entry.obligations.find((each) => each.id === id)!;
    putOff(entry, obligation, maskingIn(repository.root)(flags.reason), Date.now());
    return obligation;
  });
  show({ id, state: 'deferred', claim: directive.claim, reason: deferred!.reason }, () => `Deferred: ${directive.claim}`);
}
