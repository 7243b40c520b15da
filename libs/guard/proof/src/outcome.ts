// Where each check stands: passed, or failed by the change's doing, by chance, or as on the baseline.
import { dependsOnMachine, isClash, steadyMessage } from '@oguard/common';
import type { CheckOutcome, Failure, Intermittent, PlannedCheck, Result, RunRequest } from '@oguard/model';
import { baselineOf, hasPassOnRecord, repeatOnBaseline, runnerDidNotStart } from './baseline.ts';
import { baselinePathOf, filesAtBaseline, isNew, renamesOf } from './changed-files.ts';
import { inheritedAmong, without } from './compare.ts';
import type { ReviewedChange, RunContext } from './context.ts';
import { confirmExcuses } from './excuses.ts';
import { failAlike, mayHaveCollided, mostRunsOf, rememberedFlake, Runs } from './repeats.ts';
import { repeatOf } from './requests.ts';
import { secondLook } from './second-look.ts';
import { shortenedRun } from './shortened-runs.ts';

/** In final mode, a test must fail this often on the change before the change is blamed for it. */
const FAILURES_TO_BLAME = 3;
/** A test that has failed once in this many runs is not run again. */
const RUNS_FOR_ONE_FAILURE = 8;
/** A failure beside another job is dropped after this many passes alone. */
const PASSES_TO_CLEAR = 4;

type IsBound = (failure: Failure) => boolean;

/**
 * Asks for a check's result and, if it fails, tells new failures from flaky and inherited ones. A failure that is bound
 * to a criterion is not inherited, unless its cause lies outside the code.
 */
export function checkOutcomeOf(context: RunContext, check: PlannedCheck, boundIn: (result: Result) => IsBound): CheckOutcome {
  const outcome = outcomeOfRuns(context, check, boundIn);
  const retried = outcome.result?.retried;
  return retried ? { ...outcome, flaky: [...outcome.flaky, ...retried] } : outcome;
}

function outcomeOfRuns(context: RunContext, check: PlannedCheck, boundIn: (result: Result) => IsBound): CheckOutcome {
  const blank: CheckOutcome = {
    check,
    result: undefined,
    pending: false,
    introduced: [],
    suspected: [],
    inherited: [],
    flaky: [],
  };
  if (check.obstacle) return { ...blank, obstacle: check.obstacle };
  const shortened = shortenedRun(context, check);
  if (shortened === 'pending') return { ...blank, pending: true };
  if (typeof shortened === 'object')
    return { ...blank, result: shortened, obstacle: shortened.obstacle ?? check.staleOutput?.(shortened) };
  const look = secondLook(context, check);
  if (look === 'pending') return { ...blank, pending: true };
  const runs = firstRuns(context, check, shortened === 'confirm');
  const result = runs?.results.find(({ status }) => status === 'failed') ?? runs?.results[0];
  if (!runs || !result) return { ...blank, pending: true };
  if (result.status !== 'failed')
    return { ...blank, result, obstacle: result.obstacle ?? check.staleOutput?.(result), pending: runs.pending };

  const repeats = check.command.kind === 'test' && !result.failedBuild;
  const most = context.isOneOfMany ? 2 : mostRunsOf(check, result);
  // A file that does not load hardly does so by chance.
  const doubted = repeats && context.mode === 'final' && most > 2 ? result.failures.filter(({ level }) => level !== 'load') : [];
  // A pass on record is not tried again, so the change is given one more run in its place.
  const inARow = hasPassOnRecord(context.evidence, check) ? FAILURES_TO_BLAME + 1 : FAILURES_TO_BLAME;
  const isUndecided = (failure: Failure): boolean => {
    const failed = runs.timesFailed(failure);
    if (failed === runs.count) return failed < inARow;
    return failed < FAILURES_TO_BLAME && (failed > 1 || runs.count < RUNS_FOR_ONE_FAILURE);
  };
  if (repeats) runs.repeatWhile(() => runs.count < 2 || (runs.count < most && doubted.some(isUndecided)));

  const steady = (failures: Failure[]): Failure[] => failures.filter((failure) => runs.alwaysFails(failure));
  const before =
    steady(result.failures).length > 0
      ? baselineOf(context, check, result, runs.pending ? [] : steady(doubted))
      : { failures: [] };
  if (before !== 'pending' && before.unsteady) runs.repeatWhile(() => runs.count < most && steady(doubted).length > 0);

  const persistent = steady(result.failures);
  if (runs.pending || before === 'pending') {
    const onRecord = before !== 'pending' && before.passes && context.mode === 'fast' && look !== 'doubted';
    return { ...blank, result, pending: true, ...(onRecord ? { introduced: persistent } : { suspected: result.failures }) };
  }

  const again = (runs.results.findLast(({ status }) => status === 'failed') ?? result).failures;
  const bound = persistent.filter(boundIn(result)).filter((failure) => !repeats || !liesOutside(check, failure));
  const inherited = inheritedFrom(context.change, without(persistent, bound), before.failures, again);
  const introduced = without(persistent, inherited);
  const compared: CheckOutcome = {
    ...blank,
    result,
    inherited,
    introduced,
    doubt: before.doubt,
    baselineFails: before.failures.length > 0,
    obstacle: introduced.length === 0 && inherited.length > 0 ? result.obstacle : undefined,
  };
  // A new file has no run on the plain baseline to confirm.
  const confirmed = isNew(context.change, check)
    ? compared
    : confirmExcuses(context, compared, filesAtBaseline(context.change, check), again);
  return withIntermittent(context, confirmed, without(result.failures, persistent), runs);
}

