// What the baseline's own tests say, where the change edits them or keeps them from running.
import {
  clip,
  isNamedAsTest,
  keepsBehaviour,
  type BrokenExpectation,
  type Failure,
  type PlannedCheck,
  type Result,
  type Review,
  type Standing,
} from '@oguard/model';
import { recurs } from './compare.ts';
import { baselinePathOf, repeatOf, trialOn, type ReviewContext } from './context.ts';
import { titleOf } from './criteria.ts';
import { MISSING_IMPORT } from './reproduction.ts';

type Comparison = Pick<Review, 'expectations' | 'losses' | 'untried'>;

/** A check that is this far from a change was selected for another reason than an import. */
const BEYOND_IMPORTS = 100;

const hasRun = (result: Result | undefined): result is Result & { status: 'passed' | 'failed' } =>
  result !== undefined && result.status !== 'unknown' && !result.failedBuild;
const passing = ({ tests }: Result): string[] => tests.filter(({ status }) => status === 'passed').map(titleOf);

export function compareWithFormerTests(context: ReviewContext, standings: Standing[]): Comparison {
  const { former, testSide } = context;
  const found: Comparison = { expectations: [], losses: [], untried: [] };
  const codeChanged = context.changes.some(
    ({ path, role, cosmetic }) => !testSide.has(path) && !cosmetic && role !== 'prose' && role !== 'guard',
  );
  const tryOld = (check: PlannedCheck, files: string[], now?: Result): Result | undefined => {
    const trial = trialOn(context, check, context.subjectWithOld([...testSide]), files);
    const result = context.ask(trial);
    if (result && !hasRun(result) && codeChanged && keepsBehaviour(context.contract)) {
      const reason = `The baseline's version of ${files[0] ?? check.id} could not be run on this code: ${result.obstacle?.reason ?? `${result.failedBuild} failed`}`;
      found.untried.push({
        reason,
        nextAction: 'Leave the old tests as they were, or remove what stops that run.',
        file: check.files[0],
      });
    }
    if (!hasRun(result)) return undefined;
    // What fails in today's version too is reported as a failing test.
    const failures = codeChanged ? result.failures.filter((failure) => !now || !recurs(failure, now.failures)) : [];
    if (failures.length > 0)
      found.expectations.push(...broken(context, check, files, failures, context.ask(repeatOf(context, trial, result))));
    return result;
  };

  for (const { check, result: now, pending } of standings) {
    const [file] = check.files;
    const files = check.files.map((path) => baselinePathOf(context, path));
    if (
      check.command.kind !== 'test' ||
      check.command.noBaseline ||
      pending ||
      !hasRun(now) ||
      !files.every((path) => context.baselineHas(path))
    )
      continue;
    const isOwnEdit = file !== undefined && former.edited.includes(file);
    const usesEdit = former.edited.some(
      (path) =>
        path !== file &&
        (file === undefined || !isNamedAsTest(path)) &&
        (check.footprint.files.includes(path) || check.covers.includes(path)),
    );
    const takesTable = usesEdit && file !== undefined && !isOwnEdit && check.distance < BEYOND_IMPORTS;
    const old = (codeChanged && (isOwnEdit || usesEdit)) || takesTable ? tryOld(check, files, now) : undefined;
    if (old && takesTable && old.tests.length > now.tests.length) {
      const titles = passing(old).filter((title) => !now.tests.some((test) => titleOf(test) === title));
      found.losses.push({ check, how: 'fewer', titles, line: 1 });
    }
    found.losses.push(...newlySkipped(context, check, files, now));
  }
  for (const check of codeChanged ? context.deletedTests : [])
    if (!check.command.noBaseline && !check.obstacle) tryOld(check, check.files);
  return found;
}

function broken(
  context: ReviewContext,
  check: PlannedCheck,
  files: string[],
  failures: Failure[],
  again: Result | undefined,
): BrokenExpectation[] {
  const { former } = context;
  const isOwn = (file: string): boolean => files.length === 0 || files.includes(file);
  const rewritten = former.rewritten.filter(({ file }) => isOwn(file));
  const candidates = failures.flatMap((failure): (BrokenExpectation & { failure: Failure })[] => {
    const base = { check, failure, evidence: clip(failure.message.replaceAll('{root}/', ''), 300) };
    // An old test cannot find code that moved or was renamed. It is then held to the values that it expected.
    if (failure.compile || MISSING_IMPORT.test(failure.message) || former.displaced.some(isOwn))
      return rewritten
        .filter(({ title }) => failure.level !== 'test' || title === failure.title)
        .map((test) => ({ ...base, ...test, evidence: 'It cannot run as it was, and its successor has other values.' }));
    const file = files[0] ?? (failure.file !== undefined && context.baselineHas(failure.file) ? failure.file : former.edited[0]!);
    return [{ ...base, file, title: failure.title, line: failure.line ?? 1 }];
  });
  if (candidates.length === 0) return [];
  const before = context.ask(trialOn(context, check, context.baseline, files));
  // Where the baseline cannot run, today's version in a copy shows what fails in any copy.
  const control =
    !before || hasRun(before) || context.deletedTests.includes(check)
      ? before
      : context.ask(trialOn(context, check, context.subject));
  if (!again || !control) return [];
  const failedThere = (failure: Failure): boolean =>
    control.failures.some((other) => other.level !== 'test' || other.title === failure.title);
  return candidates.filter(({ failure }) => recurs(failure, again.failures) && !failedThere(failure));
}

/** Skips that the file's text does not show: by a helper, a config, or a condition on the changed code. */
function newlySkipped(context: ReviewContext, check: PlannedCheck, files: string[], now: Result): Comparison['losses'] {
  const [file] = check.files;
  const skipped = now.tests.filter(({ status }) => status === 'skipped');
  if (file === undefined || skipped.length === 0 || now.status !== 'passed') return [];
  if (context.mode === 'fast' && !check.covers.some((path) => context.testSide.has(path))) return [];
  const written = context.writtenSkips(file);
  const unexplained = skipped.filter((test) => !written.some(({ title, line }) => title === titleOf(test) || line === test.line));
  if (unexplained.length === 0) return [];
  const known = check.keyAtBaseline === check.key ? undefined : context.peek(check.keyAtBaseline);
  const before = known ?? context.ask(trialOn(context, check, context.baseline, files));
  const lost = hasRun(before)
    ? unexplained.filter((test) => passing(before).includes(titleOf(test)) && !passing(now).includes(titleOf(test)))
    : [];
  return lost.length > 0 ? [{ check, how: 'skipped', titles: lost.map(titleOf), line: lost[0]!.line ?? 1 }] : [];
}
