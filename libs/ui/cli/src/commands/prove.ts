import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { bindEvidence, currentTerms, requireSession, workHasBegun } from '@oguard/contract';
import { undefinedChecks } from '@oguard/engine';
import { pathWithin } from '@oguard/os';
import { inKnownCase } from '@oguard/util';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { sessionDocument, sessionLines, undefinedLines } from '../session-view.ts';

interface Flags {
  test?: string[];
  check?: string[];
  notApplicable?: string;
  untestable?: string;
  text?: string;
}

export function prove(program: Command): void {
  const command = program
    .command('prove')
    .description('bind evidence to a criterion; check then runs it')
    .argument('<id>', "a criterion's id, `reproduction` or `conclusion`")
    .option('--test <ref>', 'FILE::TITLE, FILE, or PROJECT.words_of_title; repeatable', repeated)
    .option('--check <id>', 'a check of the policy, a root script, or test, typecheck or lint; repeatable', repeated)
    .option('--not-applicable <reason>', 'why the criterion does not apply')
    .option('--untestable <reason>', 'for `reproduction`: why no test can show the bug')
    .option('--text <text>', 'for `conclusion`: what an investigation found')
    .action(run);
  example(command, "oguard prove ac-1 --test 'src/checkout.test.ts::ignores an expired coupon'");
}

async function run(given: string, flags: Flags): Promise<void> {
  const repository = currentRepository();
  const { root, store, trees } = repository;
  const binding = { ...flags, tests: (flags.test ?? []).map((ref) => fromRoot(root, ref)), checks: flags.check ?? [] };
  const criteria = currentTerms(store, requireSession(root, store)).contract.acceptance.map((criterion) => criterion.id);
  const id = inKnownCase(given, [...criteria, 'reproduction', 'conclusion']);
  const worktree = trees.worktree();
  const session = store.transaction(() => {
    const open = requireSession(root, store);
    const begun = workHasBegun(trees, open, worktree);
    const bound = { ...open, contract: bindEvidence(open, currentTerms(store, open).contract, id, binding, begun) };
    store.sessions.save(bound, 'proved', { id, ...binding });
    return { ...bound, contract: currentTerms(store, bound).contract };
  });
  const unknown = await undefinedChecks(repository, session.contract);
  show({ id, ...sessionDocument(session), undefined_checks: unknown }, () =>
    [...sessionLines(session), ...undefinedLines(unknown), `Bound to ${id}. To run it: oguard check`].join('\n'),
  );
}

/** A test's path may be given from the current folder, or in full. */
function fromRoot(root: string, ref: string): string {
  const [path = '', ...title] = ref.split('::');
  const here = path !== '' && !existsSync(join(root, path)) && existsSync(path) ? pathWithin(root, resolve(path)) : undefined;
  return [here ?? path, ...title].join('::');
}
