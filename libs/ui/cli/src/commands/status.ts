import type { Command } from 'commander';
import { readStatus } from '@oguard/engine';
import { currentConversation } from '@oguard/hooks';
import { statusDocument, statusText } from '@oguard/views';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function status(program: Command): void {
  example(
    program
      .command('status')
      .description('show the session, its last verdict and what is running; it starts nothing')
      .action(run),
    'oguard status',
  );
}

async function run(): Promise<void> {
  const repository = currentRepository();
  const read = await readStatus(repository, currentConversation(repository.store)?.key);
  show(statusDocument(read), () => statusText(read));
}
