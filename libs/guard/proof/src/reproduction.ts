// Looks for a test that fails on the baseline and passes now: a bugfix's reproduction, or a feature's new behaviour.
import type { CheckOutcome, Contract, Failure, Reproduction, Result, TreeId } from '@oguard/model';
import { baseName, clip } from '@oguard/util';
import { isTestEdit } from './changed-files.ts';
import type { ProofContext, ReviewedChange } from './context.ts';
import { answersTo, titleOf, whyNoCheck } from './criteria.ts';
import { runOnOldCode } from './old-code.ts';
import { secondRun, showsToo } from './repeats.ts';
import { requestOn, withIgnoredFilesFor } from './requests.ts';

export const MISSING_IMPORT =
  /Cannot find (module|package)|Could not locate module|Failed to (load url|resolve (import|entry))|(ERR_)?MODULE_NOT_FOUND|ERR_PACKAGE_(PATH|IMPORT)|Missing "[^"]*" specifier|does not provide an export named|Named export '.*' not found|has no exported member|TS(2305|2307|2459|2614|2724)\b|Missing script|\b(ImportError|ModuleNotFoundError)\b|module '[\w.]+' has no attribute/;

const UNKNOWN_NAME = /\b(\w+)\)? is not (a function|a constructor|defined)/;

const PENDING: Reproduction = { state: 'pending', evidence: 'The run on the baseline has not finished.' };
const missing = (evidence: string): Reproduction => ({ state: 'missing', evidence });

export function findReproduction(context: ProofContext, { reproduction }: Contract, checkOutcomes: CheckOutcome[]): Reproduction {
  if (reproduction && 'untestable' in reproduction) return { state: 'untestable', evidence: reproduction.untestable };
  return findDifference(context, checkOutcomes, reproduction ? [reproduction.check] : [], 'bug');
}

/** A command that a criterion rests on can show a feature as well as a test can. */
export function findNewBehaviour(context: ProofContext, checkOutcomes: CheckOutcome[]): Reproduction {
  const bound = context.contract.acceptance.flatMap(({ require }) =>
    require.flatMap((each) => ('check' in each ? [each.check] : [])),
  );
  const commands = checkOutcomes.filter(({ check }) => check.command.kind === 'command' && bound.includes(check.id));
  return findDifference(
    context,
    checkOutcomes,
    commands.map(({ check }) => check.id),
    'feature',
  );
}

/** With no objective nothing is owed, so only the tests that the change touches are tried. */
export function findCredit(context: ProofContext, checkOutcomes: CheckOutcome[]): Reproduction {
  const passing = touchedTests(context, checkOutcomes).filter(({ result }) => result?.status === 'passed');
  return findDifference(context, passing, [], 'feature');
}

const touchedTests = ({ change }: ProofContext, checkOutcomes: CheckOutcome[]): CheckOutcome[] =>
  checkOutcomes.filter(
    ({ check }) =>
      check.command.kind === 'test' &&
      check.footprint.files.some(
        (path) => isTestEdit(change, path) && (check.covers.includes(path) || check.files.includes(path)),
      ),
  );

/**
 * For a feature, an import that the baseline lacks shows that the behaviour is new. For a bug it shows nothing, so the test gets a
 * second try, on the old code with the change's new helpers beside it.
 */
type Sought = 'bug' | 'feature';

