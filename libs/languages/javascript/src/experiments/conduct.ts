// Decides which trial comes next: the tests that are offered as proof, then one break for each line, while time lasts.
import type { Break, Experiment, ExperimentReport, ProbedLine, TestName, TriedBreak, TriedTest } from '@oguard/model';
import { getOrInsert } from '@oguard/util';
import { variantsFor } from '../breaks/variants.ts';
import { Breaker } from './breaker.ts';
import { Coverage, type CoveredFile, type CoveredTest } from './coverage.ts';
import { Lanes } from './lanes.ts';
import { OfferedFile } from './offered.ts';
import type { RunTrial, TrialOrder, TrialResult } from './trial.ts';

export interface Limits {
  budgetMs: number;
  /** For a run that is outside the budget. */
  timeoutMs: number;
  /** The most trials that may run side by side. */
  lanes: number;
  now(this: void): number;
}

/** Test files are run in batches that grow, since the nearest few mostly hold the change. */
const FIRST_BATCH = 3;
const GROWTH = 3;
/** Once every line has run, no more files than this are asked to notice what the others did not. */
const ENOUGH_FILES = 12;
const MOST_FILES_FOR_BREAK = 6;
/** A second break of a line is tried only if the first is no evidence. */
const MOST_BREAKS_FOR_LINE = 2;
const MOST_TESTS_FOR_PROBE = 20;
/** Which lines run at all matters most. Until that is known, breaks stop when this share of the budget is spent. */
const SHARE_BEFORE_ALL_RAN = 1 / 3;

export const conduct = (experiment: Experiment, run: RunTrial, limits: Limits): Promise<ExperimentReport> =>
  new Conductor(experiment, run, limits).conduct();

class Conductor {
  private readonly coverage = new Coverage();
  private readonly offered = new Set<CoveredTest>();
  private readonly breaker: Breaker;
  private readonly mostLanes: number;
  private readonly lanes: Lanes;
  private readonly waiting: string[];
  private deadline = Infinity;

  constructor(
    private readonly experiment: Experiment,
    private readonly runTrial: RunTrial,
    private readonly limits: Limits,
  ) {
    this.waiting = experiment.files.filter((file) => !(file in experiment.offered));
    this.mostLanes = experiment.isSequential ? 1 : limits.lanes;
    this.lanes = new Lanes(this.mostLanes);
    this.breaker = new Breaker(
      (order) => this.run({ ...order, timeoutMs: Math.min(order.timeoutMs, this.timeLeft()) }),
      this.coverage,
      this.offered,
    );
  }

  async conduct(): Promise<ExperimentReport> {
    const { now, budgetMs } = this.limits;
    const offered = await this.tryOffered();
    const budgetFrom = now();
    this.deadline = budgetFrom + budgetMs;

    if (this.coverage.files.size === 0 && this.timeLeft() > 0 && this.needsMoreFiles()) await this.coverNearest();
    await this.pinLines();
    for (let size = FIRST_BATCH; this.timeLeft() > 0 && this.needsMoreFiles(); size *= GROWTH) {
      await this.cover(this.takeBatch(size), this.timeLeft());
      await this.pinLines();
    }

    const { files, hasFailures } = this.coverage;
    const isComplete = files.size === this.experiment.files.length && !hasFailures;
    for (const each of isComplete ? this.breaker.breaks : [])
      if (this.timeLeft() > 0 && this.isOfOpenLine(each)) await this.breaker.widen(each);
    const breaks = this.breaker.breaks.map((each) => this.resultOf(each, isComplete));
    return { ...this.whoRanWhat(), isComplete, hasFailures, breaks, offered, spentMs: Math.round(now() - budgetFrom) };
  }

  private timeLeft(): number {
    return this.deadline - this.limits.now();
  }

