import { currentRepository } from '../repository.ts';
import { explain as explanationOf } from '@oguard/engine';
import { explanationLines } from '@oguard/report';
import type { Command } from 'commander';
import { longWork } from '../long-work.ts';
import { example, withChangeFlags, type CheckFlags } from '../options.ts';
import { show } from '../output.ts';

export function explain(program: Command): void {
  const command = program
    .command('explain')
    .description('say why a check runs, is skipped or misses the cache, and where a rule comes from')
    .argument('<subject>', 'a file, FILE:LINE, a test, or the id of a check, a rule, a criterion or a finding');
  withChangeFlags(command).option('--full', 'show every check').action(run);
  example(
    command,
    'oguard explain src/cart.test.ts',
    'oguard explain src/cart.ts:12',
    'oguard explain ac-1 --mode final',
    'oguard explain scope.expanded',
  );
}

async function run(subject: string, flags: CheckFlags): Promise<void> {
  const cwd = process.cwd();
  const explanation = await longWork(() => explanationOf(currentRepository(cwd), subject, { ...flags, cwd }));
  show(explanation, () => explanationLines(explanation));
}
