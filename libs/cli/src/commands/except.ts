import { refuseEmpty, requireSession } from '@oguard/contract';
import { openRepository, knownRules } from '@oguard/engine';
import { GuardError, nearest } from '@oguard/model';
import type { Command } from 'commander';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { askPerson, requestLine } from '../requests.ts';

export function except(program: Command): void {
  const command = program
    .command('except')
    .description('ask a person to excuse a rule in some files, for this session')
    .argument('<rule>', "a finding's rule_id")
    .requiredOption('--scope <glob>', 'where, from the repository root; repeatable', repeated)
    .requiredOption('--reason <text>', 'why')
    .action(run);
  example(command, 'oguard except secret.added --scope test/keys/dev.pem --reason "A key made for the tests"');
}

async function run(rule: string, flags: { scope: string[]; reason: string }): Promise<void> {
  refuseEmpty(flags);
  const repository = openRepository(process.cwd());
  const { root, store } = repository;
  const { id: sessionId, contract } = requireSession(root, store);
  // The last verdict may name a rule that only the baseline's policy has.
  const shown = store.sessions.lastVerdict(sessionId)?.violations.map(({ rule_id }) => rule_id) ?? [];
  const known = [...shown, ...contract.invariants.map(({ id }) => id)];
  if (!known.includes(rule)) known.push(...(await knownRules(repository)));
  if (!known.includes(rule)) {
    const close = nearest(rule, known);
    throw new GuardError(
      'unknown-rule',
      `There is no rule ${rule}.`,
      close ? `Did you mean ${close}?` : '`oguard contract` lists the rules.',
    );
  }
  if (rule === 'policy.loosened')
    throw new GuardError(
      'usage',
      'A loosening is decided one at a time, and has no exception.',
      "Ask a person to run `oguard approve` with the finding's id.",
    );

  const exception = { rule, scope: flags.scope, reason: flags.reason };
  const request = store.transaction(() => {
    const open = requireSession(root, store);
    const others = (open.contract.exceptions ?? []).filter((each) => JSON.stringify(each) !== JSON.stringify(exception));
    const session = { ...open, contract: { ...open.contract, exceptions: [...others, exception] } };
    const asked = askPerson(store, session, exception);
    store.sessions.save(session, 'asked-exception', { id: asked.id, ...exception });
    return asked;
  });
  const state = request.decision ?? 'pending';
  show({ id: request.id, state, needs_approval: state === 'pending', session: sessionId, ...exception }, () =>
    requestLine(request),
  );
}