  private async run(order: TrialOrder): Promise<TrialResult> {
    const startedAt = this.limits.now();
    const result = await this.runTrial(order);
    const testsMs = result.files.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0);
    this.lanes.noteTrial(order.files.length, this.limits.now() - startedAt, testsMs);
    return result;
  }

  private async cover(files: string[], timeoutMs: number): Promise<void> {
    const startedAt = this.limits.now();
    const result = await this.run({ files, programs: [], timeoutMs });
    this.coverage.add(files, result, this.limits.now() - startedAt);
  }

  private takeBatch(size: number): string[] {
    return this.waiting.splice(0, this.waiting.length < 2 * size ? Infinity : size);
  }

  /** They run to their end however slow they are, so that the lines which they run are known to be run. Often one is enough. */
  private async coverNearest(): Promise<void> {
    await this.cover(this.waiting.splice(0, 1), this.limits.timeoutMs);
    if (this.mayFindMoreLines()) await this.cover(this.takeBatch(FIRST_BATCH - 1), this.limits.timeoutMs);
  }

  private async tryOffered(): Promise<TriedTest[]> {
    const { offered, open, sites } = this.experiment;
    if (Object.keys(offered).length === 0) return [];
    await this.cover(Object.keys(offered), this.limits.timeoutMs);
    const firstChoices = new Set(open.map((line) => line.sites[0]!));
    const results: TriedTest[] = [];
    for (const file of this.coverage.files.values()) {
      const trial = new OfferedFile(file, offered[file.file]!, sites, this.coverage, this.breaker);
      for (const test of trial.tests) this.offered.add(test);
      await trial.tryAll(firstChoices);
      results.push(...trial.results());
    }
    return results;
  }

  private mayFindMoreLines(): boolean {
    return this.waiting.length > 0 && this.experiment.unseen.some((id) => !this.coverage.isSeen(id));
  }

  private needsMoreFiles(): boolean {
    if (this.waiting.length === 0) return false;
    if (this.mayFindMoreLines()) return true;
    return this.coverage.files.size < ENOUGH_FILES && this.experiment.open.some((line) => !this.isPinned(line));
  }

  /** Every line meets its nearest test file before any meets the others. */
  private async pinLines(): Promise<void> {
    const unseen = new Set(this.experiment.unseen);
    const lines = this.experiment.open.filter(({ blocks }) => blocks.every((id) => !unseen.has(id) || this.coverage.isSeen(id)));
    const keptMs = this.mayFindMoreLines() ? this.limits.budgetMs * (1 - SHARE_BEFORE_ALL_RAN) : 0;
    const needing = (mostFiles: number): ProbedLine[] => lines.filter((line) => this.nextAttempt(line, mostFiles));

    if (this.mostLanes > 1) await this.lanes.share(needing(1), (line) => this.pinLine(line, 1, keptMs, true));
    for (const line of lines) await this.pinLine(line, 1, keptMs, false);
    // Lanes are given one file at a time. A single runner is given all, and runs them side by side itself.
    if (this.lanes.count > 1 && needing(MOST_FILES_FOR_BREAK).length >= this.lanes.count)
      await this.lanes.share(needing(MOST_FILES_FOR_BREAK), async (line) => {
        for (let files = 2; files <= MOST_FILES_FOR_BREAK; files++) await this.pinLine(line, files, keptMs, true);
      });
    for (const line of lines) await this.pinLine(line, MOST_FILES_FOR_BREAK, keptMs, false);
  }

  private async pinLine(line: ProbedLine, mostFiles: number, keptMs: number, isShared: boolean): Promise<void> {
    while (this.timeLeft() > keptMs) {
      const next = this.nextAttempt(line, mostFiles);
      if (!next || (isShared && !next.files.every((file) => this.coverage.mayShare(file)))) return;
      await this.breaker.attempt(next.each, next.files, { isShared, bails: true });
    }
  }

  /** Undefined once the line is pinned, or one of its breaks has passed in as many files as are asked for. */
  private nextAttempt(line: ProbedLine, mostFiles: number): { each: Break; files: CoveredFile[] } | undefined {
    if (this.isPinned(line)) return undefined;
    for (const each of this.breaksOf(line)) {
      const files = this.untriedFiles(each, mostFiles);
      if (files.length > 0) return { each, files };
      if ([...this.breaker.attemptsAt(each).values()].some(({ isUnnoticed }) => isUnnoticed)) break;
    }
    return undefined;
  }

  private breaksOf({ sites }: ProbedLine): Break[] {
    const reached = this.experiment.sites.filter(({ id }) => sites.includes(id) && this.coverage.filesRunning(id).length > 0);
    return reached
      .flatMap(({ id, kind }) => variantsFor(kind, this.coverage.typesAt(id)).map((variant) => ({ site: id, variant })))
      .slice(0, MOST_BREAKS_FOR_LINE);
  }

  /** A break that hung in one file would hang in the next too. */
  private untriedFiles(each: Break, mostFiles: number): CoveredFile[] {
    const attempts = this.breaker.attemptsAt(each);
    if (![...attempts.values()].every(({ isUnnoticed }) => isUnnoticed)) return [];
    const untried = this.coverage.filesRunning(each.site).filter(({ file }) => !attempts.has(file));
    return untried.slice(0, Math.max(0, mostFiles - attempts.size));
  }

  private isPinned({ sites }: ProbedLine): boolean {
    return this.breaker.breaks.some((each) => sites.includes(each.site) && this.firstToNotice(each) !== undefined);
  }

  private isOfOpenLine({ site }: Break): boolean {
    return this.experiment.open.some((line) => line.sites.includes(site) && !this.isPinned(line));
  }

  private firstToNotice(each: Break): TestName | undefined {
    const names = [...this.breaker.attemptsAt(each)].flatMap(([file, { noticed }]) =>
      [...noticed.keys()].map((name) => ({ file, name })),
    );
    return names[0];
  }

  private resultOf(each: Break, isComplete: boolean): TriedBreak {
    const attempts = this.breaker.attemptsAt(each);
    const passedAll = this.coverage
      .filesRunning(each.site)
      .every(({ file }) => attempts.get(file)?.isUnnoticed && !attempts.get(file)!.isPartial);
    const isUnnoticed = isComplete && passedAll && !this.coverage.elsewhere.has(each.site);
    return { ...each, noticedBy: this.firstToNotice(each), isUnnoticed };
  }

  private whoRanWhat(): Pick<ExperimentReport, 'tests' | 'ran'> {
    const ran = new Map<number, number[]>([...this.coverage.elsewhere].map((id) => [id, []]));
    const tests: TestName[] = [];
    const finished = [...this.coverage.files.values()].flatMap((each) => [...each.tests, each.outside]);
    for (const { file, name, line, hits } of [...finished, ...this.coverage.unfinished]) {
      const lists = [...hits.keys()]
        .map((id) => getOrInsert(ran, id, () => []))
        .filter(({ length }) => length < MOST_TESTS_FOR_PROBE);
      for (const list of lists) list.push(tests.length);
      if (lists.length > 0) tests.push({ file, name, line });
    }
    return { tests, ran: Object.fromEntries(ran) };
  }
}