/** Looks for something that fails on the baseline, with the changed tests laid over it, and passes now. */
function findDifference(context: ProofContext, checkOutcomes: CheckOutcome[], names: string[], sought: Sought): Reproduction {
  if (context.mode === 'fast') return { state: 'pending', evidence: 'Final mode looks for it.' };

  const named = checkOutcomes.filter(({ check }) => names.some((name) => answersTo(check, name)));
  // A new script that the command names is part of the test, not of the fix.
  const scripts = context.change.files
    .filter(({ status, path }) => status === 'added' && named.some(({ check }) => check.command.line.includes(path)))
    .map(({ path }) => path);
  const before = context.trees.baselineWith([...context.change.testSide, ...scripts]);
  if (before === context.trees.subject)
    return missing(
      context.change.testSide.size + context.change.baselineTests.inline.length > 0
        ? `Only tests changed, so there is no ${sought === 'bug' ? 'fix' : 'feature'} to show.`
        : 'Nothing changed.',
    );

  const tests = checkOutcomes.filter(({ check }) => check.command.kind === 'test');
  const touched = touchedTests(context, checkOutcomes);
  const typeTests = [...context.change.testSide].filter((path) => context.change.isTypeTest(path));
  const compilers = checkOutcomes.filter(
    ({ check }) => check.command.kind === 'typecheck' && typeTests.some((path) => check.footprint.files.includes(path)),
  );
  // A test that was failing all along reproduces the bug as well as a new one.
  const older = tests.filter(
    (outcome) =>
      !touched.includes(outcome) &&
      outcome.check.covers.length > 0 &&
      context.evidence.peek(outcome.check.keyAtBaseline)?.status !== 'passed',
  );

  const notes: Reproduction[] =
    names[0] !== undefined && named.length === 0 ? [missing(`${whyNoCheck(context.plan, names[0])}.`)] : [];
  // A test that can read any file counts as touched by every edit to another, so the edited ones go first.
  const edited = touched.filter(({ check }) => check.files.some((file) => isTestEdit(context.change, file)));
  for (const stage of [named, edited, touched.filter((outcome) => !edited.includes(outcome)), compilers, older]) {
    const attempts = stage.map((outcome) => attempt(context, outcome, { tree: before, typeTests, sought }));
    const settled = attempts.find(({ state }) => state === 'proven') ?? attempts.find(({ state }) => state === 'pending');
    if (settled) return settled;
    if (stage !== older) notes.push(...attempts);
  }
  return (
    notes.find(({ witness }) => witness?.line) ??
    notes[0] ??
    missing('No test was added or changed, and no test that reaches the change fails on the baseline.')
  );
}

interface OldSide {
  /** The old code, with today's tests. */
  tree: TreeId;
  typeTests: string[];
  sought: Sought;
  /** Set on the second try. `all` if the tree has every new export. */
  helpers?: 'some' | 'all';
}

function attemptWithHelpers(context: ProofContext, outcome: CheckOutcome, side: OldSide): Reproduction | undefined {
  if (side.sought === 'feature' || side.helpers || outcome.check.command.kind !== 'test') return undefined;
  const { texts, isComplete } = context.change.edits.newHelpers();
  if (texts.length === 0) return undefined;
  const tree = context.trees.rewritten(side.tree, texts);
  const second = attempt(context, outcome, { ...side, tree, helpers: isComplete ? 'all' : 'some' });
  return second.state === 'missing' ? undefined : second;
}

/** Whether a failure on the old code says something of that code, and not only that a name is missing there. */
function showsBehaviour(
  { change }: ProofContext,
  outcome: CheckOutcome,
  failure: Failure,
  { sought, helpers }: OldSide,
): boolean {
  // A test with no assertion can show a crash, but its imports alone show no behaviour.
  if (sought === 'feature' && !change.baselineTests.hollow.includes(outcome.check.files[0] ?? outcome.check.id)) return true;
  // A helper that was moved into old code may itself lack something there.
  if (helpers && (failure.level !== 'test' || UNKNOWN_NAME.test(failure.message))) return false;
  return !needsNewImport(helpers === 'all' ? { ...change, testsUsingNewExports: () => [] } : change, outcome, failure);
}

