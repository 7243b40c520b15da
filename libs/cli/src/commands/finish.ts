import { closeSession, requireSession, resolveBaseline, type Unfinished } from '@oguard/contract';
import { leftBehindBy, openRepository } from '@oguard/engine';
import type { Command } from 'commander';
import { verdictFor } from '../judging.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { leftDocument, leftLines } from '../session-view.ts';
import { showVerdict } from '../verdict-view.ts';

export function finish(program: Command): void {
  const command = program
    .command('finish')
    .description('run the final check, and close the session if nothing blocks')
    .option('--abandon', 'close it unproven, without a check')
    .action(run);
  example(command, 'oguard finish');
}

async function run({ abandon }: { abandon?: boolean }): Promise<void> {
  const repository = openRepository(process.cwd());
  const { root, store } = repository;
  const open = requireSession(root, store);
  const { id } = open;
  // It is read again, since another command may have changed it during the check.
  const close = (state: 'finished' | 'abandoned', left?: Unfinished): void =>
    store.transaction(() =>
      store.sessions
        .open()
        .filter((session) => session.id === id)
        .forEach((session) => closeSession(store, session, state, left)),
    );
  if (abandon) {
    const left = await leftBehindBy(repository, open);
    close('abandoned', left);
    show({ session: id, state: 'abandoned', ...leftDocument(left) }, () =>
      [`Abandoned ${id}. Its objective is not proven.`, ...leftLines(left)].join('\n'),
    );
    return;
  }
  const verdict = await verdictFor({ mode: 'final', cache: true });
  const blocked = verdict.status === 'block';
  if (!blocked) {
    close('finished');
    // The conversation's next task begins here, whether or not this one gets committed.
    const opening = { baseline: resolveBaseline(repository.trees, 'worktree'), at: Date.now() };
    if (open.conversation)
      store.conversations.update(open.conversation, (conversation) => Object.assign(conversation, { opening }));
  }
  await showVerdict(verdict, {
    fields: { state: blocked ? 'open' : 'finished' },
    lastLine: blocked ? `${id} stays open.` : `Finished ${id}.`,
  });
  process.exitCode = blocked ? 2 : 0;
}
