// Asks for the experiments on a change once its tests have passed, and says what they show of each changed line.
import { replacementFor } from '@oguard/javascript';
import type {
  Break,
  CheckOutcome,
  ComparedFunction,
  Experiment,
  LineProof,
  LineResult,
  OfferedTest,
  ProbedFile,
  ProbedLine,
  Result,
  TextBreak,
} from '@oguard/model';
import type { ExperimentPlan, ExperimentSuite } from '@oguard/planner';
import { unique } from '@oguard/util';
import type { ProofContext } from '../context.ts';
import { isVague, triedFor, type Offer } from '../offers/offers.ts';
import { withIgnoredFilesFor } from '../requests.ts';
import { timeOf } from '../time-limits.ts';
import { comparedIn } from './comparisons.ts';
import { Reports } from './reports.ts';
import { namedAround, unrunIn } from './unrun.ts';

/** Undefined where lines are not measured, and while a test fails anew: the change is about to change again. */
export function proveLines(context: ProofContext, checkOutcomes: CheckOutcome[], offers: Offer[]): LineProof | undefined {
  const tests = checkOutcomes.filter(({ check }) => check.command.kind === 'test' && (context.plan.owns?.(check.id) ?? true));
  if (tests.some(({ introduced }) => introduced.length > 0)) return undefined;
  const plan = context.plan.experiments();
  if (!plan) return undefined;

  const reports = new Reports(plan);
  // Two runs of one test at once could meet on a port or a file.
  let isWaiting = tests.some(({ pending }) => pending);
  const awaited: string[] = [];
  for (const suite of plan.suites) {
    const offered = offeredOf(suite, offers, plan.budgetMs);
    isWaiting ||= !ask(context, plan, { suite, offered }, reports, tests);
    if (isWaiting) awaited.push(...Object.keys(offered));
  }

  const proof: LineProof = {
    files: [],
    unmeasured: [...plan.unprobed],
    unrun: [],
    offered: plan.suites.flatMap((suite) => offeredIn(context, plan, suite, reports)),
    awaited,
    compared: plan.replay && [...comparedIn(plan, plan.replay, reports, context.change), ...plan.unprobed.map(notCompared)],
    budgetLeftMs: reports.budgetLeftMs,
    durationMs: reports.durationMs,
  };
  // One shard runs the experiments, and the others know nothing of the lines.
  const isOfOtherShard = plan.suites.some(({ checks }) => context.plan.owns?.(`lines:${checks[0]!.command.id}`) === false);
  if (plan.budgetMs === 0 || isOfOtherShard) return { ...proof, files: undefined };
  for (const file of plan.files) {
    const { path } = file;
    const doubt = reports.doubtAbout(path);
    const lines = file.lines.map((line) => resultOf(file, line, reports)).filter(({ state }) => state !== 'not_run' || !doubt);
    proof.files!.push({ path, lines });
    if (lines.length < file.lines.length)
      proof.unmeasured.push({ path, lines: file.lines.length - lines.length, reason: doubt! });
    if (!doubt) proof.unrun.push(...unrunIn(file, plan, reports, context.change.read(path)));
  }
  return proof;
}

/** How the functions of a file compare with those in another text of it. It costs one more run of the nearest tests. */
export function compareVersions(
  context: ProofContext,
  tests: CheckOutcome[],
  path: string,
  before: string,
): ComparedFunction[] | 'pending' {
  const plan = context.plan.experiments()?.against(path, before);
  if (!plan?.replay) return [];
  const reports = new Reports(plan);
  if (!plan.suites.every((suite) => ask(context, plan, { suite, offered: {} }, reports, tests))) return 'pending';
  return comparedIn(plan, plan.replay, reports, context.change);
}

function notCompared({ path }: LineProof['unmeasured'][number]): ComparedFunction {
  const reason = 'only JavaScript and TypeScript modules are compared';
  return { path, name: path, line: 1, lastLine: 1, state: 'not_compared', inputs: 0, through: [], reason };
}

