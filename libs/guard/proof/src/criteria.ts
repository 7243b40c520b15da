// Judges each acceptance criterion by the tests and checks that are bound to it.
import { causeOf, reportsEachTest } from '@oguard/common';
import {
  API_DIFF,
  type CheckOutcome,
  type Criterion,
  type CriterionOutcome,
  type CriterionState,
  type Failure,
  type PlannedCheck,
  type Result,
  type TestCase,
  type Witness,
} from '@oguard/model';
import { parseTestRef, testsMatching, testsTitled } from '@oguard/planner';
import { clip, counted, groupBy, memoize } from '@oguard/util';
import { boundariesAmong } from './boundaries.ts';
import { baselinePathOf, isTestEdit } from './changed-files.ts';
import type { ProofContext, ReviewPlan } from './context.ts';
import { leftToOtherSuite, ownedBy, titledInOtherSuite } from './other-suites.ts';
import { oldTestsRequest, withIgnoredFilesFor } from './requests.ts';

type Judgement = Omit<CriterionOutcome, 'criterion'>;

const WORST_FIRST: CriterionState[] = ['violated', 'unknown', 'proven'];
const unknown = (evidence: string, witness?: Witness): Judgement => ({ state: 'unknown', evidence, witness });
export const titleOf = (test: TestCase): string => test.path.join(' > ');

export const answersTo = (check: PlannedCheck, name: string): boolean =>
  [check.id, check.command.id, check.command.kind].includes(name);

/** Tells the failures of a result that are those of a test or command which a criterion rests on. */
export function boundIn(context: ProofContext, check: PlannedCheck, result: Result): (failure: Failure) => boolean {
  const criteria = context.contract.acceptance.filter(({ notApplicable }) => !notApplicable && !result.failedBuild);
  const required = criteria.flatMap(({ require }) => require);
  if (required.some((requirement) => 'check' in requirement && answersTo(check, requirement.check))) return () => true;
  const refs = required.flatMap((requirement) =>
    'test' in requirement && context.plan.referenced.get(requirement.test)?.includes(check.files[0] ?? '')
      ? [parseTestRef(requirement.test)]
      : [],
  );
  const tests = [
    ...refs.flatMap((ref) => testsMatching(ref, result.tests)),
    ...criteria.flatMap(({ statement }) => testsTitled(result.tests, statement)),
  ];
  const titles = new Set<string | undefined>(tests.map(titleOf));
  return ({ level, title }) => (level === 'test' ? titles.has(title) : refs.some((ref) => 'file' in ref));
}

export function judgeCriterion(context: ProofContext, criterion: Criterion, checkOutcomes: CheckOutcome[]): CriterionOutcome {
  if (criterion.notApplicable) return { criterion, state: 'not_applicable', evidence: criterion.notApplicable.reason };
  const tests = checkOutcomes.filter(({ check: { command } }) => command.kind === 'test' || command.junit);
  const titled = tests.flatMap((outcome) => [
    ...judgeTests(context, outcome, outcome.result ? testsTitled(outcome.result.tests, criterion.statement) : []),
    ...judgePrintedTitles(context, outcome, criterion),
  ]);
  const required = criterion.require.flatMap((requirement) =>
    'test' in requirement
      ? judgeReference(context, requirement.test, tests)
      : [
          ...judgeNamed(context, requirement.check, checkOutcomes),
          ...(titled.length === 0 && isMainSuite(requirement.check, tests) ? leftToOtherSuite(context, criterion) : []),
        ],
  );
  const all = [...required, ...titled];
  if (all.length === 0) return { criterion, ...(titledInOtherSuite(context.plan.sideSuites, criterion) ?? unbound(tests)) };
  const [worst] = all.toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
  const more = worst!.state === 'proven' && all.length > 1 ? ` (and ${counted(all.length - 1, 'other')})` : '';
  return { criterion, ...worst!, evidence: worst!.evidence + more };
}

