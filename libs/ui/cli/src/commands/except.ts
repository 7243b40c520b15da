import type { Command } from 'commander';
import { askException } from '@oguard/engine';
import { currentConversation } from '@oguard/hooks';
import { exceptDocument, exceptText } from '@oguard/views';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function except(program: Command): void {
  const command = program
    .command('except')
    .description('ask a person to excuse the findings of a rule in some files, for this session')
    .argument('<rule>', "a finding's rule_id")
    .requiredOption('--scope <glob>', 'where, from the repository root; repeatable', repeated)
    .requiredOption('--reason <text>', 'why')
    .action(run);
  example(command, 'oguard except secret.added --scope test/keys/dev.pem --reason "A key made for the tests"');
}

async function run(rule: string, flags: { scope: string[]; reason: string }): Promise<void> {
  const repository = currentRepository();
  const asked = await askException(repository, rule, flags, currentConversation(repository.store));
  show(exceptDocument(asked), () => exceptText(asked));
}
