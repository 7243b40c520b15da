import type { Command } from 'commander';
import { readReceipt } from '@oguard/promises';
import { chosenBy, type ChoiceFlags } from '../chosen-conversation.ts';
import { example, withChoiceFlags } from '../options.ts';
import { show } from '../output.ts';
import { receiptDocument, receiptText } from '../views/receipt.ts';

export function receipt(program: Command): void {
  const command = program.command('receipt').description('say whether the agent kept the checks that it promised').action(run);
  example(withChoiceFlags(command), 'oguard receipt', 'oguard receipt --host codex');
}

async function run(flags: ChoiceFlags): Promise<void> {
  const { context, choice } = chosenBy(flags);
  const { record, ...promises } = await readReceipt(context, choice);
  show(receiptDocument(promises), () => receiptText(promises, record));
}