export const isMainSuite = (name: string, tests: CheckOutcome[]): boolean =>
  name === 'test' || tests.some(({ check }) => check.command.id === name);

const printedTests = memoize(({ passedTitles = [] }: Result) =>
  passedTitles.map((title): TestCase => ({ path: [title], status: 'passed' })),
);

/** For a runner that gives no result for each test. An old test that was edited may pass only because of that. */
function judgePrintedTitles({ change }: ProofContext, outcome: CheckOutcome, { statement }: Criterion): Judgement[] {
  const { check, result } = outcome;
  if (result?.status !== 'passed' || failsAsWhole(outcome)) return [];
  return testsTitled(printedTests(result), statement)
    .map(titleOf)
    .filter((title) => !isEditedTest(change, title))
    .map((title) => ({ state: 'proven', evidence: `${check.id}::${title} passes`, witness: { check } }));
}

const isEditedTest = ({ baselineTests: { written, moved } }: ProofContext['change'], title: string): boolean =>
  written.some(
    ({ file, path }) => path.at(-1) === title && moved.some((old) => old.file === file && old.title === path.join(' > ')),
  );

function unbound(tests: CheckOutcome[]): Judgement {
  const unseen = tests.find(whyUnseen);
  if (unseen) return { ...unknown(`No evidence yet. ${whyUnseen(unseen)}`), lacks: 'result', awaits: unseen.check };
  const unread = tests.length > 0 && tests.every(({ check }) => !reportsEachTest(check.command));
  return unread
    ? {
        ...unknown("No evidence is bound to it, and this runner's output shows no passing test with that title."),
        lacks: 'runner',
      }
    : unknown('No evidence is bound to it, and no test that ran has its statement as a title.');
}

function judgeReference(context: ProofContext, text: string, tests: CheckOutcome[]): Judgement[] {
  const ref = parseTestRef(text);
  const files = context.plan.referenced.get(text) ?? [];
  // Tests that are compiled first are reported under other paths, and so are known by title alone.
  const runsWhole = ({ check }: CheckOutcome): boolean =>
    check.files.length === 0 &&
    reportsEachTest(check.command) &&
    ('file' in ref
      ? (ref.title !== undefined || check.command.junit !== undefined) && check.footprint.files.includes(ref.file)
      : check.command.junit !== undefined);
  // A JUnit report may not say which file holds a test. A title then has to do.
  const isInFile = ({ file }: TestCase, { command }: PlannedCheck): boolean =>
    !command.junit || !('file' in ref) || (file === undefined ? ref.title !== undefined : file === ref.file);
  const checkOutcomes = tests.filter((outcome) => files.includes(outcome.check.files[0] ?? '') || runsWhole(outcome));
  if (checkOutcomes.length === 0) {
    const later = files.find((file) => context.plan.postponed.has(`test:${file}`));
    if (later) return [{ ...unknown(`${whyNoCheck(context.plan, `test:${later}`)}.`), lacks: 'result' }];
    const suite = context.plan.sideSuites.find((each) => files.some((file) => each.tests.includes(file)));
    if (suite) return [ownedBy(suite, `Only ${suite.name} runs ${files[0]}, and it gives no result for each test.`)];
    const whole = tests.some(({ check }) => check.files.length === 0);
    if (files.length > 0 && !whole && !context.plan.postponed.has('test'))
      return [{ ...unknown(`No test script runs ${files[0]}.`), lacks: 'script' }];
    return [
      files.length === 0 && !whole
        ? unknown(`No test file matches ${text}.`)
        : { ...unknown(`No runner with a result for each test runs ${files[0] ?? text}.`), lacks: 'runner' },
    ];
  }
  const judgements = checkOutcomes.flatMap((outcome) => {
    const { check, result, introduced } = outcome;
    const broken = introduced.find((failure) => failure.level === 'load');
    if (broken && 'file' in ref && !result?.failedBuild) return [violated(check, broken)];
    const unloaded = broken ?? outcome.inherited.find((failure) => failure.level === 'load');
    const unseen = whyUnseen(outcome) ?? (unloaded && `${check.files[0]} does not load: ${clip(unloaded.message, 120)}`);
    return unseen
      ? [{ ...unknown(unseen, { check }), lacks: 'result' as const }]
      : judgeTests(
          context,
          outcome,
          testsMatching(ref, result!.tests).filter((test) => isInFile(test, check)),
        );
  });
  return judgements.length > 0 ? judgements : [unknown(`No test matches ${text}.`, { check: checkOutcomes[0]!.check })];
}

