import type { Key, RunRequest } from '@oguard/model';
import { ensureStateDir } from '@oguard/os';
import { jobsFor, type ChangeSet, type JobInput } from '@oguard/planner';
import type { Presence } from '@oguard/store';
import { GuardError } from '@oguard/util';
import { Dispatcher } from './dispatcher.ts';
import { absorb } from './results/absorb.ts';
import type { ResultCache } from './results/result-cache.ts';

export interface Waiting {
  /** How long to wait for commands. What is left then goes on in the worker. */
  budgetMs: number;
  cache: boolean;
  signal?: AbortSignal;
  /** The runs are made ahead of a stop. */
  ahead?: boolean;
  onProgress?(finished: number, planned: number): void;
}

/** The runs of one check. It takes turns with the review: `collect`, review, `run` what the review lacks, and so on. */
export class CheckRun {
  private readonly dispatcher: Dispatcher;
  private readonly deadline: number;
  private revision = 0;
  private isFirstRound = true;

  constructor(
    private readonly input: JobInput,
    private readonly results: Pick<ResultCache, 'find'>,
    private readonly waiting: Waiting & { presence: Presence },
  ) {
    const { repository, mode, change } = input;
    this.dispatcher = new Dispatcher(repository.root, repository.store, {
      id: waiting.presence.id,
      mode,
      trustsWarm: mode === 'fast' && waiting.cache,
      other: otherThanWorktree(change),
      ahead: waiting.ahead,
    });
    this.deadline = Date.now() + waiting.budgetMs;
  }

  /** Stores the results of the jobs that have finished. */
  collect(): void {
    this.stopIfCancelled();
    this.revision = this.input.repository.store.jobs.revision();
    absorb(this.input.repository);
  }

  /**
   * Starts the runs that are lacking. Returns false when there is nothing to wait for: nothing is lacking, the check
   * is blocked already, or its time is up. Runs that are left go on in the worker.
   */
  async start(lacking: RunRequest[], { isBlocked = false } = {}): Promise<boolean> {
    const { dispatcher } = this;
    // After a block, only the repeats that confirm it are still run.
    const wanted = new Map(lacking.filter(({ repeat }) => !isBlocked || repeat).map((request) => [request.key, request]));
    if (this.isFirstRound) dispatcher.supersede(this.input.change.worktree, new Set(wanted.keys()), this.input.repository.trees);
    this.isFirstRound = false;
    if (lacking.length === 0) {
      await dispatcher.endDoomedWork();
      await dispatcher.ensurePruning();
      return false;
    }
    this.queue(wanted, isBlocked);
    this.stopIfCancelled();
    dispatcher.ensureWorker();
    if (!isBlocked && !this.isTimeUp()) return true;
    dispatcher.leaveInBackground();
    await dispatcher.endDoomedWork();
    return false;
  }

  /** Resolves when it is worth collecting again. */
  async wait(finished: number, planned: number): Promise<void> {
    const { dispatcher, waiting, deadline } = this;
    waiting.onProgress?.(finished, planned);
    await dispatcher.waitForNews(this.revision, Date.now() < deadline ? deadline : Infinity);
    if (!waiting.signal?.aborted) return;
    dispatcher.cancelOwn();
    await dispatcher.endDoomedWork();
    throw new GuardError('interrupted', 'The check was interrupted, and its commands were stopped.', 'Run it again.');
  }

  /** Ends the runs that this check alone waits for. */
  cancel(): void {
    this.dispatcher.cancelOwn();
  }

  /** One transaction, so that two callers never queue the same work, and no result slips in between. */
  private queue(wanted: Map<Key, RunRequest>, isBlocked: boolean): void {
    const { dispatcher, input } = this;
    input.repository.store.transaction(() => {
      if (isBlocked) dispatcher.cancelFast(new Set(wanted.keys()));
      const stillLacking = [...wanted.values()].filter((request) => !this.results.find(request));
      const uncovered = dispatcher.join(new Set(stillLacking.map(({ key }) => key))).map((key) => wanted.get(key)!);
      if (uncovered.length > 0) dispatcher.queue(jobsFor(input, uncovered, this.waiting.cache));
    });
  }

  /** Work that would be killed with this command is waited for, or no check could ever finish it. */
  private isTimeUp(): boolean {
    return Date.now() >= this.deadline && !(this.waiting.budgetMs > 0 && this.dispatcher.hasDoomedWork());
  }

  private stopIfCancelled(): void {
    // This throws once the state has been purged, so that no new worker is started.
    ensureStateDir(this.input.repository.root);
    if (this.waiting.presence.isDismissed)
      throw new GuardError('cancelled', 'The check was ended by `oguard cancel` or a purge.', 'Run it again.');
  }
}

function otherThanWorktree({ commit, subject, worktree }: ChangeSet): string | undefined {
  if (commit) return `commit ${commit}`;
  return subject.id === worktree ? undefined : `staged tree ${subject.id}`;
}
