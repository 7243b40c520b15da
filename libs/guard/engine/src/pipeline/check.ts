import { workHasBegun } from '@oguard/contract';
import type { Review, Verdict, Violation } from '@oguard/model';
import type { Inspection, Plan } from '@oguard/planner';
import { promiseContextOf, receiptFor } from '@oguard/promises';
import { review } from '@oguard/proof';
import { RemoteResults, ResultCache, runUntilSettled, sourcesOf, type Waiting } from '@oguard/runner';
import type { Presence } from '@oguard/store';
import { unique } from '@oguard/util';
import { judge } from '@oguard/verdict';
import { factsFor } from '../facts.ts';
import type { Repository } from '../repository.ts';
import { gather, shardRecord, shareOf, type ShardVerdict } from '../results/shards.ts';
import { inspect, type Question } from './inspect.ts';
import { makePlan } from './plan.ts';
import { reviewContext } from './review-input.ts';
import { carriedOver } from './unfinished.ts';

/** What a verdict was reached from. */
export interface Workings {
  inspection: Inspection;
  plan: Plan;
  reviewed: Review;
  /** Every result that it used would serve the next check too. */
  lasting: boolean;
}

export type CheckRequest = Question &
  Waiting & {
    /** For a merge: a whole set of shards, whose results are used. */
    shards?: ShardVerdict[];
    onJudged?(workings: Workings): void;
  };

/** Inspect the change, plan its checks, run until nothing is new, then judge. */
export async function check(repository: Repository, request: CheckRequest & { presence: Presence }): Promise<Verdict> {
  const started = Date.now();
  const carried: Violation[] = request.commit === undefined && !request.shard ? await carriedOver(repository, request) : [];
  const inspection = await inspect(repository, request);
  const gathered = request.shards && gather(inspection, request.shards);
  const plan = await makePlan(inspection);
  const owns = request.shard && shareOf(inspection, plan, request.shard);
  // A shard's machine sees no later edit that a record could serve.
  if (owns) for (const each of plan.checks) each.needsRecord = false;
  const resultCache = new ResultCache(repository, request.mode, request.cache, {
    owns,
    given: gathered?.results,
    sources: sourcesOf(inspection),
  });
  const remote = request.budgetMs > 0 ? RemoteResults.of(inspection) : undefined;
  const context = reviewContext(inspection, plan, resultCache);
  const factsOn = factsFor(inspection, plan, request);
  const skipped = plan.skipped.reduce((sum, { files }) => sum + Math.max(1, files.length), 0);

  const verdictOn = (reviewed: Review, moved: string[] = []): Verdict => {
    const pending = unique([...resultCache.missing.values()].map((runRequest) => runRequest.check.id));
    return judge(factsOn(reviewed, moved), {
      tree: inspection.subject.id,
      pending,
      skipped,
      carried,
      since: gathered?.since ?? resultCache.since,
      owns,
      durationMs: Date.now() - started,
    });
  };
  const reviewed = await runUntilSettled(
    inspection,
    resultCache,
    request,
    () => review(context),
    (each) => verdictOn(each).next === 'correct',
    request.cache ? remote : undefined,
  );
  await remote?.publish(resultCache);
  inspection.notes.push(...(remote?.trouble() ?? []));
  // An answer that waited for nothing is about the tree of a moment ago.
  const drift =
    request.staged || request.commit || request.budgetMs === 0 ? undefined : repository.trees.drift(inspection.worktree);
  const verdict = verdictOn(reviewed, drift ? [...drift.moved, ...drift.appeared] : []);

  const { session, worktree } = inspection;
  if (request.shard) verdict.shard = shardRecord(inspection, request, request.shard, resultCache);
  else if (request.mode === 'final')
    verdict.receipt = await receiptFor(
      promiseContextOf(repository),
      request.conversation ?? session?.conversation,
      inspection.subject.id,
    );
  const begins = session && !session.begun && workHasBegun(repository.trees, session, worktree);
  repository.store.transaction(() => {
    if (begins) repository.store.sessions.markBegun(session.id);
    repository.store.findings.note(verdict.violations);
    noteExceptions(inspection);
    if (session) repository.store.sessions.saveVerdict(session.id, verdict);
  });
  request.onJudged?.({
    inspection,
    plan,
    reviewed,
    lasting: resultCache.isLasting() && !inspection.expires && inspection.notes.length === 0,
  });
  return verdict;
}

/** `approve` must know the exceptions that came in a contract file too. */
function noteExceptions({ requests, store }: Inspection): void {
  for (const { id, summary, ...asked } of requests)
    if ('exception' in asked && !store.findings.get(id))
      store.findings.note([{ id, rule_id: asked.exception.rule, message: summary, next_action: '', needs_approval: true }]);
}
