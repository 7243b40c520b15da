// What the baseline's own tests say, where the change edits them or keeps them from running.
import { keepsBehaviour } from '@oguard/contract';
import type { BrokenExpectation, CheckOutcome, Failure, PlannedCheck, Result, Review } from '@oguard/model';
import { clip, isNamedAsTest } from '@oguard/util';
import { baselinePathOf } from './changed-files.ts';
import { recursIn } from './compare.ts';
import type { ProofContext } from './context.ts';
import { titleOf } from './criteria.ts';
import { hiddenFailures } from './definitions.ts';
import { lossesOf } from './losses.ts';
import { MISSING_IMPORT } from './reproduction.ts';
import { hasRun, oldTestsRequest, repeatOf, requestOn, withIgnoredFilesFor } from './requests.ts';

type Comparison = Pick<Review, 'expectations' | 'losses' | 'untried'>;

/** A check that is this far from a change was selected for another reason than an import. */
const BEYOND_IMPORTS = 100;

export function compareWithBaselineTests(context: ProofContext, checkOutcomes: CheckOutcome[]): Comparison {
  const { baselineTests, testSide } = context.change;
  const found: Comparison = { expectations: [], losses: [], untried: [] };
  const codeChanged = context.change.files.some(
    ({ path, role, cosmetic }) => !testSide.has(path) && !cosmetic && role !== 'prose' && role !== 'guard',
  );
  const tryOld = (check: PlannedCheck, files: string[], now?: Result, within = context): Result | undefined => {
    const request = oldTestsRequest(within, check, files);
    const result = context.evidence.ask(request);
    if (result && !hasRun(result) && !within.withIgnoredFiles && codeChanged && keepsBehaviour(context.contract)) {
      const reason = `The baseline's version of ${files[0] ?? check.id} could not be run on this code: ${result.obstacle?.reason ?? `${result.failedBuild} failed`}`;
      found.untried.push({
        reason,
        nextAction: 'Leave the old tests as they were, or remove what stops that run.',
        file: check.files[0],
      });
    }
    if (!hasRun(result)) return undefined;
    // What fails in today's version too is reported as a failing test.
    const failsNow = recursIn(now?.failures ?? []);
    const failures = codeChanged ? result.failures.filter((failure) => !failsNow(failure)) : [];
    if (failures.length === 0) return result;
    const { expectations, masked } = broken(within, check, files, failures, context.evidence.ask(repeatOf(request, result)));
    const isTold = ({ file, title }: BrokenExpectation): boolean =>
      found.expectations.some((other) => other.check === check && other.file === file && other.title === title);
    found.expectations.push(...expectations.filter((each) => !within.withIgnoredFiles || !isTold(each)));
    const withIgnoredFiles = masked && withIgnoredFilesFor(within, check);
    return (withIgnoredFiles && tryOld(check, files, now, withIgnoredFiles)) || result;
  };

  for (const { check, result: now, pending, introduced, flaky } of checkOutcomes) {
    const [file] = check.files;
    const files = check.files.map((path) => baselinePathOf(context.change, path));
    if (
      check.command.kind !== 'test' ||
      check.command.noBaseline ||
      pending ||
      !hasRun(now) ||
      !files.every((path) => context.change.baselineHas(path))
    )
      continue;
    const isOwnEdit = file !== undefined && baselineTests.edited.includes(file);
    const usesEdit = baselineTests.edited.some(
      (path) =>
        path !== file &&
        (file === undefined || !isNamedAsTest(path)) &&
        (check.footprint.files.includes(path) || check.covers.includes(path)),
    );
    const takesTable = usesEdit && file !== undefined && !isOwnEdit && check.distance < BEYOND_IMPORTS;
    const old = (codeChanged && (isOwnEdit || usesEdit)) || takesTable ? tryOld(check, files, now) : undefined;
    if (old && takesTable && old.tests.length > now.tests.length) {
      const left = new Set(now.tests.map(titleOf));
      const titles = old.tests.map(titleOf).filter((title) => !left.has(title));
      found.losses.push({ check, how: 'fewer', titles, file, line: 1 });
    }
    // A new failure may have kept the tests after it from running.
    if (introduced.length + flaky.length === 0) found.losses.push(...lossesOf(context, check, now, checkOutcomes));
  }
  for (const check of codeChanged ? context.plan.deletedTests : [])
    if (!check.command.noBaseline && !check.obstacle) tryOld(check, check.files);
  found.losses.push(...hiddenFailures(context, checkOutcomes));
  return found;
}

/** A failure is `masked` if the baseline's code fails that test as well, perhaps only for want of what a copy lacks. */
function broken(
  context: ProofContext,
  check: PlannedCheck,
  files: string[],
  failures: Failure[],
  again: Result | undefined,
): { expectations: BrokenExpectation[]; masked?: boolean } {
  const { baselineTests } = context.change;
  const isOwn = (file: string): boolean => files.length === 0 || files.includes(file);
  const rewritten = baselineTests.rewritten.filter(({ file }) => isOwn(file));
  const candidates = failures.flatMap((failure): (BrokenExpectation & { failure: Failure })[] => {
    const base = { check, failure, evidence: clip(failure.message.replaceAll('{root}/', ''), 300) };
    // An old test cannot find code that moved or was renamed. It is then held to the values that it expected.
    if (failure.compile || MISSING_IMPORT.test(failure.message) || baselineTests.displaced.some(isOwn))
      return rewritten
        .filter(({ title }) => failure.level !== 'test' || title === failure.title)
        .map((test) => ({ ...base, ...test, evidence: 'It cannot run as it was, and its successor has other values.' }));
    const file =
      files[0] ??
      (failure.file !== undefined && context.change.baselineHas(failure.file) ? failure.file : baselineTests.edited[0]!);
    return [{ ...base, file, title: failure.title, line: failure.line ?? 1 }];
  });
  if (candidates.length === 0) return { expectations: [] };
  const before = context.evidence.ask(requestOn(context, check, context.trees.baseline, files));
  // Where the baseline cannot run, today's version in a copy shows what fails in any copy.
  const control =
    !before || hasRun(before) || context.plan.deletedTests.includes(check)
      ? before
      : context.evidence.ask(requestOn(context, check, context.trees.subject));
  if (!again || !control) return { expectations: [] };
  const failedThere = (failure: Failure): boolean =>
    control.failures.some((other) => other.level !== 'test' || other.title === failure.title);
  const recurs = recursIn(again.failures);
  return {
    expectations: candidates.filter(({ failure }) => recurs(failure) && !failedThere(failure)),
    masked: candidates.some(({ failure }) => failedThere(failure)),
  };
}
