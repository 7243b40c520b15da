import { currentRepository } from '../repository.ts';
import { resolve } from 'node:path';
import {
  activeSession,
  contractFromFlags,
  currentConversation,
  openingOf,
  openSession,
  readContract,
  resolveBaseline,
  type ContractFlags,
} from '@oguard/contract';
import { leftBehindBy, undefinedChecks, withSuggestedScope } from '@oguard/engine';
import { TASK_KINDS } from '@oguard/model';
import { Option, type Command } from 'commander';
import { example, repeated, withProofFlags } from '../options.ts';
import { show } from '../output.ts';
import { leftDocument, leftLines, sessionDocument, sessionLines, undefinedLines } from '../session-view.ts';

export function start(program: Command): void {
  const command = program
    .command('start')
    .description('declare an objective and open a session')
    .option('--goal <text>', 'what the change is for')
    .option('--kind <kind>', `${TASK_KINDS.join(', ')} (default: suggested by the goal)`)
    .option('--acceptance <text>', 'a criterion that needs evidence; repeatable', repeated)
    .option('--constraint <text>', 'a constraint in prose, shown as unverified; repeatable', repeated)
    .option('--scope <glob>', 'where the change is expected, from the repository root; repeatable', repeated)
    .option('--sensitive <glob>', 'where a change needs a person; repeatable', repeated)
    .option(
      '--baseline <rev>',
      'compare with this revision, or with the `worktree` as it is now (default: where the conversation began, or HEAD)',
    )
    .addOption(
      new Option('--contract <file>', 'read all of this from a YAML contract').conflicts([
        'goal',
        'kind',
        'acceptance',
        'constraint',
        'scope',
        'sensitive',
        'metric',
        'hold',
        'recovery',
        'forward',
        'compatibility',
      ]),
    )
    .option('--replace', 'close the open session although it has blocks')
    .action(run);
  example(
    withProofFlags(command),
    'oguard start --kind bugfix --goal "Stop the crash on old coupons" \\',
    '  --acceptance "An expired coupon leaves the total alone"',
  );
}

async function run(flags: ContractFlags & { baseline?: string; contract?: string; replace?: boolean }): Promise<void> {
  const repository = currentRepository();
  const declared =
    flags.contract === undefined ? contractFromFlags(flags) : await readContract(resolve(flags.contract), flags.contract);
  // All that can fail comes first, so that a bad start leaves the open session as it was.
  const conversation = currentConversation(repository.store);
  const written = flags.baseline ?? declared.baseline;
  const baseline =
    (written === undefined ? openingOf(repository.trees, conversation) : undefined) ?? resolveBaseline(repository.trees, written);
  const unknown = await undefinedChecks(repository, declared.contract);
  const contract = declared.file === undefined ? await withSuggestedScope(repository, declared.contract) : declared.contract;
  const open = activeSession(repository.root, repository.store);
  const unfinished = open && (await leftBehindBy(repository, open));
  const { session, replaced } = openSession(repository.trees, repository.store, {
    contract,
    baseline,
    unfinished,
    replace: flags.replace ?? false,
    conversation: conversation?.key,
  });
  show(
    { ...sessionDocument(session), undefined_checks: unknown, replaced: replaced?.id ?? null, ...leftDocument(unfinished) },
    () =>
      [
        ...(replaced ? [`Closed ${replaced.id}: ${replaced.contract.goal}`, ...leftLines(unfinished)] : []),
        ...sessionLines(session),
        ...undefinedLines(unknown),
        'After each edit, run: oguard check',
      ].join('\n'),
  );
}
