// Under a bugfix or a feature, a new test that fails for want of that work is a step towards it.
import type { CheckOutcome, Failure, NewTest, Result, TestCase } from '@oguard/model';
import { changesCode, isNew } from './changed-files.ts';
import { inheritedAmong, without } from './compare.ts';
import type { ProofContext } from './context.ts';
import { titleOf } from './criteria.ts';
import { isOfKind } from './offers/offers.ts';
import { runOnOldCode } from './old-code.ts';
import { MISSING_IMPORT, needsNewImport } from './reproduction.ts';
import { hasRun } from './requests.ts';
import { isRunOf, writtenIn, type Written } from './written.ts';

/** What a compiler says of a name, a member or a parameter that does not exist yet. */
const NOT_THERE_YET =
  /TS(2339|2353|2551|2554|2561)\b|E04(12|25|32|33)\b|E0599\b|cannot find symbol|has no attribute|Unexpected keyword|Cannot find implementation/;
const SLIP_IN_TEST = /^(ReferenceError|NameError)\b/;

const wantsNewCode = ({ message }: Failure): boolean => MISSING_IMPORT.test(message) || NOT_THERE_YET.test(message);

const runsOf = (written: Written[], { tests }: Result): TestCase[] =>
  tests.filter((test) => written.some((each) => isRunOf(each, test)));

export const namesAsFailed = (output: string, title: string): boolean =>
  output.split('\n').some((line) => line.includes(title) && !/^\s*([✔✓√#]|ok )/.test(line));

/** The failures that are a written test's own, and that are no mere mistake in it. */
function candidatesIn(context: ProofContext, outcome: CheckOutcome, written: Written[], result: Result): Failure[] {
  const titles = new Set<string | undefined>(runsOf(written, result).map(titleOf));
  const isFeature = isOfKind(context, 'feature');
  return [...outcome.introduced, ...outcome.suspected].filter((failure) => {
    const { level, title, message, thrownAt } = failure;
    if (SLIP_IN_TEST.test(message) && !thrownAt) return false;
    if (!isFeature && needsNewImport(context.change, outcome, failure)) return false;
    if (level === 'test') return titles.has(title);
    if (level === 'output') return !outcome.baselineFails && written.some(({ path }) => namesAsFailed(message, path.at(-1)!));
    // A file that does not load says nothing of the older tests in it, which a change to the code may have broken.
    return level === 'load' && wantsNewCode(failure) && (isNew(context.change, outcome.check) || !changesCode(context.change));
  });
}

function withExpected(context: ProofContext, outcome: CheckOutcome): CheckOutcome {
  const { check, result } = outcome;
  const written = writtenIn(context, check);
  if (written.length === 0 || !hasRun(result)) return outcome;
  const candidates = candidatesIn(context, outcome, written, result);
  if (candidates.length === 0) return outcome;
  if (!changesCode(context.change)) return { ...outcome, expected: candidates };
  if (check.command.noBaseline) return outcome;

  // A new test that passes on the old code shows something that the change broke.
  const old = runOnOldCode(context, outcome)?.result;
  if (!old) {
    const introduced = without(outcome.introduced, candidates);
    return { ...outcome, pending: true, introduced, suspected: [...without(outcome.suspected, candidates), ...candidates] };
  }
  const lacksCode = isOfKind(context, 'feature') && old.failures.some((each) => each.level === 'load' && wantsNewCode(each));
  const wasAdded = ({ title }: Failure): boolean =>
    !context.change.baselineTests.moved.some((test) => test.file === check.files[0] && test.title === title);
  const failsThere = (failure: Failure): boolean =>
    failure.level === 'output'
      ? inheritedAmong([failure], old.failures, [], []).length > 0
      : (lacksCode && (isNew(context.change, check) || wasAdded(failure))) ||
        old.failures.some(({ level, title }) => level === failure.level && title === failure.title);
  return hasRun(old) ? { ...outcome, expected: candidates.filter(failsThere) } : outcome;
}

/** The compiler finds the same lack in a feature's tests as their run does. */
function withExpectedDiagnostics(outcome: CheckOutcome, waiting: Set<string | undefined>): CheckOutcome {
  if (outcome.check.command.kind !== 'typecheck') return outcome;
  const expected = [...outcome.introduced, ...outcome.suspected].filter(
    (failure) => waiting.has(failure.file) && wantsNewCode(failure),
  );
  return expected.length > 0 ? { ...outcome, expected } : outcome;
}

function newTestsIn(context: ProofContext, { check, result, flaky, expected = [] }: CheckOutcome): NewTest[] {
  const written = writtenIn(context, check);
  if (written.length === 0 || !hasRun(result) || flaky.length > 0) return [];
  if (result.tests.length === 0 && result.status === 'failed' && expected.length === 0) return [];
  // With no result for each test, they stand as their file or command does.
  if (result.tests.length === 0)
    return written.map(({ file, path }) => ({
      file,
      title: path.join(' > '),
      state: result.status === 'passed' ? 'passing' : 'failing',
    }));
  return runsOf(written, result)
    .filter(({ status }) => status !== 'skipped')
    .map((test) => ({
      file: written.find((each) => isRunOf(each, test))!.file,
      title: titleOf(test),
      state: test.status === 'passed' ? 'passing' : 'failing',
    }));
}

/** Marks the failures that are expected while the work is under way, and says how each written test stands. */
export function reviewProgress(
  context: ProofContext,
  all: CheckOutcome[],
): { checkOutcomes: CheckOutcome[]; newTests: NewTest[] } {
  const isFeature = isOfKind(context, 'feature');
  if (!isFeature && !isOfKind(context, 'bugfix')) return { checkOutcomes: all, newTests: [] };
  const marked = all.map((outcome) => withExpected(context, outcome));
  const unfinished = marked.filter(({ expected, pending }) => isFeature && (pending || expected?.length));
  const waiting = new Set<string | undefined>(
    unfinished.flatMap(({ check }) => writtenIn(context, check).map(({ file }) => file)),
  );
  return {
    checkOutcomes: marked.map((outcome) => withExpectedDiagnostics(outcome, waiting)),
    newTests: marked.flatMap((outcome) => newTestsIn(context, outcome)),
  };
}