function whyUnseen({ check, result, obstacle }: CheckOutcome): string | undefined {
  if (obstacle) return `${obstacle.reason}.`;
  if (!result) return `${check.id} has not finished.`;
  return result.failedBuild && `${result.failedBuild} failed, so ${check.id} did not run.`;
}

const violated = (check: PlannedCheck, failure: Failure): Judgement => ({
  state: 'violated',
  evidence: `${failure.title ?? check.id} fails: ${clip(failure.message.split('\n')[0]!, 200)}`,
  witness: { check, file: failure.file, line: failure.line },
});

const byTitle = memoize((failures: Failure[]) =>
  groupBy(
    failures.filter(({ title }) => title !== undefined),
    ({ title }) => title!,
  ),
);

const failsAsWhole = memoize(({ introduced, suspected, flaky }: CheckOutcome) =>
  [...introduced, ...suspected, ...flaky].some(({ level }) => level !== 'test'),
);

function judgeTests(context: ProofContext, outcome: CheckOutcome, tests: TestCase[]): Judgement[] {
  const { check } = outcome;
  return tests.map((test) => {
    const name = `${check.files[0] ?? test.file ?? check.id}::${titleOf(test)}`;
    const witness = { check, file: check.files[0] ?? test.file, line: test.line };
    const among = (failures: Failure[]): Failure | undefined => byTitle(failures).get(titleOf(test))?.[0];
    const failure = among(outcome.introduced);
    if (failure) return violated(check, failure);
    if (among(outcome.flaky)) return unknown(`${name} is flaky, and so proves nothing.`, witness);
    const old = among(outcome.inherited);
    if (old) return unknown(`${name} fails on the baseline too: ${causeOf(old)}`, witness);
    const unchecked = test.status === 'skipped' && outcome.result?.unchecked;
    if (unchecked) return { ...unknown(`${name} did not run. ${unchecked.reason}.`, witness), lacks: 'result' };
    if (test.status !== 'passed')
      return unknown(test.status === 'skipped' ? `${name} is skipped.` : `${name} failed once, and is being run again.`, witness);
    if (failsAsWhole(outcome)) return unknown(`${name} passed in a run that failed as a whole.`, witness);
    const edited = passesOnlyByEdit(context, outcome, test);
    return edited ? unknown(`${name} ${edited}`, witness) : { state: 'proven', evidence: `${name} passes`, witness };
  });
}

