// Tries breaks on test files, and remembers what came of each.
import type { Break, Notice } from '@oguard/model';
import { getOrInsert } from '@oguard/util';
import type { Coverage, CoveredFile, CoveredTest } from './coverage.ts';
import type { Reloader } from './reloader.ts';
import { outcomeOf, type FileOutcome, type TrialOrder } from './trial.ts';

/** What one file says of one break. `noticed` holds test names. With neither that nor `isUnnoticed`, it is no evidence. */
export interface Attempt {
  noticed: Map<string, Notice>;
  /** The tests that passed although the broken code ran in the file. */
  passed: Set<string>;
  isUnnoticed: boolean;
  /** Later tests were left out, which may assert what the broken code left behind. */
  isPartial?: boolean;
  /** It comes from a reload, so it holds only for what it noticed. */
  isReloaded?: boolean;
}

interface Manner extends Pick<TrialOrder, 'isShared' | 'bails' | 'lane'> {
  /** No test of a file is left out. */
  isWhole?: boolean;
}

/** A quicker file runs whole, since leaving tests out takes one more run to show that the rest pass without them. */
const WORTH_NARROWING_MS = 400;
/** A slower file is not run whole only to show that nothing in it notices. */
const WORTH_WIDENING_MS = 3000;
const MOST_CHOSEN_TESTS = 100;
/** A break that is hit this often is taken to have made a loop endless. */
const MOST_HITS = 2_000_000;
/** Testing Library waits a second for each thing that never comes. */
const SPARE_MS = 4000;
const SLOWEST = 3;

const NO_EVIDENCE: Attempt = { noticed: new Map(), passed: new Set(), isUnnoticed: false };

const keyOf = ({ site, variant }: Break): string => `${site} ${variant}`;

const leavesOutLater = ({ tests }: CoveredFile, only: CoveredTest[], { site }: Break): boolean =>
  tests.slice(tests.findIndex(({ hits }) => hits.has(site))).some((test) => !only.includes(test));

export class Breaker {
  private readonly tried = new Map<string, Break & { byFile: Map<string, Attempt> }>();
  /** Whether some tests pass without the others of their file. */
  private readonly passAlone = new Map<string, boolean>();
  /** The files that fail by now with nothing broken. */
  private readonly spoiled = new Set<CoveredFile>();

  /** `offered` are the tests that run with every break of their file. */
  constructor(
    private readonly reloader: Reloader,
    private readonly coverage: Coverage,
    private readonly offered: ReadonlySet<CoveredTest>,
  ) {}

  get breaks(): Break[] {
    return [...this.tried.values()].map(({ site, variant }) => ({ site, variant }));
  }

  /** By test file. */
  attemptsAt(each: Break): ReadonlyMap<string, Attempt> {
    return this.tried.get(keyOf(each))?.byFile ?? new Map();
  }

  /** A shared attempt that makes a claim leaves no trace, and is to be made again alone. */
  async attempt(each: Break, given: CoveredFile[], { isWhole, ...manner }: Manner = {}): Promise<void> {
    const byFile = this.openAttempts(each);
    const files: CoveredFile[] = [];
    for (const file of given) {
      if (await this.isFit(file)) files.push(file);
      else byFile.set(file.file, NO_EVIDENCE);
    }
    if (files.length === 0) return;
    let only = !isWhole && files.length === 1 ? this.chosenTests(files[0]!, each) : undefined;
    let outcomes = await this.trial(files, only, each, manner);
    if (only && outcomes[0]?.failed.size && !(await this.passesAlone(files[0]!, only, manner))) {
      only = undefined;
      outcomes = await this.trial(files, only, each, manner);
    }
    if (manner.isShared && !files.every((file) => this.coverage.mayShare(file))) return;
    const isPartial = only !== undefined && leavesOutLater(files[0]!, only, each);
    files.forEach((file, index) => byFile.set(file.file, { ...this.judge(file, outcomes[index]), isPartial }));
  }

  /** Makes the attempt by a reload, if that is worthwhile for so many `breaks`. False if the break is still untried there. */
  async attemptByReload(each: Break, file: CoveredFile, breaks: number, manner: Manner = {}): Promise<boolean> {
    // The same tests run for every break, so that one control serves two breaks.
    const only = this.narrowed(file, ({ hits }) => hits.size > 0);
    const outcome = await this.reloader.outcomeOf(file, this.orderFor([file], only, each, manner), breaks);
    if (!outcome) return false;
    // A fresh load would only wait as long again.
    const isStuck = outcome === 'hung' || (outcome.isUnfinished && outcome.failed.size === 0);
    const attempt = isStuck ? NO_EVIDENCE : { ...this.judge(file, outcome, false), isReloaded: true };
    if (!isStuck && !attempt.isUnnoticed && attempt.noticed.size === 0) return false;
    this.openAttempts(each).set(file.file, attempt);
    return true;
  }

