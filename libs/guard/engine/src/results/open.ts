// Where a check's results come from. The pipeline sees one source, whether or not there are shards or a remote cache.
import { REMOTE_CACHE } from '@oguard/nx';
import type { Plan } from '@oguard/planner';
import { RemoteResults, ResultCache, trustedOrigins, type Waiting } from '@oguard/runner';
import { POLICY_PATH } from '@oguard/util';
import type { Inspection } from '../inspection/inspect.ts';
import type { Question } from '../inspection/question.ts';
import { gather, shardRecord, shareOf, type ShardVerdict } from './shards.ts';
import type { ResultSource } from './source.ts';

export interface Sharing {
  /** For a merge: a whole set of shards, whose results are used. */
  shards?: ShardVerdict[];
}

export function openResults(inspection: Inspection, plan: Plan, request: Question & Waiting & Sharing): ResultSource {
  const { repository, mode, policy } = inspection;
  const { shard, shards } = request;
  const merged = shards && gather(inspection, shards);
  const owns = shard && shareOf(inspection, plan, shard);
  const origins = trustedOrigins(policy.provisions);
  const cache = new ResultCache(repository, mode, request.cache, { given: merged?.results, origins });
  let results: ResultSource = {
    find: (run) => cache.find(run),
    peek: (key) => cache.peek(key),
    toRun: (lacking) => lacking,
    fetch: () => Promise.resolve(false),
    publish: () => Promise.resolve([]),
    since: merged?.since ?? cache.since,
    isLasting: () => cache.isLasting(),
    attachments: () => ({}),
  };
  if (request.budgetMs > 0 && process.env[REMOTE_CACHE] && origins.length > 0) {
    const remote = new RemoteResults(repository, mode, origins);
    results = {
      ...results,
      fetch: async (runs) => request.cache && (await remote.fetch(runs)),
      async publish() {
        await remote.publish(cache);
        return remote.trouble(inspection.analysis.changes[0]?.path ?? POLICY_PATH);
      },
    };
  }
  if (!shard || !owns) return results;
  return { ...onlyFor(owns, results), attachments: () => ({ shard: shardRecord(inspection, request, shard, cache) }) };
}

/** A shard neither runs nor reads the checks of other shards. They stay pending, and are not missed. */
function onlyFor(owns: (checkId: string) => boolean, all: ResultSource): ResultSource {
  return {
    ...all,
    owns,
    find: (run) => (owns(run.check.id) ? all.find(run) : undefined),
    // A shard's machine sees no later edit that an execution record could serve.
    toRun: (lacking) =>
      lacking.filter(({ check }) => owns(check.id)).map((run) => ({ ...run, check: { ...run.check, needsRecord: false } })),
  };
}