/** Puts the whole test side back as it was, and runs that against the new code. */
function passesOnlyByEdit(context: ProofContext, outcome: CheckOutcome, test: TestCase): string | undefined {
  const { check, result: now } = outcome;
  const [file] = check.files;
  if (check.command.junit && isEditedTest(context.change, test.path.at(-1)!))
    return 'was edited, and may pass only because of that. Prove the criterion with a new test.';
  const old = file === undefined ? undefined : baselinePathOf(context.change, file);
  const edited = context.change.files.some(
    ({ path, status, cosmetic }) =>
      status !== 'added' && !cosmetic && isTestEdit(context.change, path) && check.footprint.files.includes(path),
  );
  if (old === undefined || !context.change.baselineHas(old) || !edited || check.command.noBaseline) return undefined;
  const result = context.evidence.ask(oldTestsRequest(context, check, [old]));
  if (!result) return 'passes, and is being compared with its version in the baseline.';
  if (result.status === 'unknown' || result.failedBuild)
    return `was edited, and its old version could not be run: ${result.obstacle?.reason ?? `${result.failedBuild} failed`}.`;
  // A refactor has no reason to replace a test, so there a new title may stand for any old one that went.
  const titles = (tests: TestCase[]): (string | undefined)[] => tests.map(titleOf);
  const retitled = (title: string | undefined): boolean =>
    context.contract.kind === 'refactor' &&
    title !== undefined &&
    !titles(now!.tests).includes(title) &&
    !titles(result.tests).includes(titleOf(test));
  const earlier = context.change.baselineTests.moved
    .filter((each) => each.file === file && each.title === titleOf(test))
    .map(({ was }) => was);
  const fails = result.failures.some(({ title }) => [titleOf(test), ...earlier].includes(title!) || retitled(title));
  const verdict = fails
    ? 'passes only because it was edited: its version in the baseline fails on this code. Prove the criterion with a new test.'
    : undefined;
  // It may fail, or its file may not load, only for want of what a plain copy lacks.
  const withIgnoredFiles =
    (fails || result.failures.some(({ level }) => level !== 'test')) && withIgnoredFilesFor(context, check);
  return withIgnoredFiles ? passesOnlyByEdit(withIgnoredFiles, outcome, test) : verdict;
}

export function whyNoCheck(plan: ReviewPlan, name: string): string {
  const when = plan.postponed.get(name);
  if (when) return `${name.replace(/^metric:/, '')} runs only in ${when === 'ci' ? 'CI' : 'final mode'}`;
  return /^(test|typecheck|lint)(:|$)/.test(name)
    ? `No ${name} check is affected by this change`
    : `The check ${name} is not defined`;
}

function judgeCompatibility(context: ProofContext, checkOutcomes: CheckOutcome[]): Judgement {
  const { changes, unknowns, unseen } = boundariesAmong(context.plan, checkOutcomes);
  const [broken, suspected] = ['breaking', 'suspected'].map((effect) => changes.find((change) => change.effect === effect));
  if (broken) return { state: 'violated', evidence: broken.message };
  const doubt = unseen ? `${API_DIFF} has no result.` : (unknowns[0]?.reason ?? suspected?.message);
  return doubt ? { ...unknown(doubt), lacks: 'result' } : { state: 'proven', evidence: 'No public contract breaks' };
}

function judgeNamed(context: ProofContext, name: string, checkOutcomes: CheckOutcome[]): Judgement[] {
  if (name === API_DIFF) return [judgeCompatibility(context, checkOutcomes)];
  const named = checkOutcomes.filter(({ check }) => answersTo(check, name));
  if (named.length === 0) return [unknown(`${whyNoCheck(context.plan, name)}.`)];
  const ranNothing = named.every(
    ({ check, result }) =>
      check.command.kind === 'test' &&
      reportsEachTest(check.command) &&
      result?.status === 'passed' &&
      !result.tests.some((test) => test.status === 'passed'),
  );
  if (ranNothing) return [unknown(`${name} ran no test.`)];
  return named.map((outcome) => {
    const { check, introduced, result } = outcome;
    const unseen = whyUnseen(outcome);
    if (unseen) return { ...unknown(unseen, { check }), lacks: 'result' };
    // A command's failure is its own evidence, whatever the baseline does.
    const failure = introduced[0] ?? (check.command.kind === 'test' ? undefined : result!.failures[0]);
    if (failure) return violated(check, failure);
    if (result!.unchecked) return { ...unknown(`${result!.unchecked.reason}.`, { check }), lacks: 'result' };
    const [old] = outcome.inherited;
    if (old) return unknown(`${check.id} fails on the baseline too: ${causeOf(old)}`, { check });
    const doubted = judgeTests(
      context,
      outcome,
      result!.tests.filter((test) => test.status === 'passed'),
    ).find(({ state }) => state !== 'proven');
    if (doubted) return doubted;
    return result!.status === 'passed'
      ? { state: 'proven', evidence: `${check.id} passes`, witness: { check } }
      : unknown(`${check.id} failed once, which proves nothing.`, { check });
  });
}
