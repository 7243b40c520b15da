import type { Command } from 'commander';
import { currentTerms, refuseEmpty, requireSession } from '@oguard/contract';
import { findingsUnder, knownRules } from '@oguard/engine';
import type { Exception } from '@oguard/model';
import { GuardError, inKnownCase, nearest } from '@oguard/util';
import { example, repeated } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { askPerson, requestLine } from '../requests.ts';

const MOST_SHOWN = 20;

export function except(program: Command): void {
  const command = program
    .command('except')
    .description('ask a person to excuse the findings of a rule in some files, for this session')
    .argument('<rule>', "a finding's rule_id")
    .requiredOption('--scope <glob>', 'where, from the repository root; repeatable', repeated)
    .requiredOption('--reason <text>', 'why')
    .action(run);
  example(command, 'oguard except secret.added --scope test/keys/dev.pem --reason "A key made for the tests"');
}

async function run(given: string, flags: { scope: string[]; reason: string }): Promise<void> {
  refuseEmpty(flags);
  const repository = currentRepository();
  const { root, store } = repository;
  const current = requireSession(root, store);
  const { id: sessionId, contract } = current;
  // The last verdict may name a rule that only the baseline's policy has.
  const shown = store.sessions.lastVerdict(sessionId)?.violations.map(({ rule_id }) => rule_id) ?? [];
  const known = [...shown, ...contract.invariants.map(({ id }) => id)];
  if (!known.includes(given)) known.push(...(await knownRules(repository)));
  const rule = inKnownCase(given, known);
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

  const terms = { rule, scope: flags.scope, reason: flags.reason };
  const findings = await findingsUnder(repository, current, terms);
  const ids = findings.map(({ id }) => id).toSorted();
  const { request, exception } = store.transaction(() => {
    const open = requireSession(root, store);
    const alike = currentTerms(store, open).requests.flatMap((each) =>
      'exception' in each && isAlike(each.exception, terms) ? [each] : [],
    );
    // Asking again with nothing new to excuse is the same request. Otherwise it replaces one that still waits.
    const wanted: Exception = ids.length > 0 ? { ...terms, findings: ids } : (alike.at(-1)?.exception ?? terms);
    const replaced = alike
      .filter((each) => !each.decision || String(each.exception.findings) === String(wanted.findings))
      .map((each) => each.exception);
    const others = (open.contract.exceptions ?? []).filter((each) => !replaced.includes(each));
    const session = { ...open, contract: { ...open.contract, exceptions: [...others, wanted] } };
    const asked = askPerson(store, session, wanted);
    store.sessions.save(session, 'asked-exception', { id: asked.id, ...wanted });
    return { request: asked, exception: wanted };
  });
  const state = request.decision ?? 'pending';
  show({ id: request.id, state, needs_approval: state === 'pending', session: sessionId, ...exception }, () =>
    [
      requestLine(request),
      ...findings.slice(0, MOST_SHOWN).map(({ file, line, message }) => `  ${file}:${line}  ${message}`),
    ].join('\n'),
  );
}

const isAlike = (one: Exception, other: Exception): boolean =>
  one.rule === other.rule && one.reason === other.reason && String(one.scope) === String(other.scope);
