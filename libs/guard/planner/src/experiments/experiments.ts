// Plans the experiments on a change: which suites can take part, and the run that tries one.
import { isOnly, objectivesOf } from '@oguard/contract';
import { EXPERIMENT_FILE, trialLineOf } from '@oguard/javascript';
import type { Experiment, Key, PlannedCheck, RunRequest } from '@oguard/model';
import { byText, digest, getOrInsert, groupBy, unique } from '@oguard/util';
import type { PlanInput } from '../input.ts';
import type { ChangeText, Plan } from '../plan.ts';
import { proofBudgetMs } from './budget.ts';
import { probeChange, type ProbedChange } from './probe-change.ts';
import { replayOfChange, replayOfEdit, type PlannedReplay } from './replays.ts';

/** The test files of one command that can see a probed file, the nearest first. */
export interface ExperimentSuite {
  checks: PlannedCheck[];
  /** The probed files that they can see. */
  covers: ReadonlySet<string>;
}

export interface ExperimentPlan extends ProbedChange {
  budgetMs: number;
  /** In the order in which they are to be tried. */
  suites: ExperimentSuite[];
  /** By path: why a probed file may be run by a test that cannot take part. */
  hidden: ReadonlyMap<string, string>;
  /** The probed files whose project has a suite that could take part, had it a test for them. */
  testable: ReadonlySet<string>;
  /** Set where two versions of some functions are to be compared. */
  replay?: PlannedReplay | undefined;
  /** The experiments that break nothing, and only compare one file with another text of it. */
  against(this: void, path: string, before: string): ExperimentPlan;
  request(this: void, suite: ExperimentSuite, experiment: Experiment, budgetMs: number, withIgnoredFiles?: Key): RunRequest;
}

/** `deadline` is when the check stops waiting for its runs. */
type TimedInput = PlanInput & { deadline: number };

const MOST_TEST_FILES = 300;
const TYPE_TEST = /[.-](test|spec)-d\./;

/** Undefined where there is nothing to do: in fast mode, or with no budget and no test that is offered as proof. */
export function planExperiments(input: TimedInput, plan: Plan & ChangeText): ExperimentPlan | undefined {
  const { mode, contract } = input;
  const budgetMs = proofBudgetMs(input.policy.provisions);
  const offersProof =
    contract.acceptance.length > 0 || objectivesOf(contract).some(({ kind }) => /^(feature|bugfix)$/.test(kind));
  if (mode !== 'final' || (budgetMs === 0 && !offersProof)) return undefined;

  const replay = budgetMs > 0 && isOnly(contract, 'refactor') ? replayOfChange(plan) : undefined;
  return planFor(input, plan, { ...probeChange(plan, replay?.recorders), replay }, budgetMs);
}

type Prepared = ProbedChange & Pick<ExperimentPlan, 'replay'>;

