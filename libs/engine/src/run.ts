import { GuardError, type Key, type Standing, type Trial } from '@oguard/model';
import { Dispatcher } from '@oguard/runner';
import { absorb } from './absorb.ts';
import type { Inspection } from './inspect.ts';
import { jobsFor } from './jobs.ts';
import type { Ledger } from './ledger.ts';
import type { RemoteResults } from './remote.ts';

export interface Waiting {
  /** How long to wait for commands. What is left then goes on in the worker. */
  budgetMs: number;
  cache: boolean;
  signal?: AbortSignal;
  onProgress?(finished: number, planned: number): void;
}

interface Progress {
  standings: Pick<Standing, 'pending' | 'introduced'>[];
}

/** Reviews the evidence and runs what the review lacks, until it lacks nothing, a fast check is blocked, or time is up. */
export async function runUntilSettled<R extends Progress>(
  inspection: Inspection,
  ledger: Ledger,
  waiting: Waiting,
  review: () => R,
  isBlocked: (reviewed: R) => boolean,
  remote?: RemoteResults,
): Promise<R> {
  const { root, store, trees, mode, worktree } = inspection;
  const dispatcher = new Dispatcher(root, store, mode, mode === 'fast' && waiting.cache);
  const deadline = Date.now() + waiting.budgetMs;
  const lacking = (): Iterable<Trial> => {
    store.transaction(() => absorb(inspection));
    ledger.missing = new Map();
    review();
    return ledger.missing.values();
  };

  for (let first = true; ; first = false) {
    // What another machine gave may raise new questions, which it may have answered too.
    while (remote && (await remote.fetch(lacking())));
    const revision = store.jobs.revision();
    // One transaction, so that two callers never queue the same work, and no result slips in between.
    const { reviewed, blocked } = store.transaction(() => {
      absorb(inspection);
      ledger.missing = new Map();
      const round = { reviewed: review(), blocked: false };
      round.blocked = mode === 'fast' && ledger.missing.size > 0 && hasFailure(round.reviewed) && isBlocked(round.reviewed);
      // A block that was given at once is still confirmed afterwards.
      const wanted = new Set<Key>(
        [...ledger.missing.values()].filter((trial) => !round.blocked || trial.repeat).map((trial) => trial.key),
      );
      if (first)
        dispatcher.supersede(worktree, wanted, (tree) => !trees.exists(tree) || trees.drift(tree, worktree).moved.length > 0);
      if (round.blocked) dispatcher.cancelFast(wanted);
      dispatcher.submit(wanted, (keys) =>
        jobsFor(
          inspection,
          [...keys].map((key) => ledger.missing.get(key)!),
          waiting.cache,
        ),
      );
      return round;
    });
    if (ledger.missing.size === 0) return reviewed;
    dispatcher.ensureWorker();
    if (blocked || Date.now() >= deadline) return reviewed;

    waiting.onProgress?.(reviewed.standings.filter(({ pending }) => !pending).length, reviewed.standings.length);
    await dispatcher.waitForNews(revision, deadline);
    if (waiting.signal?.aborted) {
      dispatcher.cancelOwn();
      throw new GuardError('interrupted', 'The check was interrupted, and its commands were stopped.', 'Run it again.');
    }
  }
}

const hasFailure = ({ standings }: Progress): boolean => standings.some(({ introduced }) => introduced.length > 0);