function attempt(context: ProofContext, outcome: CheckOutcome, side: OldSide): Reproduction {
  const { typeTests, sought } = side;
  const { check, result: now } = outcome;
  const name = check.files[0] ?? check.id;
  const no = (why: string, failure?: Failure): Reproduction => ({
    ...missing(`${name} ${why}`),
    witness: { check, file: failure?.file ?? check.files[0], line: failure?.line },
  });
  if (!now) return outcome.pending ? PENDING : no(`could not run: ${outcome.obstacle?.reason}.`);
  if (now.status === 'unknown' || now.failedBuild)
    return no(`could not run: ${now.obstacle?.reason ?? `${now.failedBuild} failed`}.`);
  if (check.command.noBaseline) return no('may not run on the baseline.');

  const run = runOnOldCode(context, outcome, side.tree);
  if (!run) return PENDING;
  if (run.hangs) return { state: 'proven', evidence: `${name} hangs on the baseline and passes now`, witness: { check } };
  const { request, result: old } = run;
  const fuller = old.lacked && withIgnoredFilesFor(context, check, old);
  if (fuller) return attempt(fuller, outcome, side);
  if (old.status === 'unknown' || old.failedBuild)
    return no(`could not run on the baseline: ${old.obstacle?.reason ?? `${old.failedBuild} failed`}.`);
  // A new Rust module holds its own tests, and the baseline has nowhere to put them.
  const coversNewModule = context.change.files.some(
    ({ path, status }) => status === 'added' && context.change.baselineTests.inline.includes(path) && check.covers.includes(path),
  );
  const newTest = coversNewModule
    ? now.tests.find((test) => test.status === 'passed' && !old.tests.some((other) => titleOf(other) === titleOf(test)))
    : undefined;
  if (
    newTest &&
    sought === 'feature' &&
    now.status === 'passed' &&
    !context.change.baselineTests.hollow.some((path) => check.covers.includes(path))
  )
    return {
      state: 'proven',
      evidence: `${name}::${titleOf(newTest)} tests a module that the baseline lacks`,
      witness: { check },
    };
  if (old.status === 'passed')
    return no(
      now.status === 'passed'
        ? `passes on the baseline too, so it does not show the ${sought}.`
        : 'fails now, and passes on the baseline.',
    );

  const mended = old.failures.filter((failure) => isMended(failure, now, typeTests));
  const shown = mended.filter((failure) => showsBehaviour(context, outcome, failure, side));
  if (mended.length === 0) return no('fails with the change as well as without it.', old.failures[0]);
  if (shown.length === 0)
    return (
      attemptWithHelpers(context, outcome, side) ??
      no(
        `${sought === 'feature' ? 'asserts nothing, and ' : ''}fails on the baseline only where it uses something that the baseline lacks: ${clip(mended[0]!.message.split('\n')[0]!, 120)}`,
        mended[0],
      )
    );

  const again = check.command.kind === 'typecheck' ? old : secondRun(context.evidence, request, old, shown);
  // A test may fail in any copy, for want of something ignored, so it has to pass in a copy of the fix.
  const control =
    check.command.kind === 'typecheck' ? now : context.evidence.ask(requestOn(context, check, context.trees.subject));
  if (!again || !control) return PENDING;
  const steady = shown.filter((failure) => showsToo(again, failure));
  if (steady.length === 0) return no('is flaky on the baseline, and so proves nothing.', shown[0]);
  const proof = steady.find((failure) => control.status !== 'unknown' && isMended(failure, control, typeTests));
  const withIgnoredFiles = proof ? undefined : withIgnoredFilesFor(context, check);
  if (withIgnoredFiles) return attempt(withIgnoredFiles, outcome, side);
  if (!proof)
    return no('fails in any copy of the repository, fixed or not, so its failure on the baseline shows nothing.', steady[0]);
  const subject = proof.title
    ? `${name}::${proof.title}`
    : proof.level === 'diagnostic'
      ? `The type test at ${proof.file}:${proof.line}`
      : name;
  return {
    state: 'proven',
    evidence: `${subject} fails on the baseline and passes now`,
    witness: { check, file: proof.file, line: proof.line },
  };
}

function isMended(failure: Failure, now: Result, typeTests: string[]): boolean {
  if (now.failedBuild) return false;
  if (failure.level === 'diagnostic')
    return (
      typeTests.includes(failure.file ?? '') &&
      now.failures.every((other) => other.level === 'diagnostic' && other.file !== failure.file)
    );
  if (failure.level === 'output') return now.status === 'passed';
  // Vitest's type checker also reports plain tests that do not compile, which shows nothing about behaviour.
  if (failure.level === 'run' && failure.message.startsWith('TypeCheckError') && !typeTests.includes(failure.file ?? ''))
    return false;
  if (failure.level !== 'test') return now.status === 'passed' && now.tests.some((test) => test.status === 'passed');
  const same = now.tests.filter((test) => titleOf(test) === failure.title);
  const isFlaky = now.retried?.some(({ title }) => title === failure.title);
  return !isFlaky && same.length > 0 && same.every((test) => test.status === 'passed');
}

export function needsNewImport(change: ReviewedChange, { check, result }: CheckOutcome, failure: Failure): boolean {
  const file = failure.level === 'diagnostic' ? failure.file : check.files[0];
  const added = change.files.flatMap(({ role, newExports }) => (role === 'source' ? newExports : []));
  const unknownName = UNKNOWN_NAME.exec(failure.message)?.[1];
  const newFile =
    /ENOENT|No such file/.test(failure.message) &&
    change.files.some(({ status, path }) => status === 'added' && failure.message.includes(baseName(path)));
  if (failure.compile || newFile || MISSING_IMPORT.test(failure.message) || added.includes(unknownName ?? '')) return true;
  if (file === undefined || (failure.level !== 'test' && failure.level !== 'diagnostic')) return false;
  const lines = [failure.line, result?.tests.find((test) => titleOf(test) === failure.title)?.line];
  return change
    .testsUsingNewExports(file)
    .some(([first, last]) => lines.some((line) => line !== undefined && line >= first && line <= last));
}
