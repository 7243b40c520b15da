import { currentTerms, hookSettings, ruleIdsOf } from '@oguard/contract';
import { readPolicy, type Repository } from '@oguard/engine';
import type { Session } from '@oguard/model';
import { latencySince } from '@oguard/promises';
import { metricLines, metricsOf, section } from '@oguard/report';
import { counted, GuardError, unique } from '@oguard/util';
import { billsToday, midnight } from './bills.ts';
import { coverageLine, coverageSince } from './coverage.ts';
import { show } from './output.ts';

const MOST_SESSIONS = 1000;

/** A criterion that no verdict has judged is unknown. */
function unknownCriteria({ store }: Repository, session: Session): number {
  const judged = store.sessions.lastVerdict(session.id)?.acceptance ?? [];
  return currentTerms(store, session).contract.acceptance.filter(
    ({ id, notApplicable }) => !notApplicable && (judged.find((each) => each.id === id)?.state ?? 'unknown') === 'unknown',
  ).length;
}

export async function showStats(repository: Repository): Promise<void> {
  const { root, store } = repository;
  const verdicts = store.history.verdicts();
  const metrics = metricsOf(
    verdicts,
    store.sessions.closed(MOST_SESSIONS).map((session) => unknownCriteria(repository, session)),
  );
  const since = verdicts[0] ? new Date(verdicts[0].at).toISOString() : null;

  // A policy that does not load has no rules to list, and `check` says what is wrong with it.
  const provisions = await readPolicy(repository).catch((error: unknown) =>
    error instanceof GuardError ? [] : Promise.reject(error),
  );
  const fired = store.findings.countsByRule();
  for (const { rule_id } of verdicts.flatMap(({ approved }) => approved)) fired.set(rule_id, fired.get(rule_id) ?? 1);
  const never = unique(ruleIdsOf(provisions)).filter((id) => !fired.has(id));

  const watchers = billsToday(repository, (await hookSettings(root)).off.now);
  const hooks = { ...coverageSince(repository, midnight()), latency: latencySince(root, midnight()) };
  const rules = { fired: Object.fromEntries(fired), never_fired: never };
  show({ history: { verdicts: verdicts.length, since }, metrics, rules, watchers, hooks }, () =>
    [
      ...(since
        ? [
            ...section(
              `From ${counted(verdicts.length, 'verdict')} in this worktree, since ${since.slice(0, 10)}`,
              metricLines(metrics),
            ),
            ...section(
              'Rules that fired',
              Array.from(fired, ([id, count]) => `${id}: ${counted(count, 'finding')}`),
            ),
            ...section('Rules that never fired', never.length > 0 ? [never.join(', ')] : []),
          ].slice(1)
        : ['No verdict is on record in this worktree. Each `oguard check` adds one.']),
      ...section('Today', [
        ...Object.entries(watchers).map(
          ([id, { enabled, runs_today, time_ms, reminders, swallowed }]) =>
            `${id}: ${counted(runs_today, 'run')} today in ${(time_ms / 1000).toFixed(1)} s, with ${counted(reminders, 'reminder')} given and ${swallowed} swallowed. ${enabled ? `To turn it off, add to .oguard/policy.yaml: watchers: { ${id}: "off" }` : 'It is off.'}`,
        ),
        coverageLine(hooks),
        ...Object.entries(hooks.latency).map(
          ([event, { calls, median_ms, p95_ms }]) =>
            `Hook latency, ${event}: median ${median_ms} ms, 95th percentile ${p95_ms} ms, over ${counted(calls, 'call')}`,
        ),
      ]),
    ].join('\n'),
  );
}
