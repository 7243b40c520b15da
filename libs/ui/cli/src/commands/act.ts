import type { Command } from 'commander';
import { act as handOver, currentConversation } from '@oguard/hooks';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function act(program: Command): void {
  const command = program
    .command('act')
    .description("have the agent carry out a notice's action; typing this as a prompt does the same")
    .argument('<id>', 'from the notice')
    .action((id: string) => {
      const { store } = currentRepository();
      const action = handOver(store, id, currentConversation(store)?.key);
      show(action, () => `The agent gets this with its next turn:\n${action.prompt}`);
    });
  example(command, 'oguard act 3f9a1c07be52');
}
