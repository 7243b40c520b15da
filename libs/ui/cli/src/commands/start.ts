import { Option, type Command } from 'commander';
import { TASK_KINDS } from '@oguard/contract';
import { startSession, type StartRequest } from '@oguard/engine';
import { currentConversation } from '@oguard/hooks';
import { quietStartDocument, quietStartText, startDocument, startText } from '@oguard/views';
import { example, repeated, withProofFlags } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function start(program: Command): void {
  const command = program
    .command('start')
    .description('declare an objective and open a session')
    .option('--goal <text>', 'what the change is for')
    .option('--kind <kind>', `${TASK_KINDS.join(', ')} (default: suggested by the goal)`)
    .option('--acceptance <text>', 'a criterion that needs evidence; repeatable', repeated)
    .option('--constraint <text>', 'a constraint in prose, enforced if it forbids a path; repeatable', repeated)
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
    .option('--quiet', 'print only the session, and what needs attention')
    .action(run);
  example(
    withProofFlags(command),
    'oguard start --kind bugfix --goal "Stop the crash on old coupons" \\',
    '  --acceptance "An expired coupon leaves the total alone"',
  );
}

async function run({ quiet, ...flags }: Omit<StartRequest, 'cwd' | 'conversation'> & { quiet?: boolean }): Promise<void> {
  const repository = currentRepository();
  const conversation = currentConversation(repository.store);
  const started = await startSession(repository, { ...flags, cwd: process.cwd(), conversation });
  if (quiet) show(quietStartDocument(started), () => quietStartText(started));
  else show(startDocument(started), () => startText(started));
}