/** An offer of old tests alone can only draw a warning, so it is tried only where there is a budget. */
function offeredOf({ checks }: ExperimentSuite, offers: Offer[], budgetMs: number): Experiment['offered'] {
  const groups = offers.map(triedFor).filter(([first]) => first!.isWritten || budgetMs > 0);
  const entries = checks.flatMap(({ id, files }) => {
    const own = groups.map((tests) => tests.filter(({ outcome }) => outcome.check.id === id)).filter(({ length }) => length > 0);
    const vague = unique(own.flatMap((tests) => tests.filter(isVague).map(({ name }) => name)));
    return own.length > 0 ? [[files[0]!, { groups: own.map((tests) => tests.map(({ name }) => name)), vague }] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** False while the suite's experiment is still to come. */
function ask(
  context: ProofContext,
  plan: ExperimentPlan,
  { suite, offered }: { suite: ExperimentSuite; offered: Experiment['offered'] },
  reports: Reports,
  tests: CheckOutcome[],
): boolean {
  const experiment = reports.experimentFor(suite, offered);
  if (!experiment) return true;
  const own = tests.filter(({ check }) => suite.checks.some(({ id }) => id === check.id));
  if (own.some(({ obstacle, result }) => obstacle ?? result?.failedBuild)) {
    reports.troubles.set(suite, 'some of their tests have no result');
    return true;
  }
  const run = ({ withIgnoredFiles }: ProofContext): Result | undefined =>
    context.evidence.ask(plan.request(suite, experiment, reports.budgetFor(suite), withIgnoredFiles));
  let result = run(context);
  // Tests that pass in place may fail only for want of what a plain copy lacks.
  const failsInCopy = result?.experiment?.hasFailures && own.every(({ inherited }) => inherited.length === 0);
  const withIgnoredFiles = failsInCopy && withIgnoredFilesFor(context, suite.checks[0]!);
  if (withIgnoredFiles) result = run(withIgnoredFiles);

  reports.durationMs += result ? timeOf(result) : 0;
  if (result?.experiment) reports.bySuite.set(suite, result.experiment);
  else if (result)
    reports.troubles.set(suite, result.failedBuild ? `${result.failedBuild} fails with probes` : result.obstacle!.reason);
  return result !== undefined;
}

function asText(file: ProbedFile, { site: id, variant }: Break): TextBreak {
  const site = file.sites.find((each) => each.id === id)!;
  const { kind, line, span, original, owner } = site;
  return {
    path: file.path,
    kind,
    line,
    span,
    original,
    replacement: replacementFor(site, variant),
    variant,
    within: namedAround(file, owner)?.name,
  };
}

function resultOf(file: ProbedFile, line: ProbedLine, reports: Reports): LineResult {
  const tried = reports.breaksOn(line).toSorted((a, b) => Number(!a.noticedBy) - Number(!b.noticedBy));
  const distinct = tried.filter(
    (each, index) => tried.findIndex(({ site, variant }) => site === each.site && variant === each.variant) === index,
  );
  const isRun = line.blocks.some((id) => reports.isSeen(id));
  return {
    line: line.line,
    state: reports.isPinned(line) ? 'pinned' : isRun ? 'run' : 'not_run',
    tests: [...new Set(line.blocks.flatMap((id) => reports.testsRunning(id)))],
    testsByBlock: line.blocks.map((id) => reports.testsRunning(id)),
    breaks: distinct.map((each) => ({
      ...asText(file, each),
      outcome: each.noticedBy ? 'noticed' : reports.isUnnoticed(file.path, each) ? 'unnoticed' : 'no_evidence',
      noticedBy: each.noticedBy,
    })),
  };
}

const MOCKS_MODULE = /\b(mock|doMock|unstable_mockModule|mock\.module)\(/;

function offeredIn({ change }: ProofContext, { files }: ExperimentPlan, suite: ExperimentSuite, reports: Reports): OfferedTest[] {
  const report = reports.bySuite.get(suite);
  if (!report || report.offered.length === 0) return [];
  const textOf = (each: Break): TextBreak =>
    asText(
      files.find(({ sites }) => sites.some(({ id }) => id === each.site))!,
      each,
    );
  const ranElsewhere = Object.values(report.ran).some((tests) => tests.length === 0);
  return report.offered.map(({ ran, noticed, unnoticed, ...test }) => {
    const check = suite.checks.find((each) => each.files[0] === test.file)!;
    // Where no probe is hit at all, the tests may run where none can be, as in a browser.
    const isOutOfSight = Object.keys(report.ran).length === 0 && !MOCKS_MODULE.test(change.read(test.file));
    const isUnseen =
      ranElsewhere || isOutOfSight || files.some(({ path }) => check.covers.includes(path) && reports.mayRunUnprobed(path));
    const entered = files.flatMap(({ path, functions }) =>
      functions.filter(({ id }) => ran.includes(id)).map(({ name, line }) => ({ path, name, line })),
    );
    return {
      ...test,
      runsUnbroken: files.some(({ lines }) =>
        lines.some(({ sites, blocks }) => sites.length === 0 && blocks.some((id) => ran.includes(id))),
      ),
      enters: isUnseen && entered.length === 0 ? undefined : entered,
      noticed: noticed.map((each) => ({ ...textOf(each), by: each.by })),
      unnoticed: unnoticed.map(textOf),
    };
  });
}
