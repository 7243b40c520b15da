import { Option, type Command } from 'commander';
import { requireSession } from '@oguard/contract';
import { compileContract, saveContract } from '@oguard/engine';
import { contractLines } from '@oguard/report';
import { SAVED_CONTRACTS } from '@oguard/util';
import { longWork } from '../long-work.ts';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

interface Flags {
  save?: boolean;
  base?: string;
  contract?: string;
  approved?: string[];
}

export function contract(program: Command): void {
  const command = program
    .command('contract')
    .description('show every rule in force, with where it comes from')
    .addOption(new Option('--save', `write the session's contract under ${SAVED_CONTRACTS}/, for CI`).conflicts('contract'))
    .option('--base <rev>', 'as `check` would see it with this base')
    .option('--contract <file>', 'compile this contract instead of the session')
    .option('--approved <id>', 'a finding that a maintainer approved; repeatable', repeated)
    .action(run);
  example(command, 'oguard contract', 'oguard contract --save');
}

async function run(flags: Flags): Promise<void> {
  const repository = currentRepository();
  const { root, store } = repository;
  const session = flags.save ? requireSession(root, store) : undefined;
  const compiled = await longWork(() =>
    compileContract(repository, { ...flags, cwd: process.cwd(), mode: 'final', forReading: true }),
  );
  const saved = session && (await saveContract(repository, session));
  show({ ...compiled, saved }, () =>
    saved ? `Wrote ${saved}. Commit it with the change, and CI's \`check --base\` will use it.` : contractLines(compiled),
  );
}
