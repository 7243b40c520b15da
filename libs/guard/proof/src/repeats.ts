// One run of a test may mislead: it may have met another job, or the test may fail only now and then.
import { isClash, runsTheCode, steadyMessage } from '@oguard/common';
import type { Failure, PlannedCheck, Result, RunRequest } from '@oguard/model';
import { recursIn } from './compare.ts';
import type { Evidence } from './context.ts';
import { hasRun, repeatOf } from './requests.ts';
import { timeOf } from './time-limits.ts';

const MOST_RUNS = 12;
/** What the runs of one file on the change may take together. The baseline gets twice as many. */
const RUNS_BUDGET_MS = 120_000;

/** How often a check is run at most: twice, and more if it is quick. */
export function mostRunsOf({ command }: PlannedCheck, result: Result): number {
  const ms = command.withWholeSuite ? timeOf(result) : (result.durationMs ?? 0);
  return Math.max(2, Math.min(MOST_RUNS, Math.floor(RUNS_BUDGET_MS / ms)));
}

/** A failure beside another job counts for nothing until it is seen alone. A warm runner may run more files at once than the repository does. */
export function mayHaveCollided({ check }: RunRequest, result: Result): boolean {
  if (result.status !== 'failed' || result.failedBuild) return false;
  if (result.warm && result.failures.some(isClash)) return true;
  return result.crowded === true && (runsTheCode(check.command) || result.failures.some(({ level }) => level === 'output'));
}

export const showsToo = ({ failures }: Result, failure: Failure): boolean =>
  failures.some((other) => other.level === failure.level && other.title === failure.title);

/** Whether a first run, which was crowded or cut short, has already shown all the failures of its repeat. */
export const failAlike = (first: Result, repeat: Result): boolean =>
  repeat.status === 'failed' && !first.failures.some(isClash) && repeat.failures.every((failure) => showsToo(first, failure));

/** A run that failed beside another job has been repeated alone. If the two fail alike, no third is needed. */
export function secondRun(evidence: Evidence, request: RunRequest, old: Result, shown: Failure[]): Result | undefined {
  const first = evidence.peek(request.key);
  const wasRepeated = first !== undefined && first.finishedAt !== old.finishedAt && !first.failures.some(isClash);
  return wasRepeated && shown.every((failure) => showsToo(first, failure)) ? first : evidence.ask(repeatOf(request, old));
}

/** Runs of one request, each asked for once the one before it is known. */
export class Runs {
  /** A run that was asked for has not finished. */
  pending = false;
  private ended = false;

  /** `last` is the result that the next run is tied to. */
  constructor(
    private readonly evidence: Evidence,
    private readonly request: RunRequest,
    readonly results: Result[],
    private last: Result,
  ) {}

  get count(): number {
    return this.results.length;
  }

  /** A run that says nothing about the code ends the series. */
  repeatWhile(isWanted: () => boolean): void {
    while (!this.pending && !this.ended && isWanted()) {
      const next = this.evidence.ask(repeatOf(this.request, this.last));
      if (!next) this.pending = true;
      else if (this.isSpoiled(next)) this.last = next;
      else if (hasRun(next)) {
        this.results.push(next);
        this.last = next;
      } else this.ended = true;
    }
  }

  /** In fast mode a repeat may meet the baseline's run. It then counts only if it passes, or fails just as the first run did. */
  private isSpoiled({ crowded, status, failures }: Result): boolean {
    if (!crowded || status !== 'failed') return false;
    const first = new Set(this.results[0]?.failures.map(({ message }) => steadyMessage(message)));
    return failures.some((failure) => isClash(failure) || !first.has(steadyMessage(failure.message)));
  }

  timesFailed(failure: Failure): number {
    return this.results.filter(({ failures }) => recursIn(failures)(failure)).length;
  }

  alwaysFails(failure: Failure): boolean {
    return this.timesFailed(failure) === this.count;
  }
}

/** The stored failure of a check, if a repeat of it passed. Checking again until it passes must not turn a flaky test into proof. */
export function rememberedFlake(evidence: Evidence, request: RunRequest): Result | undefined {
  const first = evidence.peek(request.key);
  if (first?.reuse !== 'fast') return undefined;
  let run: Result | undefined = first;
  for (let count = 0; count < MOST_RUNS && run?.status === 'failed'; count++) run = evidence.peek(repeatOf(request, run).key);
  return run?.status === 'passed' ? first : undefined;
}
