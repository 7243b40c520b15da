import type { Command } from 'commander';
import { initRepository } from '@oguard/engine';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { initText } from '../views/init.ts';

export function init(program: Command): void {
  example(
    program
      .command('init')
      .description('optional: show what is discovered, write a policy file and register the Nx plugin')
      .action(run),
    'oguard init',
  );
}

async function run(): Promise<void> {
  const initialised = await initRepository(currentRepository());
  show(initialised, () => initText(initialised));
}
