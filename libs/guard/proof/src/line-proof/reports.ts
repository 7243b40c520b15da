// The experiments on a change, read as one. Each suite is asked only for what the suites before it left open.
import type { Experiment, ExperimentReport, ProbedLine, TestName, TriedBreak } from '@oguard/model';
import type { ExperimentPlan, ExperimentSuite } from '@oguard/planner';

/** Once every line has run, no more suites than this are asked to notice what the others did not. */
const ENOUGH_SUITES = 3;
/** A suite with few lines must still start its runner. */
const SMALLEST_SHARE = 1 / 4;

export class Reports {
  readonly bySuite = new Map<ExperimentSuite, ExperimentReport>();
  /** Why a suite that was asked has no report. */
  readonly troubles = new Map<ExperimentSuite, string>();
  /** How long their processes ran. */
  durationMs = 0;

  constructor(private readonly plan: ExperimentPlan) {}

  get all(): ExperimentReport[] {
    return [...this.bySuite.values()];
  }

  get budgetLeftMs(): number {
    return Math.max(0, this.plan.budgetMs - this.all.reduce((sum, { spentMs }) => sum + spentMs, 0));
  }

  /** A suite leaves time for the changed lines that only later suites can see. */
  budgetFor(suite: ExperimentSuite): number {
    const { suites, files } = this.plan;
    const linesOf = (some: ExperimentSuite[]): number =>
      files.filter(({ path }) => some.some(({ covers }) => covers.has(path))).reduce((sum, { lines }) => sum + lines.length, 0);
    const [own, all] = [linesOf([suite]), linesOf(suites.slice(suites.indexOf(suite)))];
    return Math.round(this.budgetLeftMs * (own < all ? Math.max(SMALLEST_SHARE, own / all) : 1));
  }

  isSeen(id: number): boolean {
    return this.all.some(({ ran }) => id in ran);
  }

  testsRunning(id: number): TestName[] {
    return this.all.flatMap(({ ran, tests }) => ran[id]?.map((index) => tests[index]!) ?? []);
  }

  breaksOn({ sites }: ProbedLine): TriedBreak[] {
    return this.all.flatMap(({ breaks }) => breaks.filter(({ site }) => sites.includes(site)));
  }

  /** A line that ran only in part, such as `if (bad) throw …`, is not pinned, whatever was noticed. */
  isPinned(line: ProbedLine): boolean {
    return line.blocks.every((id) => this.isSeen(id)) && this.breaksOn(line).some(({ noticedBy }) => noticedBy);
  }

  /** Whether no test of any suite notices a break. */
  isUnnoticed(path: string, { site, variant }: TriedBreak): boolean {
    const passesIn = ({ ran, breaks }: ExperimentReport): boolean =>
      !(site in ran) || breaks.some((each) => each.site === site && each.variant === variant && each.isUnnoticed);
    return this.doubtAbout(path) === undefined && this.suitesOf(path).every((suite) => passesIn(this.bySuite.get(suite)!));
  }

  /** Why code of a file may have run although no probe says so. */
  doubtAbout(path: string): string | undefined {
    for (const suite of this.suitesOf(path)) {
      const report = this.bySuite.get(suite);
      if (this.troubles.has(suite)) return this.troubles.get(suite);
      if (report?.hasFailures) return 'some of their tests fail in a copy';
      if (!report?.isComplete) return 'there was no time for all their tests';
    }
    return this.plan.hidden.get(path) ?? (this.mayRunUnprobed(path) ? 'the tests may run a built or copied version' : undefined);
  }

  /** Undefined when there is nothing left to ask of the suite. */
  experimentFor(suite: ExperimentSuite, offered: Experiment['offered']): Experiment | undefined {
    const files = this.plan.files.filter(({ path }) => suite.covers.has(path));
    const unseen = files.flatMap(({ blocks }) => blocks.map(({ id }) => id)).filter((id) => !this.isSeen(id));
    const open = files.flatMap(({ lines }) => lines).filter((line) => line.sites.length > 0 && !this.isPinned(line));
    const replay = this.replayFor(suite);
    const isWorthRun = replay !== undefined || unseen.length > 0 || (open.length > 0 && this.bySuite.size < ENOUGH_SUITES);
    if (Object.keys(offered).length === 0 && !(isWorthRun && this.budgetLeftMs > 0)) return undefined;
    return {
      files: suite.checks.map((check) => check.files[0]!),
      isSequential: suite.checks[0]!.suite?.sequential,
      offered,
      unseen,
      open,
      sites: files.flatMap(({ sites }) => sites.map(({ id, kind, line }) => ({ id, kind, line }))),
      replay,
    };
  }

  /** For the changed functions that no earlier suite's tests have called. */
  private replayFor({ checks }: ExperimentSuite): Experiment['replay'] {
    const replay = this.plan.replay?.replay;
    if (!replay || this.bySuite.size >= ENOUGH_SUITES || this.budgetLeftMs === 0) return undefined;
    const called = this.all.flatMap(({ replayed = [] }) => replayed.filter(({ obstacle }) => obstacle !== 'uncalled'));
    const reached = replay.subjects.flatMap(({ callable, reaches }) =>
      called.some((each) => each.callable === callable) ? reaches : [],
    );
    const subjects = replay.subjects.filter(({ reaches }) => reaches.some((index) => !reached.includes(index)));
    return subjects.length > 0 ? { ...replay, subjects, aliases: checks[0]!.suite?.aliases ?? [] } : undefined;
  }

  /** A file that never loaded with its probes may have been run from a build, or read as text. */
  mayRunUnprobed(path: string): boolean {
    const { loaded, blocks } = this.plan.files.find((file) => file.path === path)!;
    if ([loaded, ...blocks.map(({ id }) => id)].some((id) => this.isSeen(id))) return false;
    const checks = this.suitesOf(path).flatMap((suite) => suite.checks.filter(({ covers }) => covers.includes(path)));
    return checks.some(({ footprint }) => footprint.opaque || footprint.outputs.length > 0 || footprint.ignored.length > 0);
  }

  private suitesOf(path: string): ExperimentSuite[] {
    return this.plan.suites.filter(({ covers }) => covers.has(path));
  }
}