/** It names the machine, or comes from no line of the repository, as when the runner's environment does not start. */
const liesOutside = (check: PlannedCheck, failure: Failure): boolean =>
  dependsOnMachine(failure) || runnerDidNotStart(check, failure) || (failure.level === 'load' && failure.line === undefined);

/** The first run that counts, and any that it took to find out which that is. */
function firstRuns(context: RunContext, check: PlannedCheck, confirms: boolean): Runs | undefined {
  // Beside another job, a failure would have to be seen once more.
  const request: RunRequest = { check, key: check.key, files: check.files, ...(confirms && { urgent: true, alone: true }) };
  const startingWith = (result: Result): Runs => new Runs(context.evidence, request, [result], result);
  const first = rememberedFlake(context.evidence, request) ?? context.evidence.ask(request);
  if (!first) return undefined;
  if (!mayHaveCollided(request, first)) {
    // A run that stopped at its first failure gives way to the whole one that confirms it.
    const whole = first.partial ? context.evidence.ask(repeatOf(request, first)) : undefined;
    if (whole && context.mode === 'fast' && failAlike(first, whole))
      return new Runs(context.evidence, request, [whole, first], whole);
    return startingWith(whole?.status === 'failed' ? whole : first);
  }
  const alone = context.evidence.ask(repeatOf(request, first));
  if (alone && context.isOneOfMany && failAlike(first, alone)) return new Runs(context.evidence, request, [alone, first], alone);
  const runs = alone && startingWith(alone);
  // Unless the failure names a port or a lock, it may as well have been the first sight of a flaky test.
  if (runs && context.mode === 'final' && check.command.kind === 'test' && !first.failures.every(isClash)) {
    const most = Math.min(PASSES_TO_CLEAR, mostRunsOf(check, alone));
    runs.repeatWhile(() => runs.count < most && runs.results.every(({ status }) => status === 'passed'));
  }
  return runs;
}

function inheritedFrom(change: ReviewedChange, failures: Failure[], before: Failure[], again: Failure[]): Failure[] {
  // A cycle is old if the files on it that the baseline has were on one cycle there, whatever its route.
  const isOldCycle = (members: string[]): boolean => {
    const old = members.map((path) => baselinePathOf(change, path)).filter((path) => change.baselineHas(path));
    return old.length > 0 && before.some((failure) => old.every((path) => failure.members?.includes(path)));
  };
  const addedTo = new Map(change.files.map(({ path, added }) => [path, added]));
  const isOnNewLine = ({ level, file = '', line = 0 }: Failure): boolean =>
    level === 'diagnostic' && (addedTo.get(file) ?? []).some(([first, last]) => first <= line && line <= last);
  return [
    ...failures.filter(({ members }) => members && isOldCycle(members)),
    ...inheritedAmong(
      failures.filter(({ members }) => !members),
      before,
      again,
      renamesOf(change),
      isOnNewLine,
    ),
  ];
}

/** Failures that come and go are flaky, unless they come often on the change and never on the baseline. */
function withIntermittent(context: RunContext, outcome: CheckOutcome, failures: Failure[], runs: Runs): CheckOutcome {
  const { check, result } = outcome;
  if (failures.length === 0) return outcome;
  const frequent = failures.filter((failure) => context.mode === 'final' && runs.timesFailed(failure) >= FAILURES_TO_BLAME);
  const isNewFile = isNew(context.change, check);
  const old =
    frequent.length > 0 && !isNewFile && !check.command.noBaseline
      ? repeatOnBaseline(context, check, result!, frequent, runs.count)
      : undefined;
  if (old?.pending) return { ...outcome, pending: true, suspected: [...outcome.suspected, ...failures] };

  const blamed = frequent.filter((failure) => isNewFile || (old && old.count >= runs.count && old.timesFailed(failure) === 0));
  const intermittent = failures.map((failure): Intermittent => ({
    failure,
    now: { failed: runs.timesFailed(failure), runs: runs.count },
    before: old?.count ? { failed: old.timesFailed(failure), runs: old.count } : undefined,
  }));
  return { ...outcome, introduced: [...outcome.introduced, ...blamed], flaky: without(failures, blamed), intermittent };
}

/**
 * A new test file has no run on the baseline. If it fails outside its tests in the very way that older files do on both
 * sides, as when the runner's environment does not start, that is not its doing either.
 */
export function shareInheritedCauses(change: ReviewedChange, checkOutcomes: CheckOutcome[]): CheckOutcome[] {
  const causesIn = (failures: Failure[]): string[] =>
    failures.flatMap(({ level, message }) => (level === 'load' || level === 'run' ? steadyMessage(message) : []));
  const known = new Set(checkOutcomes.flatMap(({ inherited }) => causesIn(inherited)));
  const awaited = new Set(
    checkOutcomes.flatMap(({ check, suspected }) => (suspected.length === 0 || isNew(change, check) ? [] : causesIn(suspected))),
  );
  return checkOutcomes.map((outcome) => {
    if (outcome.introduced.length === 0 || !isNew(change, outcome.check)) return outcome;
    const among = (causes: Set<string>): Failure[] =>
      outcome.introduced.filter((failure) => causesIn([failure]).some((cause) => causes.has(cause)));
    const inherited = among(known);
    const suspected = without(among(awaited), inherited);
    const introduced = without(outcome.introduced, [...inherited, ...suspected]);
    return introduced.length === outcome.introduced.length
      ? outcome
      : { ...outcome, introduced, inherited, suspected, pending: outcome.pending || suspected.length > 0 };
  });
}
