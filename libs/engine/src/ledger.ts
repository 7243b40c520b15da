import { readEvidence } from '@oguard/checks';
import type { Job, JobOutcome, Key, Mode, Reading, Result, Trial } from '@oguard/model';
import type { Store } from '@oguard/store';

/** The results that one check may rely on, and the trials that it found none for. */
export class Ledger {
  missing = new Map<Key, Trial>();
  /** Results from this moment on are this check's own. */
  readonly since: number;
  private readonly accepted = new Map<Key, Result>();

  constructor(
    private readonly store: Store,
    private readonly mode: Mode,
    private readonly cache: boolean,
  ) {
    const opened = Date.now();
    store.transaction(() => this.absorb());
    // A fast check takes what finished since the last one as news; any other trusts only what finishes from now on.
    this.since = mode === 'fast' && cache ? opened : Date.now() + 1;
  }

  ask(trial: Trial): Result | undefined {
    const result = this.accepted.get(trial.key) ?? this.store.results.get(trial.key);
    // A failure on a copy is a fact about that tree, which no edit can change.
    const lasting =
      result?.reuse === 'always' || (result?.reuse === 'fast' && (this.mode === 'fast' || trial.tree !== undefined));
    if (result && (result.finishedAt >= this.since || (lasting && this.cache))) {
      this.accepted.set(trial.key, result);
      return result;
    }
    this.missing.set(trial.key, trial);
    return undefined;
  }

  peek(key: Key): Result | undefined {
    return this.cache ? this.store.results.get(key) : undefined;
  }

  /** Turns finished jobs, whoever asked for them, into one result for each test file. */
  absorb(): void {
    const done = this.store.jobs.done();
    for (const { id, job, outcome, finishedAt } of done) {
      // An edit during an earlier check is that check's news, not ours.
      const when = 'evidence' in outcome && outcome.evidence.ending === 'moved' ? finishedAt : Date.now();
      const span: Result['span'] = 'evidence' in outcome ? [finishedAt - outcome.evidence.durationMs, finishedAt] : undefined;
      this.resultsOf(job, outcome).forEach((result, index) =>
        this.store.results.put(job.units[index]!.key, job.units[index]!.checkId, { ...result, finishedAt: when, span }),
      );
      this.store.jobs.remove(id);
    }
  }

  private resultsOf(job: Job, outcome: JobOutcome): Omit<Result, 'finishedAt'>[] {
    if ('obstacle' in outcome)
      return job.units.map(() => ({
        status: 'unknown',
        tests: [],
        failures: [],
        obstacle: outcome.obstacle,
        built: [],
        reuse: 'never',
      }));
    const { evidence, nx, built } = outcome;
    const build = job.builds.find(({ command }) => command.id === outcome.build)?.command;
    const readings = readEvidence(
      build ?? job.command,
      job.units.map((unit) => unit.files),
      evidence,
    );
    const log =
      readings.some(({ status }) => status !== 'passed') && evidence.output !== ''
        ? `.oguard/state/${this.store.putBlob(evidence.output)}`
        : undefined;
    const disagrees =
      job.command.kind === 'test' && evidence.exitCode === 0 && readings.some(({ status }) => status === 'failed');
    const reuseOf = ({ status, failures }: Reading): Result['reuse'] => {
      // A failure of the whole run may be the doing of another file in it.
      if (status === 'unknown' || !evidence.steady || disagrees || failures.some(({ level }) => level === 'run')) return 'never';
      return status === 'passed' ? 'always' : 'fast';
    };
    return readings.map((reading) => ({
      ...reading,
      nx,
      built,
      reuse: reuseOf(reading),
      log: reading.status === 'passed' ? undefined : log,
      failedBuild: reading.status === 'failed' ? build?.id : undefined,
    }));
  }
}
