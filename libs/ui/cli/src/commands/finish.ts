import type { Command } from 'commander';
import { abandonSession, finishSession } from '@oguard/engine';
import { exitCodeOf } from '../answers.ts';
import { runningChecks } from '../long-work.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { abandonDocument, abandonText } from '../views/session.ts';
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
  const { sessionId, state, verdict } = await runningChecks((following) => finishSession(repository, following));
  await showVerdict(verdict, {
    full,
    fields: { state },
    lastLine: state === 'open' ? `${sessionId} stays open.` : `Finished ${sessionId}.`,
  });
  process.exitCode = exitCodeOf(verdict, 'block');
}
