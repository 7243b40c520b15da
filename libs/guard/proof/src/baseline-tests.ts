// What the baseline's own tests say, where the change edits them or keeps them from running.
import { causeOf } from '@oguard/common';
import { keepsBehaviour } from '@oguard/contract';
import type { BrokenExpectation, CheckOutcome, Failure, Obstacle, PlannedCheck, Result, Review } from '@oguard/model';
import { clip, isNamedAsTest } from '@oguard/util';
import { baselinePathOf, changesCode } from './changed-files.ts';
import { recursIn } from './compare.ts';
import type { ProofContext } from './context.ts';
import { titleOf } from './criteria.ts';
import { hiddenFailures } from './definitions.ts';
import { lossesOf } from './losses.ts';
import { namesAsFailed } from './progress.ts';
import { secondRun } from './repeats.ts';
import { MISSING_IMPORT } from './reproduction.ts';
import { hasRun, oldTestsRequest, requestOn, withIgnoredFilesFor } from './requests.ts';

type Comparison = Pick<Review, 'expectations' | 'losses' | 'untried'>;

/** A check that is this far from a change was selected for another reason than an import. */
const BEYOND_IMPORTS = 100;

export function compareWithBaselineTests(context: ProofContext, checkOutcomes: CheckOutcome[]): Comparison {
  const codeChanged = changesCode(context.change);
  const edited = checkOutcomes.flatMap((outcome) => compareOne(context, outcome, checkOutcomes, codeChanged) ?? []);
  const deleted = (codeChanged ? context.plan.deletedTests : [])
    .filter(({ command, obstacle }) => !command.noBaseline && !obstacle)
    .map((check) => runOldTests(context, { check, files: check.files, codeChanged }));
  return {
    expectations: [...edited, ...deleted].flatMap(({ expectations }) => expectations),
    losses: [...edited.flatMap(({ losses }) => losses), ...hiddenFailures(context, checkOutcomes)],
    untried: [...edited, ...deleted].flatMap(({ untried }) => untried),
  };
}

/** Undefined unless the check is a finished test that the baseline has too. */
function compareOne(
  context: ProofContext,
  outcome: CheckOutcome,
  all: CheckOutcome[],
  codeChanged: boolean,
): Comparison | undefined {
  const { change } = context;
  const { check, result: now, pending, introduced, flaky } = outcome;
  if (check.command.kind !== 'test' || check.command.noBaseline || pending || !hasRun(now)) return undefined;
  const files = check.files.map((path) => baselinePathOf(change, path));
  if (!files.every((path) => change.baselineHas(path))) return undefined;

  const [file] = check.files;
  const isOwnEdit = file !== undefined && change.baselineTests.edited.includes(file);
  // Mocha's test files need no special name, and it lists the helpers beside them as tests too.
  const servesOnlyItself = (path: string): boolean =>
    isNamedAsTest(path) ||
    (check.suite?.tests.includes(path) === true && !check.command.setupTests?.includes(path) && change.testsIn(path).length > 0);
  const usesEdit = change.baselineTests.edited.some(
    (path) =>
      path !== file &&
      (file === undefined || !servesOnlyItself(path)) &&
      (check.footprint.files.includes(path) || check.covers.includes(path)),
  );
  // An edited helper may hold the table from which this file makes its cases.
  const takesTable = usesEdit && file !== undefined && !isOwnEdit && check.distance < BEYOND_IMPORTS;
  const needsOld = (codeChanged && (isOwnEdit || usesEdit)) || takesTable;
  const old: OldRun = needsOld ? runOldTests(context, { check, files, now, codeChanged }) : { expectations: [], untried: [] };

  const losses: Comparison['losses'] = [];
  if (takesTable && old.result && old.result.tests.length > now.tests.length) {
    const left = new Set(now.tests.map(titleOf));
    const titles = old.result.tests.map(titleOf).filter((title) => !left.has(title));
    losses.push({ check, how: 'fewer', titles, file, line: 1 });
  }
  // A new failure may have kept the tests after it from running.
  if (introduced.length + flaky.length === 0) losses.push(...lossesOf(context, check, now, all));
  return { expectations: old.expectations, losses, untried: old.untried };
}

interface OldTests {
  check: PlannedCheck;
  /** By their paths in the baseline. */
  files: string[];
  /** The result of today's version, if there is one. */
  now?: Result;
  codeChanged: boolean;
}

/** There is no `result` until the tests have run. */
type OldRun = Omit<Comparison, 'losses'> & { result?: Result };

/** Runs the baseline's version of some tests on today's code. */
function runOldTests(context: ProofContext, tests: OldTests): OldRun {
  const { check, files, now, codeChanged } = tests;
  const request = oldTestsRequest(context, check, files);
  const result = context.evidence.ask(request);
  if (!result) return { expectations: [], untried: [] };
  if (!hasRun(result)) {
    const matters = !context.withIgnoredFiles && codeChanged && keepsBehaviour(context.contract);
    return { expectations: [], untried: matters ? [whyUntried(tests, result)] : [] };
  }
  // What fails in today's version too is reported as a failing test.
  const failsNow = recursIn(now?.failures ?? []);
  const failures = codeChanged ? result.failures.filter((failure) => !failsNow(failure)) : [];
  if (failures.length === 0) return { result, expectations: [], untried: [] };

  const again = secondRun(context.evidence, request, result, failures);
  const { expectations, masked } = broken(context, check, files, failures, again);
  const withIgnoredFiles = masked ? withIgnoredFilesFor(context, check) : undefined;
  if (!withIgnoredFiles) return { result, expectations, untried: [] };
  const fuller = runOldTests(withIgnoredFiles, tests);
  const further = fuller.expectations.filter(
    ({ file, title }) => !expectations.some((each) => each.file === file && each.title === title),
  );
  return { result: fuller.result ?? result, expectations: [...expectations, ...further], untried: [] };
}

function whyUntried({ check, files }: OldTests, result: Result): Obstacle {
  const cause = result.obstacle?.reason ?? `${result.failedBuild} failed`;
  return {
    reason: `The baseline's version of ${files[0] ?? check.id} could not be run on this code: ${cause}`,
    nextAction: 'Leave the old tests as they were, or remove what stops that run.',
    file: check.files[0],
  };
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
    const base = {
      check,
      failure,
      evidence: failure.level === 'output' ? causeOf(failure) : clip(failure.message.replaceAll('{root}/', ''), 300),
    };
    // An old test cannot find code that moved or was renamed. It is then held to the values that it expected.
    if (failure.compile || MISSING_IMPORT.test(failure.message) || baselineTests.displaced.some(isOwn))
      return rewritten
        .filter(({ title }) => failure.level !== 'test' || title === failure.title)
        .map((test) => ({ ...base, ...test, evidence: 'It cannot run as it was, and its successor has other values.' }));
    const file =
      files[0] ??
      (failure.file !== undefined && context.change.baselineHas(failure.file) ? failure.file : baselineTests.edited[0]!);
    const named = (failure.level === 'output' ? baselineTests.moved : [])
      .filter(({ from, was }) => baselineTests.edited.includes(from) && namesAsFailed(failure.message, was.split(' > ').at(-1)!))
      .map(({ from, was }) => ({ file: from, title: was }));
    return [{ ...base, file, title: failure.title, line: failure.line ?? 1, ...(named.length > 0 && { named }) }];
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
