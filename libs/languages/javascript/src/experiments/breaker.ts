// Tries breaks on test files, and remembers what came of each.
import type { Break, Notice } from '@oguard/model';
import { getOrInsert } from '@oguard/util';
import type { Coverage, CoveredFile, CoveredTest } from './coverage.ts';
import { outcomeOf, type FileOutcome, type RunTrial, type TrialOrder } from './trial.ts';

/** What one file says of one break. `noticed` holds test names. With neither that nor `isUnnoticed`, it is no evidence. */
export interface Attempt {
  noticed: Map<string, Notice>;
  /** The tests that passed although the broken code ran in the file. */
  passed: Set<string>;
  isUnnoticed: boolean;
  /** Later tests were left out, which may assert what the broken code left behind. */
  isPartial?: boolean;
}

interface Manner extends Pick<TrialOrder, 'isShared' | 'bails'> {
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
    private readonly run: RunTrial,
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
    const { byFile } = getOrInsert(this.tried, keyOf(each), () => ({ ...each, byFile: new Map() }));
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

  /** Where only some tests of a file have met a break, the whole file meets it. */
  async widen(each: Break): Promise<void> {
    const attempts = this.attemptsAt(each);
    const partial = this.coverage.filesRunning(each.site).filter(({ file }) => attempts.get(file)?.isPartial);
    const isOpen = [...attempts.values()].every(({ isUnnoticed }) => isUnnoticed);
    if (isOpen && partial.every(({ testsMs }) => testsMs < WORTH_WIDENING_MS))
      await this.attempt(each, partial, { isWhole: true, bails: true });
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
    if (file.testsMs < WORTH_NARROWING_MS || file.outside.hits.has(site)) return undefined;
    const chosen = file.tests.filter((test) => test.hits.has(site) || this.offered.has(test));
    return chosen.length < file.tests.length && chosen.length <= MOST_CHOSEN_TESTS ? chosen : undefined;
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
    { isShared, bails }: Manner,
  ): Promise<(FileOutcome | undefined)[]> {
    const result = await this.run({
      files: files.map(({ file }) => file),
      only: only?.map(({ titles }) => titles),
      active: each && { ...each, mostHits: MOST_HITS },
      isShared,
      // A test that fails anyway would end the file for nothing.
      bails: bails && !this.coverage.hasFailures,
      programs: [...this.coverage.programs],
      timeoutMs:
        SPARE_MS + files.reduce((sum, { testsMs }) => sum + SLOWEST * testsMs, Math.max(...files.map(({ trialMs }) => trialMs))),
    });
    this.coverage.addClaims(result.notes);
    return files.map(({ file }) => outcomeOf(result, file));
  }

  /** A test that fails without having met the break may only be flaky. One that is offered as proof gets the benefit of that doubt. */
  private judge(file: CoveredFile, outcome: FileOutcome | undefined): Attempt {
    if (!outcome || outcome.reached.size === 0) return NO_EVIDENCE;
    const { reached, passed, failed, isUnfinished } = outcome;
    const couldPass = file.failsOutside ? file.tests : [...file.tests, file.outside];
    const failing = couldPass.filter(({ name }) => failed.has(name));
    const noticing = failing.filter(
      (test) => test === file.outside || this.offered.has(test) || reached.has(test.name) || reached.has(''),
    );
    const ranInPassingTest = reached.has('') ? passed.size > 0 : [...reached].some((name) => passed.has(name));
    return {
      noticed: new Map(noticing.map(({ name }) => [name, failed.get(name)!])),
      passed,
      isUnnoticed: failing.length === 0 && !isUnfinished && ranInPassingTest,
    };
  }
}
