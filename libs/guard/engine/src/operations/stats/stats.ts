import { currentTerms, hookSettings, ruleIdsOf } from '@oguard/contract';
import { latencySince } from '@oguard/conversation';
import type { Session, WatcherBill } from '@oguard/model';
import { metricsOf, type Metrics } from '@oguard/report';
import type { Repository } from '@oguard/store';
import { GuardError, unique } from '@oguard/util';
import { BUILT_IN_RULES } from '@oguard/verdict';
import { readPolicy } from '../setup/discover.ts';
import { billsToday, midnight } from './bills.ts';
import { coverageSince, type HookCoverage } from './hook-coverage.ts';

export interface Stats {
  history: { verdicts: number; since: string | null };
  metrics: Metrics;
  rules: { fired: Map<string, number>; never_fired: string[] };
  watchers: Record<string, WatcherBill>;
  hooks: HookCoverage & { latency: ReturnType<typeof latencySince> };
}

const MOST_SESSIONS = 1000;

/** A criterion that no verdict has judged is unknown. */
function unknownCriteria({ store }: Repository, session: Session): number {
  const judged = store.sessions.lastVerdict(session.id)?.acceptance ?? [];
  return currentTerms(store, session).contract.acceptance.filter(
    ({ id, notApplicable }) => !notApplicable && (judged.find((each) => each.id === id)?.state ?? 'unknown') === 'unknown',
  ).length;
}

/** How the guard has served this worktree, and what the hooks and these watchers have cost today. */
export async function readStats(repository: Repository, watcherIds: string[]): Promise<Stats> {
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
  const never = unique(ruleIdsOf(provisions, BUILT_IN_RULES)).filter((id) => !fired.has(id));

  const watchers = billsToday(repository, watcherIds, (await hookSettings(root)).off.now);
  const hooks = { ...coverageSince(repository, midnight()), latency: latencySince(root, midnight()) };
  return { history: { verdicts: verdicts.length, since }, metrics, rules: { fired, never_fired: never }, watchers, hooks };
}
