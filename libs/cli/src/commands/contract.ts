import { readdirSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { contractText as fileText, requireSession } from '@oguard/contract';
import { compileContract, openRepository } from '@oguard/engine';
import { SAVED_CONTRACTS, wordsOf, type Session } from '@oguard/model';
import { contractText } from '@oguard/report';
import { writeAtomically } from '@oguard/system';
import { Option, type Command } from 'commander';
import { longWork } from '../long-work.ts';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';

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
  const repository = openRepository(process.cwd());
  const { root, store } = repository;
  const session = flags.save ? requireSession(root, store) : undefined;
  const compiled = await longWork(() =>
    compileContract(repository, { ...flags, cwd: process.cwd(), mode: 'final', forReading: true }),
  );
  const saved = session && pathFor(root, session);
  if (saved) writeAtomically(join(root, saved), await fileText(session));
  show({ ...compiled, saved }, () =>
    saved ? `Wrote ${saved}. Commit it with the change, and CI's \`check --base\` will use it.` : contractText(compiled),
  );
}

/** A session keeps its file, even if its goal is amended. */
function pathFor(root: string, { id, original }: Session): string {
  const ending = `-${id.slice(-6).toLowerCase()}.yaml`;
  const folder = join(root, SAVED_CONTRACTS);
  const existing = existsSync(folder) ? readdirSync(folder).find((name) => name.endsWith(ending)) : undefined;
  return `${SAVED_CONTRACTS}/${existing ?? (wordsOf(original.goal).slice(0, 6).join('-').slice(0, 50) || 'task') + ending}`;
}
