import type { CheckOutcome, RunRequest } from '@oguard/model';
import { ensureStateDir } from '@oguard/os';
import { jobsFor, type Inspection } from '@oguard/planner';
import type { Presence } from '@oguard/store';
import { GuardError } from '@oguard/util';
import { Dispatcher } from './dispatcher.ts';
import { absorb } from './results/absorb.ts';
import type { RemoteResults } from './results/remote.ts';
import type { ResultCache } from './results/result-cache.ts';

export interface Waiting {
  /** How long to wait for commands. What is left then goes on in the worker. */
  budgetMs: number;
  cache: boolean;
  signal?: AbortSignal;
  onProgress?(finished: number, planned: number): void;
}

interface Progress {
  checkOutcomes: Pick<CheckOutcome, 'pending' | 'introduced'>[];
}

/** Reviews the evidence and runs what the review lacks, until it lacks nothing, a fast check is blocked, or time is up. */
export async function runUntilSettled<R extends Progress>(
  inspection: Inspection,
  resultCache: ResultCache,
  waiting: Waiting & { presence: Presence },
  review: () => R,
  isBlocked: (reviewed: R) => boolean,
  remote?: RemoteResults,
): Promise<R> {
  const { root, store, trees, mode, worktree, subject, commit } = inspection;
  const dispatcher = new Dispatcher(root, store, {
    id: waiting.presence.id,
    mode,
    trustsWarm: mode === 'fast' && waiting.cache,
    other: commit ? `commit ${commit}` : subject.id === worktree ? undefined : `staged tree ${subject.id}`,
  });
  const deadline = Date.now() + waiting.budgetMs;
  const reviewAfresh = (): R => {
    absorb(inspection);
    resultCache.missing = new Map();
    return review();
  };
  const lacking = (): Iterable<RunRequest> => (reviewAfresh(), resultCache.missing.values());
  const stopIfCancelled = (): void => {
    // It throws once the state has been purged, so that no new worker is started.
    ensureStateDir(root);
    if (waiting.presence.isDismissed)
      throw new GuardError('cancelled', 'The check was ended by `oguard cancel` or a purge.', 'Run it again.');
  };

  // Work that would be killed with this command is waited for, or no check could ever finish it.
  const isTimeUp = (): boolean => Date.now() >= deadline && !(waiting.budgetMs > 0 && dispatcher.hasDoomedWork());

  for (let first = true; ; first = false) {
    stopIfCancelled();
    // What another machine gave may raise new questions, which it may have answered too.
    while (remote && (await remote.fetch(lacking())));
    const revision = store.jobs.revision();
    // The review and git are slow, so they do without the write lock, which hooks wait for.
    const reviewed = reviewAfresh();
    const blocked = mode === 'fast' && resultCache.missing.size > 0 && hasFailure(reviewed) && isBlocked(reviewed);
    // A block that was given at once is still confirmed afterwards.
    const runRequests = new Map([...resultCache.missing].filter(([, runRequest]) => !blocked || runRequest.repeat));
    const wanted = new Set(runRequests.keys());
    if (first) dispatcher.supersede(worktree, wanted, trees);
    if (resultCache.missing.size === 0) {
      await dispatcher.endDoomedWork();
      await dispatcher.ensurePruning();
      return reviewed;
    }
    // One transaction, so that two callers never queue the same work, and no result slips in between.
    store.transaction(() => {
      if (blocked) dispatcher.cancelFast(wanted);
      dispatcher.submit(new Set([...wanted].filter((key) => !resultCache.ask(runRequests.get(key)!))), (keys) =>
        jobsFor(
          inspection,
          [...keys].map((key) => runRequests.get(key)!),
          waiting.cache,
        ),
      );
    });
    stopIfCancelled();
    dispatcher.ensureWorker();
    if (blocked || isTimeUp()) {
      dispatcher.leaveInBackground();
      await dispatcher.endDoomedWork();
      return reviewed;
    }

    waiting.onProgress?.(reviewed.checkOutcomes.filter(({ pending }) => !pending).length, reviewed.checkOutcomes.length);
    await dispatcher.waitForNews(revision, Date.now() < deadline ? deadline : Infinity);
    if (waiting.signal?.aborted) {
      dispatcher.cancelOwn();
      await dispatcher.endDoomedWork();
      throw new GuardError('interrupted', 'The check was interrupted, and its commands were stopped.', 'Run it again.');
    }
  }
}

const hasFailure = ({ checkOutcomes }: Progress): boolean => checkOutcomes.some(({ introduced }) => introduced.length > 0);
