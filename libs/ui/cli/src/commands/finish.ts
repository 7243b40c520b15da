import type { Command } from 'commander';
import { closeSession, currentTerms, requireSession, resolveBaseline } from '@oguard/contract';
import { leftBehindBy } from '@oguard/engine';
import type { Session } from '@oguard/model';
import { GuardError } from '@oguard/util';
import { verdictFor } from '../judging.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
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
  const repository = currentRepository();
  const { root, store } = repository;
  const open = requireSession(root, store);
  const { id } = open;
  // It is read again, since another command may have changed it meanwhile.
  const current = (): Session | undefined => store.sessions.open().find((session) => session.id === id);
  if (abandon) {
    const left = await leftBehindBy(repository, open);
    store.transaction(() => {
      const session = current();
      if (session) closeSession(store, session, 'abandoned', left);
    });
    show({ session: id, state: 'abandoned', ...leftDocument(left) }, () =>
      [`Abandoned ${id}. Its objective is not proven.`, ...leftLines(left)].join('\n'),
    );
    return;
  }
  const termsOf = (session: Session | undefined): string | undefined => session && JSON.stringify(currentTerms(store, session));
  const terms = termsOf(open);
  const verdict = await verdictFor({ mode: 'final', cache: true });
  const blocked = verdict.status === 'block';
  if (!blocked) {
    // The conversation's next task begins here, whether or not this one gets committed.
    const opening = { baseline: resolveBaseline(repository.trees, 'worktree'), at: Date.now() };
    const closed = store.transaction(() => {
      const session = current();
      if (!session)
        throw new GuardError('no-session', `${id} was closed during the check.`, 'See where things stand: oguard status');
      if (termsOf(session) !== terms) return false;
      closeSession(store, session, 'finished');
      if (session.conversation)
        store.conversations.update(session.conversation, (conversation) => Object.assign(conversation, { opening }));
      return true;
    });
    // The verdict is on terms that were changed during the check.
    if (!closed) return run({});
  }
  await showVerdict(verdict, {
    fields: { state: blocked ? 'open' : 'finished' },
    lastLine: blocked ? `${id} stays open.` : `Finished ${id}.`,
  });
  process.exitCode = blocked ? 2 : 0;
}