function planFor(input: TimedInput, plan: Plan & ChangeText, probed: Prepared, budgetMs: number): ExperimentPlan {
  const { analysis } = input;
  const paths = new Set([...probed.files.map(({ path }) => path), ...(probed.replay?.paths ?? [])]);
  const mainCommands = analysis.model.projects.flatMap(({ commands }) => commands).filter(({ kind }) => kind === 'test');
  const canTakePart = ({ command, suite, files, obstacle }: PlannedCheck): boolean =>
    files.length === 1 &&
    !obstacle &&
    !command.requires &&
    !command.noBaseline &&
    mainCommands.some(({ id }) => id === command.id) &&
    suite !== undefined &&
    trialLineOf(suite, files) !== undefined;
  const tests = plan.candidates.filter(
    ({ command, covers, files }) =>
      command.kind === 'test' && !TYPE_TEST.test(files[0] ?? '') && covers.some((path) => paths.has(path)),
  );
  const changed = new Map(plan.diff.work.map((change) => [change.path, change]));
  const isChanged = ({ files }: PlannedCheck): boolean => changed.get(files[0]!)?.cosmetic === false;
  const nearestFirst = tests
    .filter(canTakePart)
    .toSorted((a, b) => Number(isChanged(b)) - Number(isChanged(a)) || distanceOf(a) - distanceOf(b) || byText(a.id, b.id));

  const suites = [...groupBy(nearestFirst, ({ command }) => command.id).values()].map((all): ExperimentSuite => {
    const checks = all.slice(0, MOST_TEST_FILES);
    return {
      checks,
      covers: new Set(checks.flatMap(({ covers }) => covers.filter((path) => paths.has(path)))),
    };
  });
  const takingPart = new Set(suites.flatMap(({ checks }) => checks));
  const hidden = new Map([
    ...plan.postponed
      .filter(({ kind }) => kind === 'test')
      .flatMap(({ id }) => [...paths].map((path) => [path, `${id} runs only in CI`] as const)),
    ...plan.sideSuites.flatMap(({ name, reaches }) => reaches.map((path) => [path, `${name} may run them`] as const)),
    ...tests
      .filter((check) => !takingPart.has(check))
      .flatMap(({ command, covers }) => covers.map((path) => [path, `${command.id} cannot say which lines it runs`] as const)),
  ]);
  const tested = new Set(mainCommands.filter(({ tool }) => tool !== 'other').map(({ project }) => project));
  const testable = new Set([...paths].filter((path) => tested.has(changed.get(path)!.project)));
  const requests = new Map<string, RunRequest>();
  const others = new Map<string, ExperimentPlan>();
  return {
    ...probed,
    budgetMs,
    suites,
    hidden,
    testable,
    against: (path, before) =>
      getOrInsert(others, digest(path, before), () =>
        planFor(input, plan, { files: [], unprobed: [], replay: replayOfEdit(plan, path, before) }, budgetMs),
      ),
    request: (suite, experiment, leftMs, withIgnoredFiles) =>
      getOrInsert(requests, digest(suite.checks[0]!.id, experiment, withIgnoredFiles), () =>
        requestFor(input, probed, suite, experiment, { budgetMs, leftMs }, withIgnoredFiles),
      ),
  };
}

/** Through a barrel every test is as near as any other, so one that is named after a changed file goes first. */
function distanceOf({ files, covers, distance }: PlannedCheck): number {
  const stem = (path: string): string =>
    path
      .replace(/\/index\.\w+$/, '')
      .replace(/^.*\/|\..*$/g, '')
      .toLowerCase();
  return covers.some((path) => path !== files[0] && stem(path) === stem(files[0]!)) ? -1 : distance;
}

/** Its key holds the whole budget, and not what is left of it, so a second check takes the first one's result. */
function requestFor(
  { repository, change, analysis, deadline }: TimedInput,
  probed: Prepared,
  { checks }: ExperimentSuite,
  experiment: Experiment,
  { budgetMs, leftMs }: { budgetMs: number; leftMs: number },
  withIgnoredFiles: Key | undefined,
): RunRequest {
  const first = checks[0]!;
  const texts = new Map([...(probed.replay?.recorded ?? []), ...probed.files.map(({ path, text }) => [path, text] as const)]);
  const tree = repository.trees.rewritten(change.subject.id, [...texts, [EXPERIMENT_FILE, JSON.stringify(experiment)]]);
  const content = analysis.changes
    .filter(({ role }) => role !== 'prose' && role !== 'guard')
    .map(({ path }) => [path, change.subject.files.get(path)]);
  const wholeKey = digest(
    'experiment',
    checks.map((check) => check.key),
    change.baseline.tree,
    content,
    experiment,
    budgetMs,
    withIgnoredFiles,
  );
  // The runs that a verdict needs may come after it, so it leaves them half of the time. A check with more time tries again.
  const sparedMs = Math.max(0, Math.round((deadline - Date.now()) / 2));
  const isHurried = sparedMs < leftMs && !repository.store.results.get(wholeKey);
  const key = isHurried ? digest(wholeKey, 'hurried') : wholeKey;
  const trialLine = trialLineOf(first.suite!, experiment.files)!;
  const check: PlannedCheck = {
    ...first,
    id: `lines:${first.command.id}`,
    command: { ...first.command, experiment: { trialLine, budgetMs: isHurried ? sparedMs : leftMs } },
    files: [],
    key,
    builds: [...new Map(checks.flatMap(({ builds }) => builds).map((build) => [build.command.id, build])).values()],
    footprint: { ...first.footprint, ignored: unique(checks.flatMap(({ footprint }) => footprint.ignored)) },
    needsRecord: false,
  };
  return {
    check,
    key,
    files: [],
    tree,
    withIgnoredFiles,
    hasTodaysCode: true,
    optional: Object.keys(experiment.offered).length === 0,
  };
}
