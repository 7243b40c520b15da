import type { Command } from 'commander';
import { activeSession, currentTerms } from '@oguard/contract';
import type { Criterion } from '@oguard/model';
import { Ledgers, stateProblems } from '@oguard/promises';
import { backgroundOf } from '@oguard/runner';
import { counted } from '@oguard/util';
import { backgroundLines } from '../background-view.ts';
import { coverageLine, coverageSince } from '../coverage.ts';
import { conversationsView } from '../ledger-view.ts';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { requestLine } from '../requests.ts';
import { sessionDocument, sessionLines } from '../session-view.ts';

export function status(program: Command): void {
  example(
    program
      .command('status')
      .description('show the session, its last verdict and what is running; it starts nothing')
      .action(run),
    'oguard status',
  );
}

async function run(): Promise<void> {
  const repository = currentRepository();
  const { root, store, trees } = repository;
  const stored = activeSession(root, store);
  const terms = stored && currentTerms(store, stored);
  const session = stored && { ...stored, contract: terms!.contract };
  const suspended = store.sessions
    .open()
    .filter(({ id }) => id !== session?.id)
    .map(({ id, branch, contract }) => ({ session: id, branch, goal: contract.goal }));
  const hooks = coverageSince(repository, Math.min(session?.startedAt ?? Infinity, new Date().setHours(0, 0, 0, 0)));
  const { documents: conversations, lines, problems } = await conversationsView(repository);
  const state_problems = [...problems, ...(await stateProblems(new Ledgers(store), trees))];
  const running = backgroundOf(store.dir, store);
  const runningLines = backgroundLines(running);
  const closingLines = [
    ...(runningLines.length > 0 ? ['Under way, until it ends or you run `oguard cancel`:', ...runningLines] : []),
    ...lines.slice(1).map((line) => `Earlier: ${line}`),
    ...state_problems,
    ...suspended.map(({ branch, goal }) => `Suspended on ${branch ?? 'a detached HEAD'}: ${goal}`),
    ...(hooks.coverage === 'reduced' ? [coverageLine(hooks)] : []),
  ];
  if (!session) {
    show({ conversations, session: null, suspended, hooks, state_problems, running }, () =>
      [...lines.slice(0, 1), 'No session is open on this branch. Open one with: oguard start --goal TEXT', ...closingLines].join(
        '\n',
      ),
    );
    return;
  }
  const verdict = store.sessions.lastVerdict(session.id);
  // Evidence is for the code and the bindings that it was taken on.
  const stale = verdict?.tree !== trees.worktree() || store.sessions.changedSinceVerdict(session.id);
  const checkOutcome = ({ id, notApplicable }: Criterion): { state: string; evidence?: string } =>
    (stale ? undefined : verdict.acceptance.find((each) => each.id === id)) ??
    (notApplicable ? { state: 'not_applicable', evidence: notApplicable.reason } : { state: 'unknown' });
  const last = verdict && {
    status: verdict.status,
    mode: verdict.mode,
    complete: verdict.complete,
    stale,
    violations: verdict.violations
      .slice(0, 10)
      .map(({ id, rule_id, severity, file, line, message }) => ({ id, rule_id, severity, file, line, message })),
  };
  const acceptance = session.contract.acceptance.map((criterion) => ({
    id: criterion.id,
    statement: criterion.statement,
    require: criterion.require,
    ...checkOutcome(criterion),
  }));
  const { kind, goal, scope } = session.original;
  const original = { kind, goal, scope, acceptance: session.original.acceptance.map(({ id, statement }) => ({ id, statement })) };
  const requests = terms!.requests.map(({ id, summary, decision, ...request }) => ({
    id,
    type: 'exception' in request ? 'exception' : 'amendment',
    summary,
    state: decision ?? 'pending',
  }));
  const log = store.sessions.log(session.id).map(({ at, type, detail }) => ({ at: new Date(at).toISOString(), type, ...detail }));
  const amended = log.some(({ type }) => type === 'amended') ? [`First declared as a ${kind}: ${goal}`] : [];
  show(
    {
      conversations,
      ...sessionDocument(session),
      original,
      requests,
      log,
      acceptance,
      last_verdict: last ?? null,
      suspended,
      hooks,
      state_problems,
      running,
    },
    () =>
      [
        ...lines.slice(0, 1),
        ...sessionLines(session, (criterion) => ` (${checkOutcome(criterion).state})`),
        ...amended,
        ...terms!.requests.map(requestLine),
        verdict
          ? `Last verdict: ${verdict.status} in ${verdict.mode} mode, with ${counted(verdict.violations.length, 'finding')}${stale ? '. It is out of date; run: oguard check' : ''}`
          : 'Not checked yet.',
        ...(last?.violations ?? []).map(
          ({ severity, rule_id, file, line, message }) => `  ${severity} ${rule_id}  ${file}:${line}  ${message}`,
        ),
        ...closingLines,
      ].join('\n'),
  );
}
