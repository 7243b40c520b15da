import type { Command } from 'commander';
import { whoLine } from '@oguard/hosts';
import { Ledgers } from '@oguard/promises';
import { receiptLines } from '@oguard/report';
import { conversationsFor, viewOf, withChoiceFlags, type Choice } from '../ledger-view.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function receipt(program: Command): void {
  const command = program.command('receipt').description('say whether the agent kept the checks that it promised').action(run);
  example(withChoiceFlags(command), 'oguard receipt', 'oguard receipt --host codex');
}

async function run(choice: Choice): Promise<void> {
  const repository = currentRepository();
  const [chosen] = await conversationsFor(repository, choice);
  const entry = chosen && new Ledgers(repository.store).get(chosen.host, chosen.session);
  const { receipt: document, obligations, diagnostics } = await viewOf(repository, entry);
  // `status` has the times, which would make two equal receipts differ.
  const timeless = diagnostics.map(({ code, message, count, active }) => ({ code, message, count, active }));
  show({ ...document, obligations, diagnostics: timeless }, () =>
    [
      ...(entry ? [whoLine(entry)] : []),
      ...receiptLines(document),
      ...obligations.map(
        ({ state, claim, source, id }) => `  ${state.padEnd(8)} ${claim}${source === 'heuristic' ? ' (heuristic)' : ''} (${id})`,
      ),
    ].join('\n'),
  );
}
