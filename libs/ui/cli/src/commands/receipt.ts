import type { Command } from 'commander';
import { readReceipt, type Choice } from '@oguard/engine';
import { example, withChoiceFlags } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { receiptDocument, receiptText } from '../views/receipt.ts';

export function receipt(program: Command): void {
  const command = program.command('receipt').description('say whether the agent kept the checks that it promised').action(run);
  example(withChoiceFlags(command), 'oguard receipt', 'oguard receipt --host codex');
}

async function run(choice: Choice): Promise<void> {
  const { entry, ...promises } = await readReceipt(currentRepository(), choice);
  show(receiptDocument(promises), () => receiptText(promises, entry));
}
