import type { Command } from 'commander';
import { abandonSession, finishSession } from '@oguard/engine';
import { abandonDocument, abandonText, finishLine } from '@oguard/views';
import { exitCodeOf } from '../answers.ts';
import { runningChecks } from '../long-work.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { showVerdict } from '../views/verdict.ts';

export function finish(program: Command): void {
  const command = program
    .command('finish')
    .description('run the final check, and close the session if nothing blocks')
    .option('--abandon', 'close it unproven, without a check')
    .option('--full', 'cut no list from the verdict')
    .action(run);
  example(command, 'oguard finish');
}

async function run({ abandon, full }: { abandon?: boolean; full?: boolean }): Promise<void> {
  const repository = currentRepository();
  if (abandon) {
    const abandoned = await abandonSession(repository);
    return show(abandonDocument(abandoned), () => abandonText(abandoned));
  }
  const finished = await runningChecks((following) => finishSession(repository, following));
  const { state, verdict } = finished;
  await showVerdict(verdict, { full, fields: { state }, lastLine: finishLine(finished) });
  process.exitCode = exitCodeOf(verdict, 'block');
}