  /** The chosen attempts count as untried again. */
  forgetReloads(isChosen: (attempt: Attempt, file: string) => boolean): void {
    for (const [key, { byFile }] of this.tried) {
      const forgotten = [...byFile].filter(([file, attempt]) => attempt.isReloaded && isChosen(attempt, file));
      for (const [file] of forgotten) byFile.delete(file);
      if (forgotten.length > 0 && byFile.size === 0) this.tried.delete(key);
    }
  }

  /** Where only some tests of a file have met a break, the whole file meets it. */
  async widen(each: Break): Promise<void> {
    const attempts = this.attemptsAt(each);
    const partial = this.coverage.filesRunning(each.site).filter(({ file }) => attempts.get(file)?.isPartial);
    const isOpen = [...attempts.values()].every(({ isUnnoticed }) => isUnnoticed);
    if (isOpen && partial.every(({ testsMs }) => testsMs < WORTH_WIDENING_MS))
      await this.attempt(each, partial, { isWhole: true, bails: true });
  }

  private openAttempts(each: Break): Map<string, Attempt> {
    return getOrInsert(this.tried, keyOf(each), () => ({ ...each, byFile: new Map() })).byFile;
  }

  /** A file that uses a service is not tried, since broken code would be refused it. */
  private async isFit(file: CoveredFile): Promise<boolean> {
    return !file.claims.has('service') && (!file.claims.has('copy') || (await this.stillPasses(file)));
  }

  /** What an earlier trial left in the copy may fail a test, whatever is broken now. A failed run often clears that away. */
  private async stillPasses(file: CoveredFile): Promise<boolean> {
    for (let tries = 0; tries < 2 && !this.spoiled.has(file); tries++) {
      const [outcome] = await this.trial([file], undefined, undefined, {});
      const failsAnew = !outcome || (outcome.failed.has('') && !file.failsOutside);
      if (!failsAnew && file.tests.every(({ name }) => outcome.passed.has(name))) return true;
    }
    this.spoiled.add(file);
    return false;
  }

  private chosenTests(file: CoveredFile, { site }: Break): CoveredTest[] | undefined {
    return file.outside.hits.has(site) ? undefined : this.narrowed(file, ({ hits }) => hits.has(site));
  }

  private narrowed(file: CoveredFile, isWanted: (test: CoveredTest) => boolean): CoveredTest[] | undefined {
    if (file.testsMs < WORTH_NARROWING_MS) return undefined;
    const chosen = file.tests.filter((test) => isWanted(test) || this.offered.has(test));
    return chosen.length > 0 && chosen.length < file.tests.length && chosen.length <= MOST_CHOSEN_TESTS ? chosen : undefined;
  }

  private async passesAlone(file: CoveredFile, only: CoveredTest[], manner: Manner): Promise<boolean> {
    const key = JSON.stringify([file.file, only.map(({ name }) => name)]);
    if (!this.passAlone.has(key)) {
      const [outcome] = await this.trial([file], only, undefined, manner);
      this.passAlone.set(key, outcome?.failed.size === 0 && only.every(({ name }) => outcome.passed.has(name)));
    }
    return this.passAlone.get(key)!;
  }

  private async trial(
    files: CoveredFile[],
    only: CoveredTest[] | undefined,
    each: Break | undefined,
    manner: Manner,
  ): Promise<(FileOutcome | undefined)[]> {
    const result = await this.reloader.run(this.orderFor(files, only, each, manner));
    this.coverage.addClaims(result.notes);
    return files.map(({ file }) => outcomeOf(result, file));
  }

  private orderFor(
    files: CoveredFile[],
    only: CoveredTest[] | undefined,
    each: Break | undefined,
    { isShared, bails, lane }: Manner,
  ): TrialOrder {
    return {
      files: files.map(({ file }) => file),
      only: only?.map(({ titles }) => titles),
      active: each && { ...each, mostHits: MOST_HITS },
      isShared,
      lane,
      // A test that fails anyway would end the file for nothing.
      bails: bails && !this.coverage.hasFailures,
      programs: [...this.coverage.programs],
      timeoutMs:
        SPARE_MS + files.reduce((sum, { testsMs }) => sum + SLOWEST * testsMs, Math.max(...files.map(({ trialMs }) => trialMs))),
    };
  }

  /** A test that fails without having met the break may only be flaky. In a fresh load, an offered one gets the benefit of that doubt. */
  private judge(file: CoveredFile, outcome: FileOutcome | undefined, isFresh = true): Attempt {
    if (!outcome || outcome.reached.size === 0) return NO_EVIDENCE;
    const { reached, passed, failed, isUnfinished } = outcome;
    const couldPass = file.failsOutside ? file.tests : [...file.tests, file.outside];
    const failing = couldPass.filter(({ name }) => failed.has(name));
    const noticing = failing.filter(
      (test) => test === file.outside || (isFresh && this.offered.has(test)) || reached.has(test.name) || reached.has(''),
    );
    const ranInPassingTest = reached.has('') ? passed.size > 0 : [...reached].some((name) => passed.has(name));
    return {
      noticed: new Map(noticing.map(({ name }) => [name, failed.get(name)!])),
      passed,
      isUnnoticed: failing.length === 0 && !isUnfinished && ranInPassingTest,
    };
  }
}
