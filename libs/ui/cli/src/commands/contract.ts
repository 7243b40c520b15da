import { readdirSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { contractText as fileText, currentTerms, requireSession } from '@oguard/contract';
import { compileContract } from '@oguard/engine';
import type { Session } from '@oguard/model';
import { writeAtomically } from '@oguard/os';
import { contractText } from '@oguard/report';
import type { Store } from '@oguard/store';
import { SAVED_CONTRACTS, wordsOf } from '@oguard/util';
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
  const saved = session && pathFor(root, session);
  if (saved) writeAtomically(join(root, saved), await fileText(withoutRejected(store, session)));
  show({ ...compiled, saved }, () =>
    saved ? `Wrote ${saved}. Commit it with the change, and CI's \`check --base\` will use it.` : contractText(compiled),
  );
}

/** The file holds no decisions, so in CI a rejected request would wait for a person again. */
function withoutRejected(store: Store, session: Session): Session {
  const rejected = currentTerms(store, session)
    .requests.filter(({ decision }) => decision === 'rejected')
    .map((request): unknown => ('amendment' in request ? request.amendment : request.exception));
  const kept = <T>(asked: T[] | undefined): T[] | undefined => asked?.filter((each) => !rejected.includes(each));
  const { amendments, exceptions } = session.contract;
  return { ...session, contract: { ...session.contract, amendments: kept(amendments), exceptions: kept(exceptions) } };
}

/** A session keeps its file, even if its goal is amended. */
function pathFor(root: string, { id, original }: Session): string {
  const ending = `-${id.slice(-6).toLowerCase()}.yaml`;
  const folder = join(root, SAVED_CONTRACTS);
  const existing = existsSync(folder) ? readdirSync(folder).find((name) => name.endsWith(ending)) : undefined;
  return `${SAVED_CONTRACTS}/${existing ?? (wordsOf(original.goal).slice(0, 6).join('-').slice(0, 50) || 'task') + ending}`;
}
